package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// direction is which way a figure went.
type direction string

const (
	same    direction = "no change"
	unclear direction = "no clear change"
	slight  direction = "within the tolerance"
	better  direction = "better"
	worse   direction = "worse"
)

// Change is one figure of one key, before and after.
type Change struct {
	Key, Figure   string
	Before, After string
	Source        string
	Direction     direction
	// Test is the significance test's outcome, where there were runs enough for one.
	Test string
	// gates marks a figure that matters, of a key that CI guards.
	gates bool
}

// Regression reports whether the change fails the comparison.
func (c Change) Regression() bool { return c.gates && c.Direction == worse }

// Outcome is the change in words.
func (c Change) Outcome() string {
	words := string(c.Direction)
	if c.Regression() {
		words = "regression"
	} else if c.Direction == worse {
		words = "worse, not gated"
	}
	return words + c.Test
}

// livePrefix starts the names of a governed run's own figures.
const livePrefix = "live "

// leastTestedRuns is how many runs a side the U test needs to reach p < 0.05 at all.
const leastTestedRuns = 4

// sides is one scenario's runs, before and after.
type sides struct {
	before, after []*result.Result
	tolerance     float64
}

func (s sides) measured() bool {
	return slices.ContainsFunc(slices.Concat(s.before, s.after), func(r *result.Result) bool {
		return r.Verdict.Basis == result.BasisMeasured
	})
}

// sameModel reports whether one revision of the model made all the runs.
func (s sides) sameModel() bool {
	return len(distinct(slices.Concat(s.before, s.after), func(r *result.Result) int { return r.ModelRevision })) == 1
}

// pair names an old key and the new one that is set against it.
type pair struct {
	old, fresh string
	gates      bool
}

func (p pair) label() string {
	if p.old == p.fresh {
		return p.fresh
	}
	return p.old + " → " + p.fresh
}

// samples collects a figure from each run that has it.
func samples(runs []*result.Result, key string, of reading) []float64 {
	var values []float64
	for _, r := range runs {
		if k := r.Key(key); k != nil && of(r, k) != nil {
			values = append(values, *of(r, k))
		}
	}
	slices.Sort(values)
	return values
}

// keyChanges compares a pair's figures, and names those that gate but that only the old side has.
func (s sides) keyChanges(p pair) (changes []Change, lost []string) {
	add := func(m metric, isMeasured, matters bool) {
		before, after := samples(s.before, p.old, m.of), samples(s.after, p.fresh, m.of)
		gates := p.gates && matters && (isMeasured || s.sameModel())
		switch {
		case len(before) > 0 && len(after) > 0:
			c := s.compareSamples(m, before, after, isMeasured)
			c.Key, c.gates = p.label(), gates
			changes = append(changes, c)
		case len(before) > 0 && gates:
			lost = append(lost, m.name)
		}
	}
	placed := s.placementsOf(p)
	for _, m := range list.Map(billMetrics(s.before[0]), placed.adapt) {
		add(m, false, !s.followsHorizon(p, m))
	}
	billFell := slices.ContainsFunc(changes, func(c Change) bool { return c.Direction == better }) &&
		!slices.ContainsFunc(changes, func(c Change) bool { return c.Direction == worse })
	for _, m := range list.Map(capacityMetrics, placed.adapt) {
		add(m, false, !s.followsHorizon(p, m))
	}
	// Headroom says how near a key is to its limits. The model's 429s and latency also follow the seed and the length.
	sized := s.before[0].Key(p.old).Sizing != nil && s.after[0].Key(p.fresh).Sizing != nil
	for _, m := range runMetrics(ownRun) {
		matters := s.measured() || !sized
		if m.name == chargeFigure {
			matters = !billFell && !s.followsHorizon(p, m)
			// A query may visit every partition, and their number may follow the placement.
			if len(s.before[0].Key(p.old).Partitions) != len(s.after[0].Key(p.fresh).Partitions) && p.old == p.fresh {
				m.relative += placed.leeway[asPlaced]
			}
		}
		if s.measured() || m.name != serviceFigure {
			add(m, s.measured(), matters)
		}
	}
	verdict := s.passChange(keyPasses(p.old), keyPasses(p.fresh), changes)
	verdict.Key, verdict.gates = p.label(), p.gates && !s.failsByLuck(p) && !s.failsFurtherOut(p)
	// A governed run's verdict rests on the model, so what it measured is shown and decides nothing.
	for _, m := range runMetrics(governedRun) {
		m.name = livePrefix + m.name
		add(m, true, false)
	}
	return slices.Insert(changes, 0, verdict), lost
}

func keyPasses(name string) func(*result.Result) bool {
	return func(r *result.Result) bool { return r.Key(name) != nil && r.Key(name).Pass }
}

func median(sorted []float64) float64 { return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2 }

// compareSamples compares two sorted samples of a figure by their medians.
func (s sides) compareSamples(m metric, before, after []float64, isMeasured bool) Change {
	old, fresh := median(before), median(after)
	c := Change{Figure: m.name, Before: m.text(old), After: m.text(fresh), Source: string(result.Modelled)}
	rise := cmp.Compare(fresh, old)
	if m.moreIsBetter {
		rise = -rise
	}
	c.Direction = [...]direction{better, same, worse}[1+rise]
	tolerated := math.Abs(fresh-old) <= s.tolerance*max(m.absolute, m.relative*min(old, fresh))
	if !isMeasured {
		switch {
		case c.Direction == same:
		case tolerated:
			c.Direction = slight
		case c.Before == c.After:
			const places = 6
			c.Before, c.After = format.Decimals(old, places), format.Decimals(fresh, places)
		}
		return c
	}
	c.Source = string(result.Measured)
	// With too few runs for a test, the two sides must at least not overlap.
	significant := after[0] > before[len(before)-1] || before[0] > after[len(after)-1]
	if min(len(before), len(after)) >= leastTestedRuns {
		thresholds := &benchmath.DefaultThresholds
		test := benchmath.AssumeNothing.Compare(benchmath.NewSample(before, thresholds),
			benchmath.NewSample(after, thresholds))
		significant, c.Test = test.P < test.Alpha, " ("+test.String()+")"
	}
	if !significant || tolerated {
		c.Direction = unclear
	}
	return c
}

// passChange compares how often something passed. A measured run near a limit can fall on either side of it, so there
// a flip counts only beside a figure that clearly moved the same way, or when repeated runs all agree.
func (s sides) passChange(passed, passes func(*result.Result) bool, figures []Change) Change {
	count := func(runs []*result.Result, passes func(*result.Result) bool) (share float64, words string) {
		passed := len(list.Where(runs, passes))
		switch passed {
		case len(runs):
			return 1, "pass"
		case 0:
			return 0, "fail"
		}
		return float64(passed) / float64(len(runs)), fmt.Sprintf("%d of %d pass", passed, len(runs))
	}
	old, before := count(s.before, passed)
	fresh, after := count(s.after, passes)
	c := Change{Figure: "verdict", Before: before, After: after, Source: string(result.Modelled)}
	c.Direction = [...]direction{worse, same, better}[1+cmp.Compare(fresh, old)]
	if !s.measured() {
		return c
	}
	c.Source = string(result.Measured)
	unanimous := math.Abs(fresh-old) == 1 && min(len(s.before), len(s.after)) > 1
	supported := slices.ContainsFunc(figures, func(f Change) bool { return f.Direction == c.Direction })
	if c.Direction != same && !unanimous && !supported {
		c.Direction = unclear
	}
	return c
}

func (s sides) gateChange(guarded pair, figures []Change) Change {
	c := s.passChange((*result.Result).Passed, (*result.Result).Passed, figures)
	c.Key, c.gates = "(the gate)", !s.failsByLuck(guarded) && !s.failsFurtherOut(guarded)
	return c
}
