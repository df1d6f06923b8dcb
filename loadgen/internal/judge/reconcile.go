package judge

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Reconcile makes one list of the long run's breaches and those of one run. The long run decides which phases fail,
// unless the run breaks a limit by more than chance.
func Reconcile(longRun []result.Reason, ran *outcome.Tally) []result.Reason {
	phases := phasesByName{}
	for _, span := range ran.Schedule {
		phases[span.Name] = span
	}
	return append(phases.missedBy(longRun, ran), phases.asShown(longRun, Load(ran))...)
}

type phasesByName map[string]traffic.Span

// same reports whether two breaches are in one phase as the scenario writes it, which the steps of a curve are.
func (p phasesByName) same(a, b result.Reason) bool {
	return cmp.Or(p[a.Phase].Of, a.Phase) == cmp.Or(p[b.Phase].Of, b.Phase)
}

// asShown words the long run's breaches. Where the run broke a limit in such a phase too, its own figures are the
// reasons, since those are what the report shows.
func (p phasesByName) asShown(longRun, shown []result.Reason) []result.Reason {
	var reasons []result.Reason
	for i, reason := range longRun {
		inPhase := func(other result.Reason) bool { return p.same(other, reason) }
		own := list.Where(shown, inPhase)
		switch {
		case len(own) == 0:
			reason.IfItLasts = !p[reason.Phase].Spike && !reason.OnAnotherDate
			reasons = append(reasons, reason)
		case slices.IndexFunc(longRun, inPhase) == i:
			reasons = append(reasons, own...)
		}
	}
	return reasons
}

// missedBy returns the run's breaches that neither chance nor the long run explains. A phase that fails explains those
// after it too, which inherit its retries.
func (p phasesByName) missedBy(longRun []result.Reason, ran *outcome.Tally) []result.Reason {
	var missed []result.Reason
	for _, reason := range breachesBy(beyondChanceIn(ran), ran.Scenario, ran.MinutesAndPhases) {
		explains := func(other result.Reason) bool {
			return p.same(other, reason) || p[other.Phase].Start < p[reason.Phase].Start
		}
		if !slices.ContainsFunc(longRun, explains) {
			reason.AgainstLongRun = true
			missed = append(missed, reason)
		}
	}
	return missed
}
