package main

import (
	"testing"

	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func TestARecentReadMeetsAllThatAnUpsertInserts(t *testing.T) {
	t.Parallel()
	const scenario = `
items: {existing: 1M, size: 100KB, fields: {user: {distinct: 1000}}}
operations:
  add: {kind: create, size: 1KB, share: 10%}
  put: {kind: upsert, new: 25%, share: 40%}
  get: {kind: read, knows: [id, user], pick: {recent: 1h}, share: 50%}
load: [{for: 1h, rate: 100}]
keys: {key: /user}
`
	key := modelled(t, writeScenario(t, scenario), longRun...).Keys[0]
	// Half of the new items have 1 KB, which takes 1 RU to read, and half 100 KB, which takes 10.
	scenariotest.Within(t, "a read", demandOf(t, &key, "get"), 5.5, 0.03)
}

func TestServerlessIsBilledForAllTheItemsThatPassThroughAWindow(t *testing.T) {
	t.Parallel()
	const scenario = `
container: {mode: serverless}
items: {existing: 1000, size: 1KB, fields: {user: {distinct: 1000}}}
operations:
  small: {kind: create, ru: 10, share: 0.8%}
  large: {kind: create, ru: 10, size: 1000KB, share: 0.2%}
  get: {kind: read, knows: [id, user], pick: {recent: 200s}, share: 99%}
load: [{for: 1h, rate: 10}]
keys: {key: /user}
prices: {serverless: 1, storage: 0}
`
	key := modelled(t, writeScenario(t, scenario), longRun...).Keys[0]
	// The window holds 20 items, of which an unlucky draw has seven large ones, and the mean four.
	ru := 0.1*10 + 9.9*(0.8*1+0.2*145.9)
	scenariotest.Within(t, "the bill", *key.Sizing.PresentCost, ru*3600*730/1e6, 0.15)
}
