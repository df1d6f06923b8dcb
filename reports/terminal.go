package reports

import (
	"io"

	"cosmos-loadgen/reports/internal/prose"
	"cosmos-loadgen/reports/internal/render/terminal"
)

// Headline is the verdict in one sentence.
func Headline(r *Result) string { return prose.Headline(r) }

// HasGrounds reports whether the scenario says enough for any key to be recommended. Guessed writes alone do not.
func HasGrounds(r *Result) bool { return prose.HasGrounds(r) }

// Guesses are sentences that name all that a result takes for granted, each fit for one line.
func Guesses(r *Result) []string { return prose.Guesses(r) }

// WriteTerminal writes the verdict, where its figures came from, the table, and why each failing key fails.
func WriteTerminal(w io.Writer, r *Result) error { return terminal.WriteSummary(w, r) }

// WriteTerminalLive writes just what a live run adds to the model's summary.
func WriteTerminalLive(w io.Writer, r *Result) error { return terminal.WriteLive(w, r) }

// WriteAdvice writes the outcome of a search among so many keys. The result's first keys are the listed ones, and the
// rest are the proposals, best first.
func WriteAdvice(w io.Writer, r *Result, listedKeys, tried int) error {
	return terminal.WriteAdvice(w, r, listedKeys, tried)
}

// WriteRekeyText writes a plan for the terminal.
func WriteRekeyText(w io.Writer, p *RekeyPlan) error { return terminal.WriteRekey(w, p) }

// WriteContainers lists the containers of one design, each of which has a Role.
func WriteContainers(w io.Writer, containers []Key) error {
	return terminal.WriteContainers(w, containers)
}
