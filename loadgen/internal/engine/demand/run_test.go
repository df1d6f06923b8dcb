package demand_test

import (
	"testing"

	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/studytest"
)

// The window holds two items, and big has a tenth of those that pass through it in the hour.
func TestAContainerCountsTheFewRecentItemsThatComeToItInTurn(t *testing.T) {
	t.Parallel()
	large := studytest.Keys(t, study.Demand, `
container: {throughput: 1000}
items: {existing: 1000, fields: {tenant: {distinct: 100, hot: {big: 10%}}}}
operations:
  read: {kind: read, knows: [id, tenant], pick: recent, share: 100%}
  add: {kind: create, ru: 5}
load: [{for: 1h, rate: 100, plus: {add: 0.2}}]
designs:
  apart: {containers: {large: {key: /id, only: {tenant: [big]}}, rest: {key: /tenant}}}
`)[0].Containers[0]
	scenariotest.Within(t, "the RU asked of big's container", large.DemandRU, 0.1*3600*(100+0.2*5), 0.02)
}

// The copy's one partition is asked for 500 RU/s or more, and has 400.
func TestACopierIsServedInTheEnd(t *testing.T) {
	t.Parallel()
	copied := studytest.Keys(t, study.Demand, `
container: {throughput: 10000}
items: {existing: 1000, fields: {tenant: {distinct: 100}}}
operations: {add: {kind: create}}
load: [{for: 1min, rate: 100}]
designs:
  both: {containers: {main: {key: /id}, copy: {key: /tenant, copy_of: main, throughput: 400}}}
`)[0].Containers[1]
	scenariotest.Within(t, "the RU that the copy serves", copied.Partitions[0].RU, copied.DemandRU, 0.001)
}

// 30 GB exist, of which done has 21. So seven in ten new items are refused.
func TestAWriteToAFullValueIsNotCopied(t *testing.T) {
	t.Parallel()
	const writeRU = 4.95
	copied := studytest.Keys(t, study.Demand, `
container: {throughput: 10000}
items: {existing: 31.5M, size: 1KB, indexed: 0, fields: {status: {values: {open: 30%, done: 70%}}}}
operations: {add: {kind: create}}
load: [{for: 1min, rate: 100}]
designs:
  both: {containers: {main: {key: /status}, copy: {key: /id, copy_of: main}}}
`)[0].Containers[1]
	scenariotest.Within(t, "the RU asked of the copy", copied.DemandRU, 0.3*6000*writeRU, 0.02)
}
