package compare_test

import (
	"strings"
	"testing"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/reports"
)

// comparedRun is a run of one key with the given 429s in a thousand requests and the given median.
func comparedRun(basis result.Basis, throttled int64, p50 float64) *result.Result {
	figures := result.Figures{Operations: 1000, Requests: 1000, ThrottledRequests: throttled, DemandRU: 5000,
		Latency: result.Latency{P50: p50, P99: 2 * p50}}
	return &result.Result{
		ModelRevision: 1,
		Valid:         true, Complete: true, Scenario: result.Scenario{Name: "orders", Digest: "abc"},
		Target:  result.Target{Kind: result.TargetEndpoint, Scale: 1},
		Verdict: result.Verdict{Basis: basis, Best: new("<b>|key")},
		Keys:    []result.Key{{Name: "<b>|key", Pass: true, Figures: figures}},
	}
}

func medians(values ...float64) []*result.Result {
	return list.Map(values, func(p50 float64) *result.Result { return comparedRun(result.BasisMeasured, 0, p50) })
}

func changedRun(r *result.Result, change func(*result.Result)) []*result.Result {
	change(r)
	return []*result.Result{r}
}

func TestAComparisonLeadsWithTheBestKeysBill(t *testing.T) {
	costs := func(amount float64) []*result.Result {
		return changedRun(comparedRun(result.BasisModel, 0, 5), func(r *result.Result) {
			r.Scenario.Prices.Currency = "USD"
			r.Keys[0].Sizing = &result.Sizing{PresentCost: &amount}
		})
	}
	c, err := reports.Compare(costs(100), costs(300), 1)
	var out strings.Builder
	if err != nil || c.WriteText(&out) != nil {
		t.Fatal(err)
	}
	const want = "1 regression. In orders, <b>|key costs $300 a month (modelled); the old bill was $100."
	if !strings.HasPrefix(out.String(), want) {
		t.Errorf("the comparison is:\n%s", &out)
	}
}

func TestComparison(t *testing.T) {
	model := func() *result.Result { return comparedRun(result.BasisModel, 10, 5) }
	fail := func(r *result.Result) { r.Keys[0].Pass, r.Verdict.Best = false, nil }
	live := func(p50 float64) func(*result.Result) {
		return func(r *result.Result) { r.Keys[0].Live = &comparedRun(result.BasisMeasured, 0, p50).Keys[0].Figures }
	}
	needs := func(ru *float64) func(*result.Result) {
		return func(r *result.Result) { r.Keys[0].Sizing = &result.Sizing{Need: result.Need{RUNeeded: ru}} }
	}
	grows := func(days *float64, ru float64) []*result.Result {
		return changedRun(model(), func(r *result.Result) {
			r.Keys[0].Growth = &result.Growth{DaysToLimit: days, Horizon: &result.Need{RUNeeded: &ru}}
		})
	}
	one := func(r *result.Result) []*result.Result { return []*result.Result{r} }
	for name, c := range map[string]struct {
		before, after []*result.Result
		regressions   int
		says          string
	}{
		"same model": {one(model()), one(model()), 0, "No change in 6 of 6 figures"},
		"one more modelled 429": {one(model()), one(comparedRun(result.BasisModel, 11, 5)), 0,
			"beyond the tolerance in 6"},
		"four points more": {one(model()), one(comparedRun(result.BasisModel, 50, 5)), 1,
			"1% 5% modelled regression"},
		"four points fewer": {one(comparedRun(result.BasisModel, 50, 5)), one(model()), 0, "better"},
		"a later model": {changedRun(model(), needs(new(400.0))), changedRun(model(), func(r *result.Result) {
			needs(new(900.0))(r)
			r.ModelRevision = 2
		}), 0, "only a pass that became a failure gates"},
		"fails on a later model": {one(model()), changedRun(model(), func(r *result.Result) {
			fail(r)
			r.ModelRevision = 2
		}), 2, "revision of the model differs: it was 1, and is 2"},
		"no longer sized": {changedRun(model(), needs(new(400.0))), one(model()), 0,
			"nothing to set against the old RU/s"},
		"invalid baseline": {changedRun(medians(10)[0], func(r *result.Result) { r.Valid = false }), medians(10), 0,
			"No verdict"},
		"modelled verdict": {one(model()), changedRun(model(), fail), 2, "(the gate) verdict pass fail"},
		"no throughput": {changedRun(model(), needs(new(400.0))), changedRun(model(), needs(nil)), 1,
			"400 none is enough"},
		"fills sooner":          {grows(new(200.0), 7000), grows(new(20.0), 7000), 1, "20 days modelled regression"},
		"never fills":           {grows(new(20.0), 7000), grows(nil, 7000), 0, "20 days never modelled better"},
		"dearer at the horizon": {grows(nil, 7000), grows(nil, 19800), 1, "7,000 19,800 modelled regression"},
		"governed live latency": {changedRun(model(), live(5)), changedRun(model(), live(50)), 0, "worse, not gated"},
		"another key is chosen": {one(model()), changedRun(comparedRun(result.BasisModel, 11, 5),
			func(r *result.Result) {
				r.Keys, r.Verdict.Chosen = append(r.Keys, result.Key{Name: "other", Pass: true}), new("other")
			}), 0, "The key other is new"},
		"measured noise": {one(comparedRun(result.BasisMeasured, 100, 10)),
			one(comparedRun(result.BasisMeasured, 120, 13)), 0, "no clear change"},
		"five points more": {one(comparedRun(result.BasisMeasured, 100, 10)),
			one(comparedRun(result.BasisMeasured, 150, 10)), 1, "10% 15% measured regression"},
		"doubled latency": {medians(10), medians(20), 1, "10.0 ms 20.0 ms measured regression"},
		"a lone measured flip": {medians(10), changedRun(medians(10)[0], fail), 0,
			"pass fail measured no clear change"},
		"few runs that overlap": {medians(10, 10, 25), medians(20, 20, 20), 0, "no clear change"},
		"few runs apart":        {medians(10, 11), medians(20, 21), 1, "regression"},
		"many runs, significant": {medians(9, 10, 10.5, 11, 19.5), medians(19, 20, 21, 22, 23), 1,
			"regression (p=0.016 n=5)"},
		"many runs, insignificant": {medians(9, 10, 11, 30, 31), medians(8, 12, 21, 22, 23), 0, "no clear change (p="},
		"other conditions": {one(model()), changedRun(model(), func(r *result.Result) {
			r.Scenario.Digest, r.Target = "def", result.Target{Kind: result.TargetEmulator, Scale: 0.1}
		}), 0,
			"do not say in which settings. The target differs: it was endpoint, " +
				"and is emulator. The scale differs"},
		"invalid": {medians(10), changedRun(medians(90)[0], func(r *result.Result) { r.Valid = false }), 0,
			"No verdict"},
	} {
		comparison, err := reports.Compare(c.before, c.after, 1)
		if err != nil {
			t.Fatal(err)
		}
		var text, markdown, page strings.Builder
		for _, err := range []error{comparison.WriteText(&text), comparison.WriteMarkdown(&markdown),
			comparison.WriteHTML(&page)} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if comparison.Regressions() != c.regressions ||
			!strings.Contains(strings.Join(strings.Fields(text.String()), " "), c.says) {
			t.Errorf("%s: want %d regressions and %q in:\n%s", name, c.regressions, c.says, text.String())
		}
		if strings.Contains(markdown.String()+page.String(), "<b>|") {
			t.Errorf("%s: a key's name became markup", name)
		}
	}
	if comparison, _ := reports.Compare(medians(10), medians(20), 3); comparison.Regressions() != 0 {
		t.Error("a wider tolerance still finds a regression")
	}
}
