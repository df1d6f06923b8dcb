package main

import (
	"math"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func TestAWindowHoldsWhatTheLoadHasJustWritten(t *testing.T) {
	t.Parallel()
	for _, length := range []string{"1h", "10s"} {
		key := modelCase(t, "catch-up", longRun, "1h", length).Keys[0]
		// Five minutes hold 240,000 messages, and a query is for a room as often as a message is.
		results := 240_000 * (0.2*0.2 + 0.8*0.8/99)
		scenariotest.Within(t, "after "+length, demandOf(t, &key, "catch-up"), queryRU+results*resultRU, 0.02)
	}
}

func TestAWindowFollowsTheSkewsOfItsUpdates(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "one-tenant-syncs", longRun).Keys[0]
	results := (13_500 + 13_500/999.0) / 2
	scenariotest.Within(t, "a sync", demandOf(t, &key, "sync"), queryRU+results*resultRU, 0.02)

	sum, chats := 0.0, 0.0
	for rank := 1.0; rank <= 1e6; rank++ {
		sum += math.Pow(rank, -1.2)
	}
	for rank := 1.0; rank <= 1e6; rank++ {
		chats -= math.Expm1(-180 * 600 * math.Pow(rank, -1.2) / sum)
	}
	key = modelCase(t, "busy-chats", longRun).Keys[0]
	scenariotest.Within(t, "an inbox", demandOf(t, &key, "inbox"), queryRU+chats/100*resultRU, 0.03)
}

func TestATimeToLiveIsRenewedValueByValue(t *testing.T) {
	t.Parallel()
	curve := unsized(t, "one-tenant-renews").Keys[0].Growth.Curve
	// As many expire as arrive where e^(patches an item in 30 days) is 1 + 50/5.
	scenariotest.Within(t, "the large value", curve[len(curve)-1].GB, 50*30*86400/math.Log(11)/kbPerGB, 0.01)
	for _, point := range unsized(t, "settled-renewals").Keys[0].Growth.Curve {
		scenariotest.Within(t, "a settled value", point.GB, 0.11*129e6/kbPerGB, 0.01)
	}
}

func TestItemsForEachResultGoToTheValuesThatHaveMost(t *testing.T) {
	t.Parallel()
	key := unsized(t, "notices-for-members").Keys[0]
	days := fullKB / (0.01 * 990 * 86400)
	scenariotest.Within(t, "the day of 20 GB", reason(t, &key, result.ReasonStorage).Value, days, 0.05)
}

func TestAnUpdateTakesItsItemIntoACopy(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "copy-of-done", longRun).Keys[0]
	scenariotest.Within(t, "the copy's RU/s", key.Containers[1].DemandRU/3600, 100*createRU, 0.01)

	// A day's 128 million patches meet 72 million items, of 4 KB.
	key = modelCase(t, "copy-by-day-updated", longRun).Keys[0]
	if day := reason(t, &key, result.ReasonStorage).Value; day != 0 {
		t.Errorf("a day's value is full on day %v", day)
	}
	// Items of 200 bytes fit, but all 1,485 a second are written to one value.
	key = modelCase(t, "copy-by-day-updated", longRun, "copy_of: m", "copy_of: m, size: 200B, indexed: 15").Keys[0]
	if need := key.Containers[1].Sizing.RUNeeded; need != nil {
		t.Errorf("%v RU/s serve the copy", *need)
	}
}

func TestNoKeySpreadsOneItem(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"one-hot-id", "one-item-sale", "two-settings"} {
		for _, key := range modelCase(t, name, longRun).Keys {
			if key.Pass || key.Sizing.RUNeeded != nil {
				t.Errorf("%s: some throughput serves over 12,000 RU/s on one item under %s", name, key.Name)
			}
		}
	}
	// How many items a value has is our guess where the scenario does not say how many exist.
	if key := modelCase(t, "one-item-sale", longRun, "  existing: 100k\n", "").Key("id"); !key.Pass {
		t.Error("a guess fails the id")
	}
}

func TestATopReturnsTheSameItemsEachTime(t *testing.T) {
	t.Parallel()
	const eachProfile = 1350 * 2.19
	profiles := modelCase(t, "top-ten-profiles", longRun).Keys[0].Containers[1]
	if need := *profiles.Sizing.RUNeeded; need < 30*eachProfile {
		t.Errorf("%v RU/s on 30 partitions serve %v on one", need, eachProfile)
	}
}

func TestAPickMeetsTheSizesOfItsOwnValue(t *testing.T) {
	t.Parallel()
	const largeRU = 9.95
	for _, engine := range []string{"demand", "exact"} {
		key := modelCase(t, "large-recent-items", []string{"--engine", engine}, "2h", "10s").Keys[0]
		scenariotest.Within(t, "a read by "+engine, demandOf(t, &key, "r"), (largeRU+1)/2, 0.03)
	}
}

func TestAValueFillsInItsBusiestHour(t *testing.T) {
	t.Parallel()
	const hourKB = 0.5 * 3600 * 16
	for name, rate := range map[string]float64{"busy-hour": 1000, "day-long-ramp": 1 + 999*47.0/48} {
		curve := unsized(t, name).Keys[0].Growth.Curve
		scenariotest.Within(t, name, curve[len(curve)-1].GB, rate*hourKB/kbPerGB, 0.01)
	}
	key := unsized(t, "busy-hour", "growth: {horizon: 1y, per_day: 4428000}", "").Keys[0]
	reason(t, &key, result.ReasonStorage)
}

func TestALoadThatFillsAValueBeforeItsEndFails(t *testing.T) {
	t.Parallel()
	key := unsized(t, "half-a-day").Keys[0]
	days := (fullKB - 2e6) / 2000 / 86400
	scenariotest.Within(t, "the day of 20 GB", reason(t, &key, result.ReasonStorage).Value, days, 0.05)
}

func TestServerlessPaysOnlyForTheItemsThatExpire(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "deleted-before-ttl", longRun).Keys[0]
	const month = 100 * 6.95 * 3600 * 730 * 0.25 / 1e6
	scenariotest.Within(t, "the last month", *key.Growth.Horizon.Cost.Serverless, month, 0.01)
}

func TestALookUpScansWhereNothingIsIndexed(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "no-index", longRun).Key("t")
	scenariotest.Within(t, "a read", demandOf(t, key, "r"), 1e7*(0.011+0.0085), 0.01)
}

func TestAFanOutFollowsItsResultsToTheHorizon(t *testing.T) {
	t.Parallel()
	key := unsized(t, "timelines").Keys[0]
	follows := func(day float64) float64 { return 999_000 + 86400*day }
	// The entries that are left were written in the last 30 days.
	entries := 9 * 86400 * 30 * follows(350) / 100_000
	scenariotest.Within(t, "the data", key.Growth.TotalGB, (300*entries+200*follows(365))/(1<<30), 0.04)
}

func TestAnItemKeepsItsValueUntilTheUpdateComes(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "open-for-days", longRun).Keys[0]
	// The large tenant has a tenth of the 13.6 million open orders, and counting costs an RU a thousand.
	if need := *key.Growth.Horizon.RUNeeded; need < 45*(6.95+11.1)+1360 {
		t.Errorf("it needs only %v RU/s", need)
	}
}

func TestAWorkerThatMarksItsResultsFindsOnlyNewOnes(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "flagging-worker", longRun).Keys[0]
	const patchRU = 11.1
	demand := 80*(createRU+patchRU) + 20*(queryRU+4*resultRU)
	if need := *key.Growth.Horizon.RUNeeded; need < demand || need > 1.2*demand {
		t.Errorf("it needs %v RU/s for a demand of %.0f", need, demand)
	}
	scenariotest.Within(t, "the data", key.Growth.TotalGB, (1e6+80*86400*3)/kbPerGB, 0.01)
}

func TestEachValueOfAListPaysForItsOwnMatches(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "own-or-shared", longRun, "load:", "container: {throughput: 6000}\nload:").Keys[0]
	scenariotest.Within(t, "a query", demandOf(t, &key, "templates"), queryRU+210*resultRU, 0.005)
}

func TestAShortLoadFillsAValueOnlyWithItsOwnWrites(t *testing.T) {
	t.Parallel()
	// Ten calls a second each add a user's 30 items again, which is 18 MB in the minute.
	key := modelled(t, writeScenario(t, `
container: {throughput: 10000}
items: {existing: 30000, fields: {userId: {distinct: 1000}}}
operations:
  list: {kind: query, where: [userId], share: 100%, then: [{do: add, times: results}]}
  add: {kind: create}
load: [{for: 1min, rate: 10}]
keys: {user: /userId}`), "--engine", "demand", "--no-sizing").Keys[0]
	if !key.Pass {
		t.Errorf("it fails with %+v", key.Reasons)
	}
}

func TestReadsOfANewContainerFallOnWhatItsLoadWrites(t *testing.T) {
	t.Parallel()
	// Half of 6,000 operations a second read for 4 RU. On one item they would pass a partition's 10,000 RU/s.
	const scenario = `
items: {existing: 0, fields: {user: {distinct: 1M}}}
operations:
  put: {kind: create, ru: 4, share: 50%}
  get: {kind: read, ru: 4, knows: [id, user], share: 50%}
load: [{for: 10s, rate: 6000}]
keys: {user: /user, id: /id}
`
	for name, edits := range map[string][]string{
		"none exist":       nil,
		"one exists":       {"existing: 0", "existing: 1"},
		"none are written": {"kind: create", "kind: replace"},
		"a batch writes":   {"kind: create", "kind: batch, count: 2, same: [user]"},
		"none of the type": {"existing: 0", "types: {a: {share: 100%}, b: {share: 0%}}", "ru: 4,", "ru: 4, type: b,"},
	} {
		key := modelled(t, writeScenario(t, varied(scenario, edits...)), longRun...).Key("user")
		if !key.Pass {
			t.Fatalf("%s: %+v", name, key.Reasons)
		}
		scenariotest.Within(t, "the need where "+name, *key.Sizing.RUNeeded, 24_000, 0.05)
	}
}
