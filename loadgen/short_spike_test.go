package main

import "testing"

func TestAShortSpikeFailsOnlyWholeRequests(t *testing.T) {
	t.Parallel()
	need := func(last string) float64 {
		text := `
container: {throughput: 5000, partitions: 1}
items: {size: 512KB, fields: {order: {unique: true}}}
operations:
  add: {kind: create, ru: 600, share: 0.5}
  get: {kind: read, knows: [order], ru: 50, share: 0.5}
load:
  - {for: 1min, rate: 1}
  - ` + last + `
keys: {key: /order}
client: {retries: 0}
`
		return *modelled(t, writeScenario(t, text), "--engine", "demand").Keys[0].Sizing.RUNeeded
	}
	// One failure breaks the limit, and 19 spikes of 20 have none at about the odds that a lasting load may have.
	near(t, "the spike's need over a lasting load's",
		need("{for: 10s, rate: 6, spike: true}")/need("{for: 10s, rate: 6}"), 1, 0.07)
}
