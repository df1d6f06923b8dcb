package terminal

import (
	"fmt"
	"io"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

// WriteAdvice writes the outcome of a search among so many keys. The result's first keys are the listed ones, and the
// rest are the proposals, best first.
func WriteAdvice(w io.Writer, r *result.Result, listedKeys, tried int) error {
	out := console.New(w)
	out.Wrap("", format.Printable(r.Name())+" ("+prose.ContainerText(r.Scenario.Container)+")")
	out.Wrap("", prose.AdviceHeadline(r, listedKeys))
	out.Wrap("", fmt.Sprintf("Screened %s. Every figure is modelled, and each row was verified by a run.",
		format.Quantity(tried, "key")))
	printKeyTable(out, r, table.Summary(r), true)
	printBlock(out, "", prose.NoteLines(r)...)
	proposals := r.Keys[listedKeys:]
	if len(proposals) > 0 {
		out.Line("\nTo try a proposal, paste its lines under keys:\n")
	}
	for i := range proposals {
		for _, line := range prose.TradeOffs(r, &proposals[i]) {
			out.Line("  # " + line)
		}
		out.Line("  " + format.Printable(proposals[i].Name+": "+proposals[i].Expression))
	}
	return out.Flush()
}
