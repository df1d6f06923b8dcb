package html

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/render/chart"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

// operationTable has a row for each operation and a column for each of a few keys.
type operationTable struct {
	Keys []keyLabel
	Rows []operationRow
}

type operationRow struct {
	Name, Kind string
	Cells      []operationCell
}

type operationCell struct {
	table.Request
	Route string
	// Wide marks a route that costs more than the operation has to.
	Wide bool
}

// operationTables splits the keys evenly over tables that fit a printed page.
func operationTables(r *result.Result) []operationTable {
	const mostKeys = 6
	operations := table.Operations(r)
	if len(operations) == 0 {
		return nil
	}
	var tables []operationTable
	tableCount := chart.GroupSize(len(r.Keys), mostKeys)
	for keys := range slices.Chunk(result.RankedKeys(r), chart.GroupSize(len(r.Keys), tableCount)) {
		tables = append(tables, operationTableOf(r, keys, operations))
	}
	return tables
}

func operationTableOf(r *result.Result, keys []*result.Key, operations []result.OperationFigures) operationTable {
	t := operationTable{Keys: list.Map(keys, func(k *result.Key) keyLabel { return labelOf(r, k) })}
	for _, op := range operations {
		cells := list.Map(keys, func(k *result.Key) operationCell {
			return operationCellOf(result.OperationOf(k, op.Name))
		})
		kind := op.Kind
		if r.Target.Kind == result.TargetProxy {
			kind += ", " + format.Count(op.Operations) + " sent, " + format.RU(op.RU) + " in all"
		}
		t.Rows = append(t.Rows, operationRow{op.Name, kind, cells})
	}
	return t
}

var routeWords = map[result.Route]string{
	result.RoutePoint: "one item", result.RouteSingle: "one key value", result.RouteValues: "a few key values",
	result.RoutePrefix: "a key prefix",
	result.RouteAll:    "every partition", result.RouteLookup: "a query first", result.RouteBatch: "one batch",
	result.RouteSplit: "split, not atomic",
}

func operationCellOf(op *result.OperationFigures) operationCell {
	c := operationCell{Request: table.RequestOf(op)}
	if c.Charge == table.Blank {
		return c
	}
	c.Route = cmp.Or(routeWords[op.Route], format.ShortName(string(op.Route)))
	c.Wide = op.Route == result.RouteAll || op.Route == result.RouteLookup || op.Route == result.RouteSplit
	if op.Visits > 1.005 {
		c.Route += ", " + format.Number(op.Visits) + " visits"
	}
	return c
}
