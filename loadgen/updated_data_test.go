package main

import (
	"math"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func TestAValueFillsWithWhatUpdatesAndImportsMakeOfIt(t *testing.T) {
	t.Parallel()
	for name, days := range map[string]float64{
		"import-jobs": fullKB / (231.5 * 86400 * 2),
		// Renewed items live 39 days, so of those that exist 40% are left by then.
		"recent-renewals":    (fullKB - 0.4*2e6*0.4) / (0.4 * 10 * 86400 * 2),
		"stored-items-grow":  -math.Log(1-(fullKB/4e6-1)/7) * 1e7 / (50 * 86400),
		"one-tenant-resizes": fullKB / (0.08 * 64 * 86400),
		"paid-carts":         fullKB / (0.3 * 0.5 * 8 * 86400),
	} {
		key := unsized(t, name).Keys[0]
		scenariotest.Within(t, name, reason(t, &key, result.ReasonStorage).Value, days, 0.05)
	}
	for _, key := range unsized(t, "weekly-import").Keys {
		if byDay := key.Name == "d"; key.Pass != byDay {
			t.Errorf("two imports of 13.7 GB under %s: pass is %v", key.Name, key.Pass)
		}
	}
}

func TestTheWorkAtTheHorizonFollowsWhatArrives(t *testing.T) {
	t.Parallel()
	scenariotest.Long(t)
	const patchRU = 11.1
	for name, ru := range map[string]float64{
		"outbox":        2*200*createRU + 50*(queryRU+4*resultRU),
		"sweep-of-done": 95*(2*createRU+patchRU) + 10*(queryRU+9.5*resultRU),
		"purged-carts":  2*10*21*createRU + 90*(queryRU+20*resultRU),
		"recent-posts":  50*(createRU+patchRU) + 50*(queryRU+500*resultRU),
		"two-stages":    10*createRU + 20*patchRU + 70*(queryRU+10*resultRU),
	} {
		need := *modelCase(t, name, longRun).Keys[0].Growth.Horizon.RUNeeded
		// The need leaves room for chance, and comes in steps of 100.
		if float64(need) < ru || float64(need) > 1.1*ru+100 {
			t.Errorf("%s needs %v RU/s for a demand of %.0f", name, need, ru)
		}
	}
}

func TestASweepOfOldItemsKeepsTheRest(t *testing.T) {
	t.Parallel()
	key := unsized(t, "retention-sweep").Keys[0]
	scenariotest.Within(t, "30 days of items", key.Growth.TotalGB, 3.87*86400*30/kbPerGB, 0.01)
}

func TestAWindowHoldsTheItemsWhoseTimeWasChanged(t *testing.T) {
	t.Parallel()
	if key := modelCase(t, "delta-sync", longRun).Keys[0]; key.Pass {
		t.Error("a tenant that syncs 27,000 items ten times a second passes")
	}
}

func TestAHotValueStaysHotInANaturalID(t *testing.T) {
	t.Parallel()
	if keys := unsized(t, "hot-in-id").Keys; keys[0].Pass || !keys[1].Pass {
		t.Errorf("with 13,140 RU/s on one post, pass is %v by post and %v by user", keys[0].Pass, keys[1].Pass)
	}
}

func TestNoUpdateMovesAnItemToAnotherContainer(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "changed-owner", []string{"--engine", "demand"}).Keys[0]
	if got := reason(t, &key, result.ReasonKeyChanges).Operation; got != "finish" {
		t.Errorf("the reason names %q", got)
	}
}

func TestAQueryGoesToACopyOfJustItsItems(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "alarms-copy", []string{"--engine", "demand", "--keys", "only"}).Keys[0]
	// 100 queries a second of ten results, and the 2 alarms a second that are copied.
	if need := *key.Containers[1].Sizing.RUNeeded; need < 400+1 {
		t.Errorf("the copy needs %v RU/s, as if nothing read it", need)
	}
}

func TestAQueryThatFeedsItselfRunsAway(t *testing.T) {
	t.Parallel()
	// Each call doubles a value. The year's 36,500 new items end up with one, whose every query then writes thousands.
	key := modelled(t, writeScenario(t, `
items: {existing: 10000, fields: {user: {distinct: 1000}}}
operations:
  find: {kind: query, where: [user], share: 100%, then: [{do: copy, times: results}]}
  copy: {kind: create}
load: [{for: 5min, rate: 5}]
keys: {user: /user}
growth: {horizon: 1y, per_day: 100}
`), "--engine", "demand").Keys[0]
	reason(t, &key, result.ReasonNoThroughput)
}

func TestAnUpdateResizesOnlyTheValuesThatItPicks(t *testing.T) {
	t.Parallel()
	key := modelled(t, writeScenario(t, `
container: {throughput: auto}
items: {existing: 1M, size: 1KB, fields: {tenant: {distinct: 1000, hot: {big: 50%}}}}
operations:
  add: {kind: create, share: 50%}
  edit: {kind: replace, size: 2KB, share: 50%, fields: {tenant: {hot: {big: 1%}}}}
load: [{for: 1min, rate: 10}]
keys: {key: /tenant}
growth: {horizon: 100d, per_day: 10000}
`), "--engine", "demand", "--no-sizing").Keys[0]
	// Half of two million items are big's. Its 10,000 updates resize as many new ones, and ln 2 as many that exist.
	curve := key.Growth.Curve
	scenariotest.Within(t, "big's GB", curve[len(curve)-1].GB, (1e6+1e4*(1+math.Ln2))/kbPerGB, 0.005)
}
