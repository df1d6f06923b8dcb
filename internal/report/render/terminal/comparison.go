package terminal

import (
	"io"
	"strings"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/compare"
)

// WriteComparison writes the comparison for the terminal.
func WriteComparison(w io.Writer, c *compare.Comparison) error {
	out := console.New(w)
	_, headline := c.Headline()
	out.Wrap("", strings.Join(append([]string{headline + "."}, c.Lead()...), " "))
	for _, s := range c.Scenarios {
		out.Line("")
		out.Line(format.Printable(s.Name))
		for _, remark := range s.Remarks() {
			out.Wrap("  ", remark)
		}
		if shown := s.Shown(); len(shown) > 0 {
			rows := append([][]string{s.Headings()}, list.Map(shown, compare.Change.Cells)...)
			out.Table(console.Table{Indent: "  ", Rows: rows})
		}
	}
	printBlock(out, "", compare.Method)
	return out.Flush()
}
