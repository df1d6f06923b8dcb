package sizing_test

import (
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

const (
	busyHour = `
container: {throughput: 10000, mode: autoscale}
items: {fields: {k: {distinct: 100000}}}
operations: {w: {kind: create, ru: 100}}
load:
  - {name: quiet, for: 23h, rate: 0.2}
  - {name: busy, for: 1h, rate: 70}
keys: {k: /k}
`
	hotTenant = `
container: {throughput: 100000, mode: autoscale, partitions: 10}
items: {fields: {tenantId: {distinct: 100000, hot: {contoso: 50%}}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 60s, rate: 1600}]
keys: {tenant: /tenantId}
`
	busyMinutes = `
container: {mode: serverless}
items: {fields: {userId: {distinct: 100000}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 54m, rate: 0}, {for: 6m, rate: 200}]
keys: {user: /userId}
`
	oversized = `
container: {throughput: 100000, mode: autoscale}
items: {fields: {userId: {distinct: 100000}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 30s, rate: 100}]
keys: {user: /userId}
`
)

func TestTheBillGoesByTheHourAndThePartition(t *testing.T) {
	t.Parallel()
	near := func(what string, got, want, margin float64) {
		t.Helper()
		scenariotest.Within(t, what, got, want, margin/want)
	}
	const autoscale = 0.012 / 100 * 730 // a month of 1 RU/s
	day := evaluate(t, busyHour)[0].Sizing
	near("a day at its need", day.Cost.Autoscale, (23*800+8000)/24.0*autoscale, 1)
	near("a day as it is set", *day.PresentCost, (23*1000+8150)/24.0*autoscale, 1)

	near("one hot partition of ten", evaluate(t, hotTenant)[0].Sizing.Cost.Autoscale, (8900+9*925)*autoscale, 25)
	old := evaluate(t, strings.Replace(hotTenant, "partitions: 10", "partitions: 10, scaling: hottest", 1))[0].Sizing
	near("all like the hottest", old.Cost.Autoscale, *old.RUNeeded*autoscale, 1)

	const serverless = 0.25 / 1e6 * 3600 * 730
	near("six busy minutes an hour", *evaluate(t, busyMinutes)[0].Sizing.Cost.Serverless, 200*serverless, 0.5)
	expiring := evaluate(t, busyMinutes+"growth: {per_day: 1, ttl: 1d}")[0].Sizing
	near("with a delete for each", *expiring.Cost.Serverless, 20*(10+cosmos.CreateRU(cosmos.KB, 15))*serverless, 0.5)
}

func TestAContainerKeepsATenthOfItsHighestThroughput(t *testing.T) {
	t.Parallel()
	sizing := evaluate(t, oversized)[0].Sizing
	if *sizing.RUNeeded != 10000 || sizing.HighestEver != 100000 || *sizing.NewContainer.RUNeeded != 2000 {
		t.Errorf("it needs %+v, and a new one %+v", sizing.Need, sizing.NewContainer)
	}
}

func TestALifeCostsTheSumOfItsMonths(t *testing.T) {
	t.Parallel()
	// A light load stays at 400 RU/s for 24 months, while 1 GB grows evenly to 21.
	life := evaluate(t, `
items: {existing: 1048576, size: 1KB, fields: {user: {distinct: 100000}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 1min, rate: 1}]
keys: {user: /user}
growth: {per_day: 28728, horizon: 730d}
`)[0].Life
	const storage = 24 * (1 + 21) / 2 * 0.25
	scenariotest.Within(t, "the storage", life.StorageCost, storage, 0.001)
	scenariotest.Within(t, "the life", life.Cost, storage+24*400*0.008/100*730, 0.001)
}
