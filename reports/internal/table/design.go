package table

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/reports/internal/prose"
	"cosmos-loadgen/reports/internal/schema"
)

// Containers says what each of a design's containers is for.
func Containers(r *schema.Result, design *schema.Key) Table {
	words := func(heading string, of func(*schema.Key) string) keyColumn {
		cell := func(c *schema.Key) Cell { return Cell{Text: cmp.Or(of(c), Blank)} }
		return newColumn("", heading, cell).alignedLeft()
	}
	return tableOf("Container", schema.EachContainer(design), []keyColumn{
		words("Key", func(c *schema.Key) string { return c.Expression }),
		words("Holds", func(c *schema.Key) string { return prose.HoldsText(design, c) }),
		words("Kept by", func(c *schema.Key) string { return prose.FeedText(r, c) }),
		words("Set to", func(c *schema.Key) string { return prose.SettingsText(r, c) }),
	})
}

// Bill is a design's month, by container and in all. It has no columns where nothing was sized.
func Bill(r *schema.Result, design *schema.Key) Table {
	if design.Sizing == nil {
		return Table{}
	}
	rows := schema.EachContainer(design)
	if len(rows) > 1 {
		total := *design
		total.Name = "In all"
		rows = append(rows, &total)
	}
	mode := newColumn("", "Mode", func(c *schema.Key) Cell {
		return Cell{Text: cmp.Or(format.ShortName(schema.SharedMode(r, c)), "mixed")}
	})
	storage := optionalColumn("Of that,", "storage", schema.NewNeed, func(n *schema.Need) Cell {
		if n.Cost == nil {
			return Cell{Text: Blank}
		}
		return costCell(r, &n.Cost.Storage)
	})
	return tableOf("Container", rows, []keyColumn{
		mode, presentColumn(r), headroomColumn(r), optionalColumn("RU/s needed", "if new", schema.NewNeed, neededCell),
		monthlyColumn(r, "A month", "if new", schema.NewNeed), storage, maxLoadColumn(),
	})
}

// Operations lists each operation that ran under any key, once.
func Operations(r *schema.Result) []schema.OperationFigures {
	var operations []schema.OperationFigures
	for i := range r.Keys {
		for _, op := range r.Keys[i].ByOperation {
			if !slices.ContainsFunc(operations, func(o schema.OperationFigures) bool { return o.Name == op.Name }) {
				operations = append(operations, op)
			}
		}
	}
	return operations
}

// Request is a cell of the table of requests against designs.
type Request struct {
	Charge, Visits, Latency string
	// Trouble is the share that failed, if any did.
	Trouble string
	Stale   bool
}

// RequestOf has only a blank charge for an operation that did not run.
func RequestOf(op *schema.OperationFigures) Request {
	if op == nil || op.Operations == 0 {
		return Request{Charge: Blank}
	}
	request := Request{
		Charge: format.RU(op.DemandRU / float64(op.Operations)),
		Visits: format.Number(op.Visits) + " visits", Stale: op.MayBeStale,
	}
	if format.Number(op.Visits) == "1" {
		request.Visits = "1 visit"
	}
	if op.Latency.Max > 0 {
		request.Latency = "p99 " + format.Millis(op.Latency.P99)
	}
	if op.FailedOperations > 0 {
		request.Trouble = format.Percent(float64(op.FailedOperations)/float64(op.Operations)) + " failed"
	}
	return request
}

// containerTable has a row for each container of each key.
func containerTable(r *schema.Result, columns []keyColumn) Table {
	if !schema.HasDesigns(r) {
		return keyTable(r, columns)
	}
	return tableOf("Container", schema.RankedContainers(r), columns)
}
