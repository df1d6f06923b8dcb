package main

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/reports"
)

// The container has about the throughput that a median placement needs, so some names pass and others fail.
const borderlineScenario = `
container: {throughput: 22000, partitions: 8}
items: {existing: 1M, fields: {FIELD: {distinct: 200, zipf: 0.9}}}
operations:
  write: {kind: create, share: 40%}
  get: {kind: read, share: 35%, knows: [id, FIELD]}
  list: {kind: query, share: 25%, where: [FIELD], limit: 20}
load: [{for: 5s, rate: 2000}]
keys: {skewed: /FIELD}
`

// withFieldNamed models a scenario whose field has that name.
func withFieldNamed(t *testing.T, name, text string, flags ...string) *result.Result {
	t.Helper()
	out := runInto(t, strings.ReplaceAll(text, "FIELD", name), append(flags, "--engine", "demand")...)
	return readResult(t, filepath.Join(out, "test.json"))
}

func regressions(t *testing.T, old, fresh *result.Result) (count int, text string) {
	t.Helper()
	comparison := succeeded(reports.Compare([]*result.Result{old}, []*result.Result{fresh}, 1))(t)
	var out strings.Builder
	if err := comparison.WriteText(&out); err != nil {
		t.Fatal(err)
	}
	return comparison.Regressions(), out.String()
}

func TestRenamingAFieldIsNoRegression(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	const stated = "throughput: 22000, partitions: 8"
	for name, text := range map[string]string{
		"on the edge": borderlineScenario,
		"autoscale":   edited(t, borderlineScenario, stated, "throughput: 30000, partitions: 3, mode: autoscale"),
		"unstated":    edited(t, borderlineScenario, stated, "throughput: auto", "rate: 2000", "rate: 7000"),
		"growing":     borderlineScenario + "growth: {per_day: 100000, horizon: 90d, traffic: 2}\n",
	} {
		t.Run(name, func(t *testing.T) {
			var results []*result.Result
			var needs []float64
			for _, field := range []string{"tenantId", "orgId", "shop", "team"} {
				r := withFieldNamed(t, field, text)
				results, needs = append(results, r), append(needs, *r.Keys[0].Sizing.RUNeeded)
			}
			if slices.Max(needs) < 1.05*slices.Min(needs) {
				t.Fatalf("the needs %v are too alike to show anything", needs)
			}
			for _, old := range results {
				for _, fresh := range results {
					if count, text := regressions(t, old, fresh); count > 0 {
						t.Error(text)
					}
				}
			}
		})
	}
}

func TestMediansHideNoRealRegression(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	roomy := edited(t, borderlineScenario, "22000", "40000")
	old := withFieldNamed(t, "orgId", roomy)
	for name, fresh := range map[string]*result.Result{
		"8% busier":              withFieldNamed(t, "orgId", roomy, "--load", "1.08"),
		"renamed and 25% busier": withFieldNamed(t, "tenantId", roomy, "--load", "1.25"),
		"renamed and starved":    withFieldNamed(t, "tenantId", edited(t, roomy, "40000", "8000")),
	} {
		if count, text := regressions(t, old, fresh); count == 0 {
			t.Errorf("%s:\n%s", name, text)
		}
	}

	// A result of an earlier release has only the figures of its own placement.
	lucky := withFieldNamed(t, "tenantId", roomy)
	lucky.Keys[0].Sizing.Median = nil
	lucky.Keys[0].Sizing.RUNeeded = new(*old.Keys[0].Sizing.RUNeeded / 1.06)
	if count, text := regressions(t, lucky, old); count == 0 {
		t.Errorf("without a median:\n%s", text)
	}
}

// Three equal values on two partitions lie two and one in three placements of four.
func TestTheMedianIsThatOfTheCommonestPlacement(t *testing.T) {
	scenariotest.Long(t)
	median := withFieldNamed(t, "tenantId", `
container: {throughput: 16000, partitions: 2}
items: {fields: {FIELD: {distinct: 3}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 5s, rate: 600}]
keys: {skewed: /FIELD}`).Keys[0].Sizing.Median
	const need, headroom = 2 * 4000, 16000.0 / (2 * 4000)
	if math.Abs(*median.RUNeeded/need-1) > 0.05 || math.Abs(*median.Headroom/headroom-1) > 0.05 {
		t.Errorf("the median needs %v RU/s, with a headroom of %v", *median.RUNeeded, *median.Headroom)
	}
}

// The key that is named after its field has the lower median, but under some names it fails and its rival is the best.
func TestRenamingAKeyWithItsFieldIsNoRegression(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	const text = `
container: {throughput: 22600, partitions: 8}
items: {existing: 1M, fields: {FIELD: {distinct: 200, zipf: 0.9}, tenantId: {distinct: 200, zipf: 0.98}}}
operations:
  write: {kind: create, share: 60%}
  get: {kind: read, share: 40%, knows: [id, FIELD, tenantId]}
load: [{for: 5s, rate: 1600}]
keys: {FIELD: /FIELD, rival: /tenantId}
`
	lucky, unlucky := withFieldNamed(t, "shop", text), withFieldNamed(t, "orgId", text)
	expectFirst(t, lucky, "shop")
	expectFirst(t, unlucky, "rival")
	for _, sides := range [][2]*result.Result{{lucky, unlucky}, {unlucky, lucky}} {
		if count, text := regressions(t, sides[0], sides[1]); count > 0 {
			t.Error(text)
		}
	}
	hotter := withFieldNamed(t, "orgId", edited(t, text, "zipf: 0.9}", "zipf: 1.3}"))
	if count, text := regressions(t, lucky, hotter); count == 0 {
		t.Errorf("renamed and more skewed:\n%s", text)
	}
}
