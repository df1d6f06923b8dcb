package design_test

import (
	"slices"
	"testing"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// chargesOfMatches returns what a scenario's first operation, a fan-out, pays at each of so many partitions beyond
// the charge for asking.
func chargesOfMatches(t *testing.T, partitions int, text string) []float64 {
	t.Helper()
	const samples, askingRU = 200, 2.8
	c := scenariotest.Container(t, text)
	router, charges := c.NewRouter(), make([]float64, partitions)
	c.Stored().Examples(0, &c.Scenario.Operations[0], samples, func(op *traffic.Op) {
		access := router.Route(op)
		access.Place(cosmos.EvenRanges(partitions))
		if access.Route != result.RouteAll {
			t.Fatalf("its route is %s", access.Route)
		}
		for _, visit := range access.Calls[0].Visits {
			charges[visit.Partition] += (visit.Charge() - askingRU) / samples
		}
	})
	return charges
}

func partitionOf(value string, partitions int) int {
	return cosmos.EvenRanges(partitions).Find(cosmos.PositionOf(cosmos.Text(value)))
}

// All 400 lie with the order's tenant, so one partition returns the 10 that are wanted, and not each of the four.
func TestStatedMatchesOfAUniqueValueLieWithItsItem(t *testing.T) {
	charges := chargesOfMatches(t, 4, `
items: {existing: 100k, size: 1KB, fields: {tenant: {distinct: 1000}, order: {unique: true}}}
operations: {lines: {kind: query, where: [order], matches: 400, limit: 10}}
load: [{for: 10s, rate: 100}]
keys: {key: /tenant}`)
	scenariotest.Within(t, "the results' RU", list.Total(charges), 10*cosmos.ResultRU(cosmos.KB), 0.01)
}

// Six tenants cannot fill more than six partitions, however seldom a sample meets the small ones.
func TestAPartitionWithoutAValueReturnsNothing(t *testing.T) {
	charges := chargesOfMatches(t, 32, `
items:
  existing: 100k
  size: 1KB
  fields:
    tenant: {values: {a: 85%, b: 3%, c: 3%, d: 3%, e: 3%, f: 3%}}
    user: {distinct: 250}
    status: {values: [open, held]}
operations: {top: {sql: "SELECT TOP 2 * FROM c WHERE c.user = @user OR c.status = 'held'"}}
load: [{for: 10s, rate: 100}]
keys: {key: "{tenant}"}`)
	for _, tenant := range []string{"a", "b", "c", "d", "e", "f"} {
		charges[partitionOf(tenant, 32)] = 0
	}
	if most := slices.Max(charges); most > 1e-9 {
		t.Errorf("a partition without a tenant is charged %g RU for results", most)
	}
}

// The last minute's 600 items are all open, though nine in ten of those that exist are done.
func TestWhatTheLoadHasJustWrittenLiesAsItsOverridesSay(t *testing.T) {
	charges := chargesOfMatches(t, 32, `
items: {existing: 100k, size: 1KB, fields: {status: {values: {open: 10%, done: 90%}}, at: {time: true}}}
operations:
  lately: {kind: query, since: {at: 1min}, share: 50%}
  add: {kind: create, fields: {status: {values: [open]}}, share: 50%}
load: [{for: 10s, rate: 20}]
keys: {key: /status}`)
	scenariotest.Within(t, "open's share", charges[partitionOf("open", 32)], list.Total(charges), 0.01)
}
