// Package compare finds how results changed, and which changes are regressions.
package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// Comparison is how the results of some scenarios changed.
type Comparison struct {
	Scenarios []ScenarioChange
	Notes     []string
	// Undecided is set when a scenario's old or new runs are all incomplete or not valid.
	Undecided bool
	// Missing names the scenarios that only the old side has.
	Missing []string
}

// ScenarioChange is how one scenario's results changed.
type ScenarioChange struct {
	Name string
	// Of heads the column of names: "Key" or "Design".
	Of string
	// Price is the bill of the chosen key or else the best, or empty if it has none.
	Price   string
	Notes   []string
	Changes []Change
}

// Results pairs results by scenario. Several of one scenario on a side are repeated runs. tolerance multiplies what a
// figure may move by.
func Results(before, after []*result.Result, tolerance float64) (*Comparison, error) {
	c := &Comparison{}
	before, after = c.withoutProxy(before, "old"), c.withoutProxy(after, "new")
	if len(before) == 1 && len(after) == 1 {
		if name := before[0].Scenario.Name; name != after[0].Scenario.Name {
			c.miss(name)
		}
		c.add(before, after, tolerance)
		return c, nil
	}
	named := func(results []*result.Result, name string) []*result.Result {
		return list.Where(results, func(r *result.Result) bool { return r.Scenario.Name == name })
	}
	names := distinct(slices.Concat(before, after), func(r *result.Result) string { return r.Scenario.Name })
	for _, name := range names {
		old, fresh := named(before, name), named(after, name)
		switch {
		case len(old) == 0:
			c.Notes = append(c.Notes, format.ShortName(name)+" has no old result.")
		case len(fresh) == 0:
			c.miss(name)
		default:
			c.add(old, fresh, tolerance)
		}
	}
	if len(c.Scenarios) == 0 {
		return nil, errors.New("the two sides have no scenario in common: " + strings.Join(c.Notes, " "))
	}
	return c, nil
}

// distinct lists, in order, the values that something takes over the runs.
func distinct[T cmp.Ordered](runs []*result.Result, of func(*result.Result) T) []T {
	return slices.Compact(slices.Sorted(slices.Values(list.Map(runs, of))))
}

// withoutProxy passes over what the proxy saw, which never has a verdict.
func (c *Comparison) withoutProxy(results []*result.Result, side string) []*result.Result {
	kept := list.Where(results, func(r *result.Result) bool { return r.Target.Kind != result.TargetProxy })
	if passed := len(results) - len(kept); passed > 0 {
		c.Notes = append(c.Notes, fmt.Sprintf("Passed over %s of the proxy, which gives no verdict.",
			format.Quantity(passed, side+" report")))
	}
	return kept
}

func (c *Comparison) miss(scenario string) {
	c.Missing = append(c.Missing, scenario)
	c.Notes = append(c.Notes, "Warning: "+format.ShortName(scenario)+" has no new result.")
}

// Regressions counts the changes for the worse that gate.
func (c *Comparison) Regressions() int {
	return list.Sum(c.Scenarios, func(s ScenarioChange) int { return len(list.Where(s.Changes, Change.Regression)) })
}

func (c *Comparison) add(before, after []*result.Result, tolerance float64) {
	s := ScenarioChange{Name: after[0].Scenario.Name, Of: "Key"}
	if slices.ContainsFunc(slices.Concat(before, after), result.HasDesigns) {
		s.Of = "Design"
	}
	before, after = s.usable(before, "old"), s.usable(after, "new")
	if len(before) == 0 || len(after) == 0 {
		c.Undecided = true
	} else {
		s.noteDifferences(before, after)
		s.compareKeys(sides{before, after, tolerance})
	}
	c.Scenarios = append(c.Scenarios, s)
}

func (s *ScenarioChange) usable(runs []*result.Result, side string) []*result.Result {
	kept := slices.DeleteFunc(slices.Clone(runs), result.Undecided)
	if left := len(runs) - len(kept); left > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("Left out as incomplete or not valid: %d of %s.",
			left, format.Quantity(len(runs), side+" run")))
	}
	return kept
}

func (s *ScenarioChange) noteDifferences(before, after []*result.Result) {
	s.Notes = append(s.Notes, list.NonEmpty(settingsNote(&before[0].Scenario, &after[0].Scenario))...)
	digest := func(r *result.Result) string { return r.Scenario.Digest }
	if len(distinct(before, digest)) > 1 || len(distinct(after, digest)) > 1 {
		s.Notes = append(s.Notes, "The repeated runs of one side differ in their settings.")
	}
	for _, aspect := range []struct {
		name string
		of   func(*result.Result) string
	}{
		{"scenario", func(r *result.Result) string { return format.ShortName(r.Scenario.Name) }},
		{"revision of the model", func(r *result.Result) string { return format.Count(r.ModelRevision) }},
		{"seed", func(r *result.Result) string { return fmt.Sprint(r.Scenario.Seed) }},
		{"load", func(r *result.Result) string { return format.Multiple(r.Scenario.Load) }},
		{"target", func(r *result.Result) string {
			return format.Printable(strings.Join(list.NonEmpty(string(r.Target.Kind), r.Target.Endpoint,
				r.Target.Image), " "))
		}},
		{"source of 429s", func(r *result.Result) string { return format.Printable(string(r.Target.Throttle)) }},
		{"scale", func(r *result.Result) string { return format.Number(r.Target.Scale) }},
	} {
		old, fresh := distinct(before, aspect.of), distinct(after, aspect.of)
		if len(old) > 1 || !slices.Equal(old, fresh) {
			s.Notes = append(s.Notes,
				fmt.Sprintf("The %s differs: it was %s, and is %s.", aspect.name, format.List(old), format.List(fresh)))
		}
	}
}

func (s *ScenarioChange) compareKeys(both sides) {
	old, fresh := both.before[0], both.after[0]
	if !both.sameModel() {
		s.Notes = append(s.Notes, "So of the modelled figures, only a pass that became a failure gates.")
	}
	if both.horizonsDiffer() {
		s.Notes = append(s.Notes, "The horizons differ, so what follows from that alone does not gate.")
	}
	s.noteKeys(old, fresh)
	s.Price = priceText(old, fresh)
	all := pairs(old, fresh)
	all[0].gates = !both.winsByLuck(all[0]) && !both.winsByHorizon(all[0])
	if both.placementsOf(all[0]).rehashed {
		s.Notes = append(s.Notes, "The hottest values are other ones and land elsewhere, "+
			"so what their hashes alone can change does not gate.")
	}
	for _, p := range all {
		changes, lost := both.keyChanges(p)
		s.Changes = append(s.Changes, changes...)
		if len(lost) > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf(
				"Warning: for %s the new result has nothing to set against the old %s.",
				format.ShortName(p.label()), format.List(lost)))
		}
	}
	if gate := both.gateChange(all[0], s.Changes); gate.Before != gate.After {
		s.Changes = slices.Insert(s.Changes, 0, gate)
	}
}

// pairs sets the guarded keys against each other, whatever their names, and then the others by name.
func pairs(old, fresh *result.Result) []pair {
	guarded := pair{guardedKey(old, fresh), guardedKey(fresh, old), true}
	all := []pair{guarded}
	for _, k := range fresh.Keys {
		if old.Key(k.Name) != nil && (k.Name != guarded.old || k.Name != guarded.fresh) {
			all = append(all, pair{k.Name, k.Name, fresh.Verdict.Chosen == nil})
		}
	}
	return all
}

// guardedKey is the chosen key. Without one it is the other side's choice, or else the best.
func guardedKey(r, other *result.Result) string {
	for _, name := range []*string{r.Verdict.Chosen, other.Verdict.Chosen, r.Verdict.Best, other.Verdict.Best} {
		if k := result.NamedKey(r, name); k != nil {
			return k.Name
		}
	}
	return r.Keys[0].Name
}

func (s *ScenarioChange) noteKeys(old, fresh *result.Result) {
	note := func(subject, name, what string) {
		s.Notes = append(s.Notes, fmt.Sprintf("The %s %s %s.", subject, format.ShortName(name), what))
	}
	for _, k := range old.Keys {
		if fresh.Key(k.Name) == nil {
			note(prose.Noun(old), k.Name, "is gone")
		}
	}
	noun := prose.Noun(fresh)
	for _, k := range fresh.Keys {
		switch was := old.Key(k.Name); {
		case was == nil:
			note(noun, k.Name, "is new")
		case was.Expression != k.Expression:
			note(noun, k.Name, "was "+format.Printable(was.Expression)+", and is "+format.Printable(k.Expression))
		}
	}
	noteRole := func(role string, was, is *string) {
		if was != nil && is != nil && *was != *is {
			note(role, noun, "was "+format.ShortName(*was)+", and is "+format.ShortName(*is))
		}
	}
	none := new("none")
	noteRole("chosen", cmp.Or(old.Verdict.Chosen, none), cmp.Or(fresh.Verdict.Chosen, none))
	noteRole("best", old.Verdict.Best, fresh.Verdict.Best)
}
