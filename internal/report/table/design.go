package table

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// Containers says what each of a design's containers is for.
func Containers(r *result.Result, design *result.Key) Table {
	words := func(heading string, of func(*result.Key) string) keyColumn {
		cell := func(c *result.Key) Cell { return Cell{Text: cmp.Or(of(c), Blank)} }
		return newColumn("", heading, cell).alignedLeft()
	}
	return tableOf("Container", result.EachContainer(design), []keyColumn{
		words("Key", func(c *result.Key) string { return c.Expression }),
		words("Holds", func(c *result.Key) string { return prose.HoldsText(design, c) }),
		words("Kept by", func(c *result.Key) string { return prose.FeedText(r, c) }),
		words("Set to", func(c *result.Key) string { return prose.SettingsText(r, c) }),
	})
}

// Bill is a design's month, by container and in all. It has no columns where nothing was sized.
func Bill(r *result.Result, design *result.Key) Table {
	if design.Sizing == nil {
		return Table{}
	}
	rows := result.EachPool(design)
	if len(rows) > 1 {
		total := *design
		total.Name = "In all"
		rows = append(rows, &total)
	}
	monthly := optionalColumn("A month", "today", planOf, func(p *result.Plan) Cell {
		return costCell(r, p.MonthlyCost)
	})
	storage := optionalColumn("Of that,", "storage", result.NewNeed, func(n *result.Need) Cell {
		if n.Cost == nil {
			return Cell{Text: Blank}
		}
		return costCell(r, &n.Cost.Storage)
	})
	return tableOf("Container", rows,
		[]keyColumn{planNeedColumn(), monthly, storage, maxLoadColumn(), presentColumn(r), headroomColumn(r)})
}

// Operations lists each operation that ran under any key, once.
func Operations(r *result.Result) []result.OperationFigures {
	var operations []result.OperationFigures
	for i := range r.Keys {
		for _, op := range r.Keys[i].ByOperation {
			if !slices.ContainsFunc(operations, func(o result.OperationFigures) bool { return o.Name == op.Name }) {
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
func RequestOf(op *result.OperationFigures) Request {
	if op == nil || op.Operations == 0 {
		return Request{Charge: Blank}
	}
	request := Request{
		Charge: format.RU(op.RUPerOperation()),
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
