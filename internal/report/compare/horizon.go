package compare

import (
	"slices"

	"cosmos-loadgen/internal/result"
)

// A run that looks further ahead sees more, though nothing has got worse.

func (s sides) horizonsDiffer() bool {
	old, fresh := s.before[0].Scenario.HorizonDays, s.after[0].Scenario.HorizonDays
	return old > 0 && fresh > 0 && old != fresh
}

// followsHorizon reports whether another horizon may be all that moves a figure: directly, or by the mode that it makes
// the cheapest.
func (s sides) followsHorizon(p pair, m metric) bool {
	old, fresh := s.before[0].Key(p.old), s.after[0].Key(p.fresh)
	otherMode := s.after[0].Scenario.Container.Mode == result.AutoMode && old.Plan != nil && fresh.Plan != nil &&
		old.Plan.Mode != fresh.Plan.Mode
	return s.horizonsDiffer() && (m.atHorizon || otherMode)
}

// failsFurtherOut reports whether all that fails the new key comes after the old horizon.
func (s sides) failsFurtherOut(p pair) bool {
	seen, reasons := s.before[0].Scenario.HorizonDays, s.after[0].Key(p.fresh).Reasons
	sooner := func(r result.Reason) bool { return r.FromDay() <= seen }
	return s.horizonsDiffer() && !slices.ContainsFunc(reasons, sooner)
}

// winsByHorizon reports whether a pair is the old best and the new, which another horizon may have made change places.
// Each is then held to its own past.
func (s sides) winsByHorizon(p pair) bool {
	fresh := s.after[0]
	return s.horizonsDiffer() && p.old != p.fresh && fresh.Verdict.Chosen == nil && fresh.Key(p.old) != nil
}
