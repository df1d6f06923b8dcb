package terminal

import (
	"io"
	"strings"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// WriteRemedies writes a container's fixes, and the design of each that helps.
func WriteRemedies(w io.Writer, all *result.Remedies) error {
	out, view := console.New(w), prose.Remedies(all)
	printBlock(out, "", strings.Join(list.NonEmpty(view.Today, view.Problem), " "))
	out.Wrap("", strings.Join(list.NonEmpty(view.Answer+": "+view.Reason, view.Sure), " "))
	out.Wrap("", prose.RemediesMethod)
	if len(view.Helping) > 0 {
		rows := [][]string{{"Fix", "A month", "Change", "Once", "First year", "Takes"}}
		for _, fix := range view.Helping {
			rows = append(rows, []string{fix.Title, fix.Monthly, fix.Change, fix.OneOff, fix.FirstYear, fix.Time})
		}
		out.Line("")
		out.Table(console.Table{Rows: rows, Figures: 5})
	}
	if len(view.Others) > 0 {
		out.Line("\nThese cannot help:")
	}
	for _, fix := range view.Others {
		out.Wrap("  ", fix.Title+": "+fix.WhyNot)
	}
	if len(view.Helping) > 0 {
		out.Line("\nTo try one, paste its lines under designs:")
	}
	for _, fix := range view.Helping {
		out.Line("\n  # " + fix.Title + ", " + fix.Monthly + " a month.")
		for _, line := range list.NonEmpty(fix.Action, "The application: "+fix.Application, fix.Caution) {
			out.Line("  # " + line)
		}
		out.Line(format.PrintableLines(strings.TrimSuffix(fix.Entry, "\n")))
	}
	return out.Flush()
}
