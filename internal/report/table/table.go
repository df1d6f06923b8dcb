// Package table defines the columns of the tables that have a row for each key. A column that is added here shows in
// every form that has its table: HTML, Markdown and the terminal.
package table

import (
	"slices"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// Table is figures in rows, which the HTML, Markdown and terminal forms each lay out in their own way.
type Table struct {
	// Of heads the rows' names.
	Of      string
	Columns []Column
	Rows    []Row
	// Notes go under the table.
	Notes []string
}

// Column has a heading of two lines, so that it can be narrow.
type Column struct {
	Top, Bottom string
	// Words marks a column of text, which is set flush left.
	Words bool
	// Group heads neighbouring columns of the summary, where a form has room.
	Group string
}

// Heading is the heading on one line.
func (c Column) Heading() string {
	if strings.HasSuffix(c.Top, "-") {
		return c.Top + c.Bottom
	}
	return strings.TrimSpace(c.Top + " " + c.Bottom)
}

// Row is one key's cells.
type Row struct {
	Key   *result.Key
	Cells []Cell
}

// Texts is the text of each cell.
func (r Row) Texts() []string { return list.Map(r.Cells, func(c Cell) string { return c.Text }) }

// Cell is one figure, as text.
type Cell struct {
	Text string
	// Note is a second line that only the HTML form has room for.
	Note string
	// Breach marks a figure behind a key's failure.
	Breach bool
}

// Blank stands for a figure that was not worked out.
const Blank = "–"

// Blank reports whether the cell has no figure.
func (c Cell) Blank() bool { return c.Text == Blank }

// keyColumn is a column with a figure for each key.
type keyColumn struct {
	Column
	cell func(k *result.Key) Cell
}

func (c keyColumn) alignedLeft() keyColumn {
	c.Words = true
	return c
}

func grouped(group string, columns ...keyColumn) []keyColumn {
	for i := range columns {
		columns[i].Group = group
	}
	return columns
}

// keyTable has a row for each key, and leaves out the columns that are blank throughout.
func keyTable(r *result.Result, columns []keyColumn) Table {
	if result.HasDesigns(r) {
		return tableOf("Design", result.RankedKeys(r), columns)
	}
	return tableOf("Key", result.RankedKeys(r), columns)
}

func tableOf(heading string, keys []*result.Key, columns []keyColumn) Table {
	t := Table{Of: heading, Rows: list.Map(keys, func(k *result.Key) Row { return Row{Key: k} })}
	for _, c := range columns {
		cells := list.Map(t.Rows, func(row Row) Cell { return c.cell(row.Key) })
		if !slices.ContainsFunc(cells, func(c Cell) bool { return !c.Blank() }) {
			continue
		}
		t.Columns = append(t.Columns, c.Column)
		for i := range t.Rows {
			t.Rows[i].Cells = append(t.Rows[i].Cells, cells[i])
		}
	}
	return t
}

func newColumn(top, bottom string, of func(*result.Key) Cell) keyColumn {
	return keyColumn{Column{Top: top, Bottom: bottom}, of}
}

// optionalColumn reads an optional part of a key, and is blank where that is absent.
func optionalColumn[T any](top, bottom string, part func(*result.Key) *T, of func(*T) Cell) keyColumn {
	return newColumn(top, bottom, func(k *result.Key) Cell {
		if p := part(k); p != nil {
			return of(p)
		}
		return Cell{Text: Blank}
	})
}
