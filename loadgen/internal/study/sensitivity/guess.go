package sensitivity

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// guess is one figure of a scenario. From is what the scenario has.
type guess struct {
	result.Flip
	value cosmos.Value
	// most is the largest that it could be.
	most float64
	// set changes it in a shallow copy of the scenario.
	set func(s *scenario.Scenario, figure float64)
}

// with returns the scenario with another figure.
func (g *guess) with(s *scenario.Scenario, figure float64) *scenario.Scenario {
	changed := *s
	g.set(&changed, figure)
	return &changed
}

// Of each kind, the largest few are tried.
const mostHotShares, mostOperations = 3, 6

// mostShare leaves something to the other values or operations.
const mostShare = 0.95

func guesses(s *scenario.Scenario) []guess {
	from := func(g guess) float64 { return g.From }
	return slices.Concat(
		list.Largest(hotShares(s), mostHotShares, from),
		list.Largest(operationShares(s), mostOperations, from),
		itemSize(s),
	)
}

// hotShares lists the hottest value of each field, and of each field that a phase skews anew.
func hotShares(s *scenario.Scenario) []guess {
	var found []guess
	for f, field := range s.Items.Fields {
		hot := field.Skew.Hot
		g, ok := hottest(field.Name, hot, field.Skew)
		if len(hot) == 0 {
			g, ok = hottestListed(field)
			hot = []scenario.Share{{Value: g.value}}
		}
		g.set = func(s *scenario.Scenario, share float64) {
			s.Items.Fields = slices.Clone(s.Items.Fields)
			s.Items.Fields[f].Skew.Hot = withShare(hot, g.value, share)
		}
		if ok {
			found = append(found, g)
		}
	}
	for i := range s.Phases {
		// The steps of a curve share their skews.
		if phase := &s.Phases[i]; i == 0 || phase.Of == "" || phase.Of != s.Phases[i-1].Of {
			found = append(found, phaseHotShares(s, phase)...)
		}
	}
	return found
}

func phaseHotShares(s *scenario.Scenario, phase *scenario.Phase) []guess {
	var found []guess
	name := phase.Written()
	for i, override := range phase.Overrides {
		if override.Hot == nil {
			continue
		}
		field := &s.Items.Fields[override.Field]
		g, ok := hottest(field.Name, *override.Hot, field.Skew.With(override))
		g.Phase = name
		g.set = func(s *scenario.Scenario, share float64) {
			overrides := slices.Clone(phase.Overrides)
			overrides[i].Hot = new(withShare(*override.Hot, g.value, share))
			s.Phases = slices.Clone(s.Phases)
			for p := range s.Phases {
				if s.Phases[p].Written() == name {
					s.Phases[p].Overrides = overrides
				}
			}
		}
		if ok {
			found = append(found, g)
		}
	}
	return found
}

func hotShare(field string, top scenario.Share, most float64) guess {
	hot := result.ValuesOf(top.Value)
	flip := result.Flip{Guess: result.GuessHotShare, Field: field, HotValue: hot, From: top.Share}
	return guess{Flip: flip, value: top.Value, most: most}
}

func byShare(a, b scenario.Share) int { return cmp.Compare(a.Share, b.Share) }

// hottest is not ok where no other value could make up for a change.
func hottest(field string, hot []scenario.Share, skew scenario.Skew) (g guess, ok bool) {
	if len(hot) == 0 || skew.Rest() < 1-mostShare {
		return g, false
	}
	top := slices.MaxFunc(hot, byShare)
	most := top.Share + skew.Rest() - (1 - mostShare)
	return hotShare(field, top, most), top.Share > 0
}

// hottestListed is the commonest of a field's listed values, if it is well ahead of an even share.
func hottestListed(field scenario.Field) (g guess, ok bool) {
	values := field.Skew.Values
	if len(values) < 2 || field.Skew.Missing > 0 {
		return g, false
	}
	top := slices.MaxFunc(values, byShare)
	g = hotShare(field.Name, top, mostShare)
	return g, top.Share > 1.5/float64(len(values))
}

func withShare(shares []scenario.Share, value cosmos.Value, share float64) []scenario.Share {
	shares = slices.Clone(shares)
	shares[slices.IndexFunc(shares, func(s scenario.Share) bool { return s.Value == value })].Share = share
	return shares
}

// operationShares lists each operation's share. The others make up for a change, so that the rate stays.
func operationShares(s *scenario.Scenario) []guess {
	var found []guess
	for i, op := range s.Operations {
		set := func(s *scenario.Scenario, share float64) {
			s.Operations = slices.Clone(s.Operations)
			for other := range s.Operations {
				s.Operations[other].Share *= (1 - share) / (1 - op.Share)
			}
			s.Operations[i].Share = share
		}
		if op.Share > 0 && op.Share < 1 {
			flip := result.Flip{Guess: result.GuessOperationShare, Operation: op.Name, From: op.Share}
			found = append(found, guess{Flip: flip, most: mostShare, set: set})
		}
	}
	// Of two operations, a change to one is a change to the other.
	if len(found) == 2 {
		return []guess{slices.MinFunc(found, func(a, b guess) int { return cmp.Compare(a.From, b.From) })}
	}
	return found
}

// itemSize changes all types and operations in proportion.
func itemSize(s *scenario.Scenario) []guess {
	mean := list.Sum(s.Items.Types, func(t scenario.Type) float64 { return t.Share * t.Bytes })
	largest := max(list.Most(s.Items.Types, func(t scenario.Type) float64 { return t.Bytes }),
		list.Most(s.Operations, func(op scenario.Operation) float64 { return op.Bytes }))
	set := func(s *scenario.Scenario, bytes float64) {
		s.Items.Types, s.Operations = slices.Clone(s.Items.Types), slices.Clone(s.Operations)
		for i := range s.Items.Types {
			s.Items.Types[i].Bytes *= bytes / mean
		}
		for i := range s.Operations {
			s.Operations[i].Bytes *= bytes / mean
		}
	}
	flip := result.Flip{Guess: result.GuessItemSize, From: mean}
	return []guess{{Flip: flip, most: mean * cosmos.MaxItemBytes / largest, set: set}}
}
