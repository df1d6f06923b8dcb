package study_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"cosmos-loadgen/loadgen/internal/scenariotest"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/reports"
)

// billion is the example in Microsoft's guide to changing a key: 11.1 hours at 250,000 RU/s.
const billion = `
container: {throughput: 125000}
items:
  existing: 1000000000
  size: 1KB
  fields:
    tenantId: {distinct: 100000000}
operations:
  write: {kind: create, ru: 10}
load: [{for: 10s, rate: 0}]
keys: {old: /id, new: /tenantId}
`

func plan(tb testing.TB, options study.RekeyOptions, edits ...string) *reports.RekeyPlan {
	tb.Helper()
	keys := scenariotest.Candidates(tb, strings.NewReplacer(edits...).Replace(billion))
	options.Load = 1
	plan, err := study.Rekey(tb.Context(), keys[0], keys[1], options)
	if err != nil {
		tb.Fatal(err)
	}
	return plan
}

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got/want-1) <= tolerance) {
		t.Errorf("%s is %g, want %g within %g%%", what, got, want, 100*tolerance)
	}
}

func TestAnEvenCopyMatchesMicrosoftsExample(t *testing.T) {
	p := plan(t, study.RekeyOptions{})
	within(t, "the default throughput", p.New.Throughput, 250000, 0)
	within(t, "the hours", *p.TotalHours, 11.11, 0.01)
	within(t, "the RU", p.RU, 1e10, 0.01)
	within(t, "the cost", p.Cost, 12*2500*0.008, 0.001)
	if p.Pace != &p.New || len(p.Warnings) > 0 || p.Lag[0].Items != 1e9 || p.Lag[len(p.Lag)-1].Items != 0 {
		t.Errorf("the plan is %+v", p)
	}
}

func TestASkewedKeyTakesLongerByItsHottestPartition(t *testing.T) {
	p := plan(t, study.RekeyOptions{}, "100000000}", "100000000, hot: {contoso: 10%}}")
	factor := 0.1*42 + 0.9
	within(t, "the skew", p.New.Skew, factor, 0.03)
	within(t, "the hours", *p.TotalHours, 11.11*factor, 0.03)
	if len(p.Warnings) != 1 || p.Warnings[0].Hazard != reports.HazardFull || p.Warnings[0].Value[0] != `"contoso"` {
		t.Errorf("the warnings are %+v", p.Warnings)
	}
}

func TestLiveWritesMustBeCaughtUpWith(t *testing.T) {
	p := plan(t, study.RekeyOptions{}, "rate: 0", "rate: 5000")
	within(t, "the backfill", *p.BackfillHours, 11.11, 0.01)
	within(t, "the whole copy", *p.TotalHours, 1e10/200000/3600, 0.02)
	within(t, "the lag after the backfill", p.Lag[1].Items, 5000*40000, 0.02)

	p = plan(t, study.RekeyOptions{Throughput: 40000}, "rate: 0", "rate: 5000")
	if last := len(p.Lag) - 1; p.TotalHours != nil || p.Pace != &p.New || p.Lag[last].Items <= p.Lag[last-1].Items {
		t.Errorf("50,000 RU/s of writes into 40,000 give %+v", p)
	}
}

func TestTheOldContainerCanSetThePace(t *testing.T) {
	p := plan(t, study.RekeyOptions{Within: 12 * time.Hour}, "throughput: 125000", "throughput: 1000")
	if p.Pace != &p.New || p.ThroughputWithin != nil || !p.OldTooSlow {
		t.Errorf("the plan is %+v", p)
	}
	p = plan(t, study.RekeyOptions{Throughput: 250000}, "throughput: 125000", "throughput: 1000")
	if within(t, "the added load", p.AddedRUPerSecond, 1000, 0.01); p.Pace != &p.Old {
		t.Errorf("the plan is %+v", p)
	}
}

func TestAServerlessCopyIsAlsoPricedByItsRU(t *testing.T) {
	p := plan(t, study.RekeyOptions{}, "throughput: 125000", "mode: serverless")
	within(t, "the cost", *p.ServerlessCost, 1e10/1e6*0.25, 0.01)
	var text strings.Builder
	if err := reports.WriteRekeyText(&text, p); err != nil || !strings.Contains(text.String(), "Serverless: ") {
		t.Errorf("%v: the plan is\n%s", err, text.String())
	}
}

func TestWithinFindsTheLeastThroughput(t *testing.T) {
	p := plan(t, study.RekeyOptions{Within: 6 * time.Hour})
	within(t, "the throughput", *p.ThroughputWithin, 1e10/6/3600, 0.001)
	if slower := plan(t, study.RekeyOptions{Throughput: *p.ThroughputWithin - 100}); *p.TotalHours > 6 || *slower.TotalHours <= 6 {
		t.Errorf("it takes %g hours, and %g at one step less", *p.TotalHours, *slower.TotalHours)
	}
	if hot := plan(t, study.RekeyOptions{Within: 6 * time.Hour}, "100000000}", "100000000, hot: {contoso: 10%}}"); hot.ThroughputWithin != nil {
		t.Errorf("a value of a billion RU cannot be written in 6 hours, even at %g RU/s", *hot.ThroughputWithin)
	}
}

func TestRekeyWarnsOfWhatBreaksACopy(t *testing.T) {
	p := plan(t, study.RekeyOptions{}, "rate: 0", "rate: 100", "  fields:", "  id_within: [streamId]\n  fields:\n    streamId: {distinct: 9000}",
		"write: {kind: create, ru: 10}", `gone: {kind: delete, share: 30%, knows: id}
  move: {kind: patch, share: 30%, knows: id, changes: tenantId}
  append: {kind: batch, share: 40%, count: 2, same: streamId}`)
	var hazards []reports.RekeyHazard
	for _, warning := range p.Warnings {
		hazards = append(hazards, warning.Hazard)
	}
	if want := []reports.RekeyHazard{reports.HazardIDs, reports.HazardTwice, reports.HazardChanges, reports.HazardDeletes, reports.HazardBatch}; !slices.Equal(hazards, want) {
		t.Errorf("the hazards are %v, want %v", hazards, want)
	}
}

func BenchmarkRekeyOfABillionItems(b *testing.B) {
	for b.Loop() {
		plan(b, study.RekeyOptions{Within: 6 * time.Hour})
	}
}
