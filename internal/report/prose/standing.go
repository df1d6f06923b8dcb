package prose

import (
	"cmp"
	"fmt"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

// Standing takes the place of a figure that is over its limit, beside a pass.
type Standing struct {
	// Text is the figure that was judged, or a word where there is none. Basis says which figure it is.
	Text, Basis string
	// From holds that figure, or is nil.
	From *result.Covered
	// Note gives the run's own figure, and says why it fails nothing.
	Note string
}

// Marked is the text with the mark that points to its note.
func (s *Standing) Marked() string { return s.Text + NoteMark }

// NoteMark follows a figure, and begins the note about it.
const NoteMark = "*"

// limited is one of a key's figures, and the scenario's limit on it.
type limited struct {
	name string
	ran  float64
	// limit is nil where the scenario sets none.
	limit   *float64
	covered func(*result.Covered) *float64
	// cell writes the figure under a heading, and words writes it in a sentence.
	cell, words func(float64) string
	// rest says what the run's figure holds beyond the covered one, if it is not just traffic.
	rest string
}

// ThrottledStanding is nil where the key's 429 rate can be shown as it is. So are the others, for their figures.
func ThrottledStanding(r *result.Result, k *result.Key) *Standing {
	return limited{
		name: "429 rate", ran: k.ThrottledShare(), limit: &r.Scenario.Limits.Throttled,
		covered: func(c *result.Covered) *float64 { return c.Throttled }, cell: format.Percent, words: format.Percent,
	}.standing(r, k)
}

// FailedStanding is that of the failed share.
func FailedStanding(r *result.Result, k *result.Key) *Standing {
	return limited{
		name: "failed share", ran: k.FailedShare(), limit: &r.Scenario.Limits.Failed,
		covered: func(c *result.Covered) *float64 { return c.Failed }, cell: format.Percent, words: format.Percent,
	}.standing(r, k)
}

// P99Standing is that of the p99 latency.
func P99Standing(r *result.Result, k *result.Key) *Standing {
	return limited{
		name: "p99", ran: k.Latency.P99, limit: r.Scenario.Limits.P99Millis,
		covered: func(c *result.Covered) *float64 { return c.P99Millis }, cell: format.Tenths, words: format.Millis,
	}.standing(r, k)
}

// LagStanding is that of a copy's p99 lag.
func LagStanding(r *result.Result, container *result.Key) *Standing {
	if container.Lag == nil {
		return nil
	}
	return limited{
		name: "p99 lag", ran: container.Lag.P99 / 1000, limit: r.Scenario.Limits.LagSeconds,
		covered: func(c *result.Covered) *float64 { return c.LagSeconds }, cell: lagText, words: lagText,
	}.standing(r, container)
}

// DemandStanding is that of the hottest partition's demand outside spikes, as a share of its budget.
func DemandStanding(r *result.Result, container *result.Key, hottest float64) *Standing {
	return limited{
		name: "peak demand", ran: hottest, limit: new(1.0),
		covered: func(c *result.Covered) *float64 {
			if c.Peak == nil {
				return nil
			}
			return &c.Peak.Hottest
		},
		cell: format.Percent, words: format.Percent,
		rest: "In single minutes, or with the traffic that has no limits",
	}.standing(r, container)
}

// within takes a limit of 0% as one in a million, as the long run does.
func (l limited) within(figure float64) bool { return figure <= max(*l.limit, 1e-6) }

func (l limited) standing(r *result.Result, k *result.Key) *Standing {
	if KeyOutcome(r, k) != "pass" || l.limit == nil || l.within(l.ran) {
		return nil
	}
	source, limit := result.VerdictSource(r), l.words(*l.limit)
	over := func(figure float64) string {
		return fmt.Sprintf("The run's %s %s is %s, over the limit of %s.", source, l.name, l.words(figure), limit)
	}
	if k.Covered == nil {
		return &Standing{Text: "see note", Note: sentences(over(l.ran),
			"Chance can explain that, or an operation has limits of its own.")}
	}
	covered := l.covered(k.Covered)
	if covered == nil {
		return &Standing{Text: "exempt", Note: fmt.Sprintf(
			"The %s %s is %s. The limit of %s covers none of that traffic.", source, l.name, l.words(l.ran), limit)}
	}
	var withOthers string
	if l.words(*covered) != l.words(l.ran) {
		withOthers = fmt.Sprintf("%s, the %s figure is %s.",
			cmp.Or(l.rest, "With the traffic that the limit does not cover"), source, l.words(l.ran))
	}
	if l.within(*covered) {
		return &Standing{Text: l.cell(*covered), Basis: "where limited", From: k.Covered, Note: sentences(
			fmt.Sprintf("The %s shown is what the limit of %s covers.", l.name, limit), withOthers)}
	}
	if k.LongRun != nil {
		if judged := l.covered(k.LongRun); judged != nil && l.within(*judged) {
			return &Standing{Text: l.cell(*judged), Basis: "in the long run", From: k.LongRun, Note: sentences(
				fmt.Sprintf("The %s shown is the modelled long run's, which was judged.", l.name),
				over(*covered), "Chance can explain that.", withOthers)}
		}
	}
	why := "Chance can explain that in a run of this size, so it fails nothing."
	if isExpected(*k) {
		why = "The model cannot tell that from the limit, so it fails nothing."
	}
	return &Standing{Text: "unclear", Note: sentences(over(*covered), why, withOthers)}
}

// StandingNotes go under the table of keys: one for each key or copy that has a figure in place of its run's.
func StandingNotes(r *result.Result) []string {
	var lines []string
	add := func(k *result.Key, standings ...*Standing) {
		var notes []string
		for _, s := range standings {
			if s != nil {
				notes = append(notes, s.Note)
			}
		}
		if len(notes) > 0 {
			lines = append(lines, NoteMark+" "+nameOf(k)+": "+sentences(notes...))
		}
	}
	for _, k := range result.RankedKeys(r) {
		add(k, ThrottledStanding(r, k), FailedStanding(r, k), P99Standing(r, k))
	}
	for _, container := range result.RankedContainers(r) {
		add(container, LagStanding(r, container))
	}
	return lines
}
