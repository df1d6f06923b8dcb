package compare_test

import (
	"slices"
	"testing"

	"cosmos-loadgen/internal/report/compare"
	"cosmos-loadgen/internal/result"
)

func regressions(t *testing.T, before, after []*result.Result, tolerance float64) int {
	t.Helper()
	c, err := compare.Results(before, after, tolerance)
	if err != nil {
		t.Fatal(err)
	}
	return c.Regressions()
}

// A charge may rise by 5%.
func TestToleranceScalesModelledFigures(t *testing.T) {
	charged := func(ru float64) []*result.Result {
		return changedRun(comparedRun(result.BasisModel, 0, 5), func(r *result.Result) {
			r.Keys[0].DemandRU = 1000 * ru
		})
	}
	for _, c := range []struct {
		ru, tolerance float64
		want          int
	}{{10.2, 1, 0}, {10.2, 0.2, 1}, {10.49, 1, 0}, {10.51, 1, 1}, {11, 1, 1}, {11, 3, 0}, {9, 0, 0}} {
		if got := regressions(t, charged(10), charged(c.ru), c.tolerance); got != c.want {
			t.Errorf("from 10 RU to %g at a tolerance of %g: %d regressions, want %d", c.ru, c.tolerance, got, c.want)
		}
	}
}

// placed is a run that needs so many RU/s under its own names, and at the median. Its hottest value hashes to epk.
func placed(epk string, own float64, median *result.Median) []*result.Result {
	return changedRun(comparedRun(result.BasisModel, 0, 5), func(r *result.Result) {
		r.Keys[0].HotValues = []result.HotValue{{EPK: epk}}
		r.Keys[0].Sizing = &result.Sizing{Need: result.Need{RUNeeded: &own}, Median: median}
	})
}

// A need may rise by 5% and, where the values were hashed anew, by both medians' errors of 4% too.
func TestNeedsAreComparedAtTheirMedians(t *testing.T) {
	median := func(ru float64) *result.Median {
		return &result.Median{Need: result.Need{RUNeeded: &ru}, Error: 0.04, Spread: 0.5}
	}
	old := placed("A", 9000, median(10_000))
	for name, c := range map[string]struct {
		after []*result.Result
		want  int
	}{
		"an unlucky placement": {placed("B", 14_000, median(10_000)), 0},
		"4% more":              {placed("A", 9000, median(10_400)), 0},
		"6% more":              {placed("A", 9000, median(10_600)), 1},
		"rehashed, 12% more":   {placed("B", 9000, median(11_200)), 0},
		"rehashed, 14% more":   {placed("B", 9000, median(11_400)), 1},
		"no median, 6% more":   {placed("B", 9540, nil), 1},
	} {
		if got := regressions(t, old, c.after, 1); got != c.want {
			t.Errorf("%s: %d regressions, want %d", name, got, c.want)
		}
	}
}

func TestAScenarioThatOnlyTheOldSideHasIsMissing(t *testing.T) {
	other := changedRun(medians(10)[0], func(r *result.Result) { r.Scenario.Name = "other" })
	c, err := compare.Results(append(medians(10), other...), medians(10), 1)
	if err != nil || !slices.Equal(c.Missing, []string{"other"}) || c.Regressions() != 0 {
		t.Fatalf("%+v, %v", c, err)
	}
	if tone, _ := c.Headline(); tone != "void" {
		t.Errorf("the headline's tone is %s", tone)
	}
}
