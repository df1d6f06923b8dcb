package main

import (
	"math"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// writeRU is the charge for creating an item of 1 KB with five indexed values.
const writeRU = 4.95 + 5*0.4

// hottestRU is what a key that is over budget asks of its hottest partition.
func hottestRU(t *testing.T, name string, edits ...string) float64 {
	t.Helper()
	return reason(t, &unsized(t, name, edits...).Keys[0], result.ReasonOverBudget).Value
}

func TestANewFirstLevelValueStartsOnOnePartition(t *testing.T) {
	t.Parallel()
	for name, edits := range map[string][]string{
		"a month":    nil,
		"a day":      {"month(at)", "day(at)"},
		"a lifetime": {`"{month(at)}"`, "/match", "at: {time: true}", "match: {distinct: 1, lifetime: 7d}"},
	} {
		scenariotest.Within(t, name, hottestRU(t, "month-first", edits...), 2000*writeRU, 0.01)
	}
	// The stored items stay on the partitions that their data has made.
	reads := "report: {kind: create, share: 5%}\n  show: {kind: read, share: 95%, knows: [id, at, meterId]}"
	for _, start := range []string{"2026-04-01T00:00:00Z", "2026-04-16T00:00:00Z"} {
		expectPassing(t, unsized(t, "month-first",
			"report: {kind: create}", reads, "rate: 2000", "rate: 20000", "keys:", "start: "+start+"\nkeys:"), "key")
	}
}

func TestAPickOfAnyItemIsJudgedAtTheEndOfTheKeysPeriod(t *testing.T) {
	t.Parallel()
	const all = 12450 + 50*writeRU
	scenariotest.Within(t, "a day", hottestRU(t, "day-old-items"), all, 0.01)
	scenariotest.Within(t, "a lifetime", hottestRU(t, "day-old-items", `"{day(at)}"`, "/session"), all, 0.01)
}

func TestAPartitionReturnsAllOfTheTopThatItHolds(t *testing.T) {
	t.Parallel()
	const twoPages, res = 2.8 + 2.67, 0.024 + 16*0.035
	for name, edits := range map[string][]string{
		"the newest":        nil,
		"those of a window": {"limit: 100", "limit: 100, since: {at: 90d}"},
		"the last shelf":    {"at desc", "shelf desc", `"{day(at)}"`, "/shelf"},
	} {
		scenariotest.Within(t, name, hottestRU(t, "front-page", edits...), 250*(twoPages+100*res), 0.01)
	}
	expectPassing(t, unsized(t, "front-page", "at desc", "shelf desc"), "key")
}

func TestABatchThatSplitsOnALaterDateFailsTheKey(t *testing.T) {
	t.Parallel()
	res := unsized(t, "entry-and-account")
	expectPassing(t, res, "account")
	if split := reason(t, &res.Keys[1], result.ReasonSplitBatch); !split.OnAnotherDate {
		t.Errorf("the batches are whole at the start, but the reason is %+v", split)
	}
	expectPassing(t, unsized(t, "entry-and-account", "knows: [id]", "knows: [id], pick: {recent: 1s}"), "account")
}

func TestARareBatchThatSplitsFailsTheKey(t *testing.T) {
	t.Parallel()
	split := reason(t, &unsized(t, "rare-batch").Keys[0], result.ReasonSplitBatch)
	scenariotest.Within(t, "the share that splits", split.Value, 0.02*(1-1.0/64), 0.05)
}

func TestAKeyPassesOnTheContainerThatWasSizedForIt(t *testing.T) {
	t.Parallel()
	for _, rate := range []string{"0.02", "0.03"} {
		expectPassing(t, unsized(t, "rare-export", "export: 0.02", "export: "+rate), "key")
	}
}

func TestAKeyThatOutgrowsServerlessFails(t *testing.T) {
	t.Parallel()
	res := modelCase(t, "serverless-doubles", longRun)
	expectPassing(t, res, "user")
	const hottest = 5000 * (0.7 + 0.3/4)
	outgrown := reason(t, &res.Keys[0], result.ReasonOutgrowsServerless)
	scenariotest.Within(t, "the day", *outgrown.Day, 730*math.Log2(5000/hottest), 0.03)
}

func TestHotValuesThatMoveMeetWithinTheHorizon(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "hourly-tenants", longRun).Keys[0]
	const both = 3000 * (0.4 + 0.6/200) * writeRU
	scenariotest.Within(t, "the partition", reason(t, &key, result.ReasonOverBudget).Value, both, 0.01)
	// Values that move once a month meet once in 17 years.
	expectPassing(t, modelCase(t, "hourly-tenants", longRun, "hour(at)", "month(at)"), "key")
}

func TestTheChildrenOfParentsThatComeAndGoSplitPartitions(t *testing.T) {
	t.Parallel()
	months := modelCase(t, "passing-rooms", longRun).Keys[0].Life.Months
	const gb = 100 * 86400 * 365 * 2.0 / kbPerGB
	if got := float64(months[len(months)-1].Partitions); got < gb/50 || got > gb/25 {
		t.Errorf("%.0f GB lie on %g partitions", gb, got)
	}
}
