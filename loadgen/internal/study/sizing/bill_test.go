package sizing_test

import (
	"fmt"
	"testing"

	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/studytest"
)

// billedRU is the RU/s that autoscale bills in a mean hour, for a scenario with next to no data.
func billedRU(t *testing.T, text string) float64 {
	t.Helper()
	const aMonth = 0.012 / 100 * 730
	return *studytest.Keys(t, study.Demand, text)[0].Sizing.PresentCost / aMonth
}

// A call that comes once a day is in 1 - e^(-1/24) of the hours, and lifts those from a tenth to the maximum.
func TestARareLargeCallLiftsOnlyItsOwnHour(t *testing.T) {
	got := billedRU(t, `
container: {mode: autoscale, throughput: 10000, partitions: 1}
items: {existing: 9000, fields: {user: {distinct: 90}}}
operations:
  get: {kind: read, knows: [id, user], share: 100%}
  clear: {kind: query, where: [user], then: [{do: remove, times: results}], limits: none}
  remove: {kind: delete, knows: [id, user], ru: 1250}
load: [{for: 24h, rate: 1, plus: {clear: 0.0000116}}]
keys: {key: /user}
`)
	scenariotest.Within(t, "the RU/s billed", got, 1000+0.0409*9000, 0.01)
}

// A partition gets Poisson(0.625) writes in 5 s, each of which is 250 RU/s. The largest of its own 720 such counts is
// 4.26 on average, and that of all 2,880 is 4.89.
func TestHottestScalingBillsTheHighestPeakOfAnyPartition(t *testing.T) {
	for scaling, writes := range map[string]float64{"per-partition": 4.26, "hottest": 4.89} {
		got := billedRU(t, fmt.Sprintf(`
container: {mode: autoscale, throughput: 8000, partitions: 4, scaling: %s}
items: {existing: 1000, fields: {user: {distinct: 100}}}
operations: {add: {kind: create, ru: 1250}}
load: [{for: 5min, rate: 0.5}]
keys: {key: /id}
`, scaling))
		scenariotest.Within(t, scaling, got, writes*250*4, 0.02)
	}
}

// Every query asks two days. Half the time they share one of two partitions, and the other idles at a tenth.
func TestAMovingKeyIsBilledWhereItLandsOverTime(t *testing.T) {
	got := billedRU(t, `
container: {mode: autoscale, throughput: 2000, partitions: 2}
items: {existing: 1000, age: 10d, fields: {at: {time: true}}}
operations: {lately: {kind: query, since: {at: 1d}, ru_per_partition: 30}}
load: [{for: 5min, rate: 100}]
keys: {key: "{day(at)}"}
`)
	scenariotest.Within(t, "the RU/s billed", got, (1100+2000)/2, 0.07)
}

// The window holds one item, and 864 in the day. Each takes 1,500 RU/s, which is too much for its partition.
func TestFewRecentItemsPassThroughEveryPartition(t *testing.T) {
	key := studytest.Keys(t, study.Demand, `
container: {throughput: 4000, partitions: 4}
items: {existing: 1000, fields: {author: {distinct: 100}}}
operations:
  read: {kind: read, knows: [id], pick: {recent: 100s}, share: 100%}
  publish: {kind: create}
load: [{for: 24h, rate: 1500, plus: {publish: 0.01}}]
keys: {id: /id}
`)[0]
	if key.Pass {
		t.Error("the key passes, though one item asks 1,500 RU/s of a partition that has 1,000")
	}
	for i, partition := range key.Partitions {
		scenariotest.Within(t, fmt.Sprint("the RU/s served by partition ", i), partition.RU/86400, 1000/4, 0.05)
	}
}

// Each 5 s of the ramp get a Poisson count of writes, with means from 5 to 15. The largest in an hour is 25.2 on
// average, and each is 200 RU/s.
func TestARampMayPeakBelowItsTop(t *testing.T) {
	t.Parallel()
	got := billedRU(t, `
container: {mode: autoscale, throughput: 10000, partitions: 1}
items: {existing: 1000, fields: {user: {distinct: 100}}}
operations: {add: {kind: create, ru: 1000}}
load: [{for: 5min, rate: 1, to: 3}]
keys: {key: /id}
`)
	scenariotest.Within(t, "the RU/s billed", got, 25.2*200, 0.03)
}
