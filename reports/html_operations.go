package reports

import (
	"cmp"
	"slices"

	"cosmos-loadgen/reports/internal/chart"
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
	Charge, Route, Trouble string
	// Wide marks a route that costs more than the operation has to.
	Wide bool
}

// operationTables splits the keys evenly over tables that fit a printed page.
func operationTables(r *Result) []operationTable {
	const mostKeys = 6
	var operations []OperationFigures
	for i := range r.Keys {
		for _, op := range r.Keys[i].ByOperation {
			if operationNamed(operations, op.Name) == nil {
				operations = append(operations, op)
			}
		}
	}
	if len(operations) == 0 {
		return nil
	}
	var tables []operationTable
	for keys := range slices.Chunk(r.rankedKeys(), chart.GroupSize(len(r.Keys), chart.GroupSize(len(r.Keys), mostKeys))) {
		tables = append(tables, operationTable{mapped(keys, r.label), mapped(operations, func(op OperationFigures) operationRow {
			return operationRow{op.Name, op.Kind, mapped(keys, func(k *Key) operationCell {
				return operationCellOf(operationNamed(k.ByOperation, op.Name))
			})}
		})})
	}
	return tables
}

func operationNamed(operations []OperationFigures, name string) *OperationFigures {
	if i := slices.IndexFunc(operations, func(op OperationFigures) bool { return op.Name == name }); i >= 0 {
		return &operations[i]
	}
	return nil
}

var routeWords = map[Route]string{
	RoutePoint: "one item", RouteSingle: "one key value", RouteValues: "a few key values", RoutePrefix: "a key prefix",
	RouteAll: "every partition", RouteLookup: "a query first", RouteBatch: "one batch", RouteSplit: "split, not atomic",
}

func operationCellOf(op *OperationFigures) operationCell {
	if op == nil || op.Operations == 0 {
		return operationCell{Charge: blank}
	}
	c := operationCell{
		Charge: RU(op.DemandRU / float64(op.Operations)),
		Route:  cmp.Or(routeWords[op.Route], shortName(string(op.Route))),
		Wide:   op.Route == RouteAll || op.Route == RouteLookup || op.Route == RouteSplit,
	}
	if op.Visits > 1.005 {
		c.Route += ", " + Number(op.Visits) + " visits"
	}
	if op.FailedOperations > 0 {
		c.Trouble = Percent(float64(op.FailedOperations)/float64(op.Operations)) + " failed"
	}
	return c
}
