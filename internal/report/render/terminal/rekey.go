package terminal

import (
	"io"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// WriteRekey writes a plan for the terminal.
func WriteRekey(w io.Writer, p *result.RekeyPlan) error {
	out := console.New(w)
	answer, reason := prose.RekeyHeadline(p)
	out.Wrap("", answer+": "+reason)
	out.Wrap("", prose.RekeyMethod)
	printBlock(out, "  ", list.Map(prose.RekeyFacts(p), prose.Fact.String)...)
	for _, warning := range p.Warnings {
		printBlock(out, "! ", prose.HazardSentence(warning))
	}
	return out.Flush()
}
