package console

import (
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
	"github.com/rivo/uniseg"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
)

const (
	columnGap = "  "
	// minTextWidth is how narrow a column of text may be made.
	minTextWidth = 16
)

// Table is columns of text, set flush left, and then columns of figures, set flush right.
type Table struct {
	Indent string
	// Rows starts with the headings. All rows have the same length, and may hold users' text.
	Rows [][]string
	// Figures is how many of the columns, at the right, hold figures.
	Figures int
}

// WriteTable lines up indented columns of users' text. A failed write goes unreported, as those of fmt.Fprint do.
func WriteTable(w io.Writer, rows [][]string) {
	out := New(w)
	out.Table(Table{Indent: "  ", Rows: rows})
	_ = out.Flush()
}

// Table adds a table. To make it fit, a name in the first column loses its middle and other text wraps. A figure is
// never cut: the columns that find no room follow in a table of their own, beside the same text.
func (p *Printer) Table(t Table) {
	t.Rows = list.Map(t.Rows, func(row []string) []string { return list.Map(row, format.Printable) })
	for done := 0; ; {
		end := t.Figures
		for end > done+1 && !t.withFigures(done, end).fits(p.width) {
			end--
		}
		for line := range strings.Lines(t.withFigures(done, end).render(p.width)) {
			p.Line(strings.TrimRight(t.Indent+line, " \n"))
		}
		if end == t.Figures {
			return
		}
		p.Line("")
		done = end
	}
}

func (t Table) textColumns() int { return len(t.Rows[0]) - t.Figures }

// withFigures keeps the text, and a range of the columns of figures.
func (t Table) withFigures(from, to int) Table {
	text := t.textColumns()
	rows := list.Map(t.Rows, func(row []string) []string { return slices.Concat(row[:text], row[text+from:text+to]) })
	return Table{Indent: t.Indent, Rows: rows, Figures: to - from}
}

func (t Table) fits(width int) bool { return t.totalWidth(t.columnWidths(width)) <= width }

func (t Table) totalWidth(columns []int) int {
	return len(t.Indent) + list.Total(columns) + len(columnGap)*(len(columns)-1)
}

// columnWidths narrows the widest column of text until the table fits, or none can be narrowed further.
func (t Table) columnWidths(width int) []int {
	columns := make([]int, len(t.Rows[0]))
	for _, row := range t.Rows {
		for i, cell := range row {
			columns[i] = max(columns[i], uniseg.StringWidth(cell))
		}
	}
	text := columns[:t.textColumns()]
	for t.totalWidth(columns) > width && slices.Max(text) > minTextWidth {
		text[slices.Index(text, slices.Max(text))]--
	}
	return columns
}

func (t Table) render(width int) string {
	var out strings.Builder
	alignment := slices.Concat(
		slices.Repeat([]tw.Align{tw.AlignLeft}, t.textColumns()),
		slices.Repeat([]tw.Align{tw.AlignRight}, t.Figures))
	writer := tablewriter.NewTable(&out,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Symbols:  tw.NewSymbolCustom("gap").WithColumn(columnGap),
			Settings: tw.Settings{Lines: tw.LinesNone, Separators: tw.Separators{BetweenColumns: tw.On}},
		})),
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: alignment}),
		// The library would otherwise let the locale widen signs such as × and …, which Wrap and Shorten count as one.
		tablewriter.WithEastAsian(tw.Off))
	columns := t.columnWidths(width)
	for _, row := range t.Rows {
		cells := []string{format.Shorten(row[0], columns[0])}
		for i := 1; i < len(row); i++ {
			cells = append(cells, wrapCell(row[i], columns[i]))
		}
		_ = writer.Append(cells) // it takes any strings
	}
	_ = writer.Render() // a strings.Builder takes any text
	return out.String()
}

// wrapCell breaks text into lines of that width, and shortens a word that is wider.
func wrapCell(text string, width int) string {
	words := list.Map(strings.Split(text, " "), func(word string) string { return format.Shorten(word, width) })
	cell := Printer{width: width}
	cell.Wrap("", strings.Join(words, " "))
	return strings.TrimSuffix(cell.text.String(), "\n")
}
