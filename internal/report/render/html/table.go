package html

import (
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

// tableView is a table ready for the "table" template.
type tableView struct {
	Of string
	// Groups span the columns, the key's own included, to say where their figures came from.
	Groups  []columnGroup
	Columns []table.Column
	Rows    []rowView
	Notes   []string
	// Dense gives each key one line, so that a dozen fit the first screen.
	Dense bool
}

type columnGroup struct {
	Title string
	Span  int
}

type rowView struct {
	keyLabel
	Expression string
	Roles      []string
	// Outcome and Why are set in the summary only.
	Outcome, Why string
	Cells        []table.Cell
}

func viewOf(r *result.Result, t table.Table) tableView {
	return tableView{Of: t.Of, Columns: t.Columns, Notes: t.Notes, Rows: list.Map(t.Rows, func(row table.Row) rowView {
		return rowView{keyLabel: labelOf(r, row.Key), Cells: row.Cells}
	})}
}
