package terminal

import (
	"io"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// WriteRekey writes a plan for the terminal.
func WriteRekey(w io.Writer, p *result.RekeyPlan) error {
	out := console.New(w)
	answer, reason := prose.RekeyHeadline(p)
	out.Wrap("", answer+": "+reason)
	out.Wrap("", prose.RekeyMethod)
	out.Line("")
	for _, f := range prose.RekeyFacts(p) {
		out.Wrap("  ", f.Term+": "+f.Text)
	}
	for _, warning := range p.Warnings {
		out.Line("")
		out.Wrap("! ", prose.HazardSentence(warning))
	}
	return out.Flush()
}
