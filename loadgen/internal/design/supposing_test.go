package design_test

import (
	"testing"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// One create a second, and the design's step for each, add 2 * 86,400 items a day.
func TestALoadsOwnRateCountsADesignsStepsOnce(t *testing.T) {
	d := scenariotest.Container(t, `
container: {throughput: 4000}
items: {existing: 1000, fields: {tenant: {distinct: 10}}}
operations: {add: {kind: create, share: 100%}, audit: {kind: create}}
load: [{for: 24h, rate: 1}]
designs: {audited: {containers: {main: {key: /tenant}}, operations: {add: {then: [audit]}}}}`)
	supposed := d.Supposing(&scenario.Growth{Basis: scenario.FromLoad, Load: 1, HorizonDays: 10, Traffic: 1})
	scenariotest.Within(t, "the items after a day", supposed.Stored().On(1).Items, 1000+2*86400, 0.001)
}
