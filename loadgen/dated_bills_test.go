package main

import (
	"math"
	"testing"

	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func TestAMovingKeyIsBilledOverManyDatesThoughItsRecentItemsAreFew(t *testing.T) {
	t.Parallel()
	key := modelled(t, writeScenario(t, `
container: {mode: autoscale, throughput: 4000, partitions: 4}
items: {size: 1KB, existing: 10000, age: 59d, fields: {at: {time: true}}}
operations:
  add: {kind: create, share: 0.01%}
  latest: {kind: read, knows: [at], pick: recent, share: 0.99%}
  get: {kind: read, knows: [at], share: 99%}
load: [{for: 1min, rate: 5000}]
start: "2026-03-31T12:00:00Z"
keys: {key: "{month(at)}"}
prices: {autoscale: 0.01, storage: 0}
`), longRun...).Keys[0]
	// In mid-month the items lie in three months, each of which takes all of its partition's 1,000 RU/s.
	busy := 4 * (1 - 0.75*0.75*0.75)
	billed := busy*1000 + (4-busy)*100
	scenariotest.Within(t, "the bill", *key.Sizing.PresentCost, billed/100*0.01*730, 0.1)
}

func TestARunMeetsTheStoredItemsAsTheyLieOnItsOwnDate(t *testing.T) {
	t.Parallel()
	key := modelled(t, writeScenario(t, `
container: {throughput: 4000, partitions: 4}
items: {size: 1KB, existing: 10000, age: 100d, fields: {at: {time: true}}}
operations:
  latest: {kind: read, knows: [at], pick: {recent: 1h}, share: 1%}
  get: {kind: read, knows: [at], share: 99%}
load: [{for: 1min, rate: 100}]
start: "2026-01-26T00:00:00Z"
keys: {key: "{year(at)}"}
`), "--engine", "demand", "--no-sizing").Keys[0]
	// The year is 25 days old, so the one before has the other 75 days' items.
	scenariotest.Within(t, "last year's share", key.HotValues[0].Share, 0.99*0.75, 0.05)
}

func TestAChancePeakHasOnlyTheTimeThatItsValueStays(t *testing.T) {
	t.Parallel()
	key := modelled(t, writeScenario(t, `
container: {mode: autoscale, throughput: 200000, partitions: 400}
items: {size: 1KB, existing: 10000, fields: {at: {time: true}}}
operations:
  add: {kind: create, ru: 100}
load: [{for: 1min, rate: 2}]
keys: {key: "{minute(at)}"}
prices: {autoscale: 0.01, storage: 0}
`), longRun...).Keys[0]
	// Five seconds have 10 writes. The busiest five of a minute have 15.4, and those of an hour would have 21.3.
	visited, peak, idle := 400*(1-math.Pow(1-1.0/400, 60)), 15.4*100/5, 50.0
	perRU := 0.01 / 100 * 730
	scenariotest.Within(t, "above idle", *key.Sizing.PresentCost-400*idle*perRU, visited*(peak-idle)*perRU, 0.08)
}
