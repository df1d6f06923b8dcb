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
