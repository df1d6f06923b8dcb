package judge

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/outcome"
)

// Reconcile makes one list of the long run's breaches and those of one run. The long run decides which phases fail,
// unless the run breaks a limit by more than chance.
func Reconcile(longRun []Reason, ran *outcome.Tally) []Reason {
	return append(missedBy(longRun, ran), asShown(longRun, Load(ran))...)
}

// asShown words the long run's breaches. Where the run broke a limit in such a phase too, its own figures are the
// reasons, since those are what the report shows.
func asShown(longRun, shown []Reason) []Reason {
	var reasons []Reason
	for i, reason := range longRun {
		inPhase := func(other Reason) bool { return other.written == reason.written }
		own := slices.DeleteFunc(slices.Clone(shown), func(other Reason) bool { return !inPhase(other) })
		switch {
		case len(own) == 0:
			reason.IfItLasts = !reason.spike && !reason.Elsewhere
			reasons = append(reasons, reason)
		case slices.IndexFunc(longRun, inPhase) == i:
			reasons = append(reasons, own...)
		}
	}
	return reasons
}

// missedBy returns the run's breaches that neither chance nor the long run explains. A phase that fails explains those
// after it too, which inherit its retries.
func missedBy(longRun []Reason, ran *outcome.Tally) []Reason {
	var missed []Reason
	for _, reason := range breachesBy(beyondChanceIn(ran), ran.Scenario, ran.MinutesAndPhases) {
		explains := func(other Reason) bool { return other.written == reason.written || other.start < reason.start }
		if !slices.ContainsFunc(longRun, explains) {
			reason.AgainstLongRun = true
			missed = append(missed, reason)
		}
	}
	return missed
}
