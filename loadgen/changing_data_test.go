package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

const kbPerGB = 1024 * 1024

// unsized runs a case for its data alone.
func unsized(t *testing.T, name string, edits ...string) *result.Result {
	t.Helper()
	edits = append(edits, "load:", "container: {throughput: auto}\nload:")
	return modelCase(t, name, []string{"--engine", "demand", "--no-sizing"}, edits...)
}

func TestAValueFillsAsUpdatesAndParentsLeaveIt(t *testing.T) {
	t.Parallel()
	for name, days := range map[string]float64{
		"hot-parent":        (fullKB - 0.2*999_000) / (0.2 * 10 * 86400),
		"audit-of-arrivals": 0.5 + fullKB/(0.5*10*86400),
		"first-parents":     100 * math.Expm1(fullKB/(200*86400.0)),
		"replace-grows":     (fullKB - 100_000) / (0.1 * 50 * 86400),
		"fills-in-a-day":    fullKB / (500 * 86400.0),
	} {
		key := unsized(t, name).Keys[0]
		scenariotest.Within(t, name, reason(t, &key, result.ReasonStorage).Value, days, 0.05)
	}
	if key := unsized(t, "fills-in-a-day", "rate: 500", "rate: 200").Keys[0]; !key.Pass {
		t.Errorf("a day of 16 GB fails with %+v", key.Reasons)
	}
}

func TestTheDataSettlesWhereItsRatesBalance(t *testing.T) {
	t.Parallel()
	for name, gb := range map[string]float64{
		// As many expire as are created where e^(-90 × TTL / items) is a tenth.
		"renewed-ttl": 4 * 90 * 7 * 86400 / math.Ln10 / kbPerGB,
		// A checkout picks a fuller cart more often, so the ten items that it finds are π/2 times the mean.
		"cleared-carts": 10 / (math.Pi / 2) * 100_000 / kbPerGB,
		"queue":         1e6 / kbPerGB,
	} {
		scenariotest.Within(t, name, unsized(t, name).Keys[0].Growth.TotalGB, gb, 0.02)
	}
	curve := unsized(t, "busiest-hours").Keys[0].Growth.Curve
	scenariotest.Within(t, "six busy hours", curve[len(curve)-1].GB, 0.8*4*500*5.5*3600/kbPerGB, 0.01)
}

func TestACopyOfASummaryIsNoLarger(t *testing.T) {
	t.Parallel()
	copies := modelCase(t, "copy-of-summary", []string{"--engine", "demand", "--keys", "c"}).Keys[0].Containers
	scenariotest.Within(t, "the second copy's GB", copies[2].Growth.TotalGB, copies[1].Growth.TotalGB, 1e-6)
	// A tenth of the writes are orders, and the logs stay a week.
	items := 100_000 + 86400*365 + 9*86400*7.0
	scenariotest.Within(t, "the first copy's GB", copies[1].Growth.TotalGB, items*500/1024/kbPerGB, 0.01)
}

func TestChildrenDivideAmongAllTheParentsThatThereHaveBeen(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "expired-parents", longRun).Keys[0]
	// The partitions that the data takes are sized alike, and Azure allows no less than 1 RU/s a GB.
	demand := 100*(createRU+1) + createRU + 99*(queryRU+100*resultRU)
	expectNeed(t, "the horizon", key.Growth.Horizon.RUNeeded, demand, 2)
}

func TestALaterDaysChargesComeOnlyWithIt(t *testing.T) {
	t.Parallel()
	// The exact engine has 2.2% of 429s with the last day's data, on 76,100 RU/s and 8 partitions.
	res := modelCase(t, "slow-rename", longRun)
	expectPassing(t, res, "u")
	// After a month a rename is 270 patches of 11.1 RU, and comes every ten seconds.
	const rename = 270 * 11.1
	if need := res.Keys[0].Life.Months[1].RUNeeded; need < rename/10+9.9*createRU || need > rename {
		t.Errorf("the second month needs %g RU/s", need)
	}
}

func TestAValuesBurstsCountAmongItsPartitionsOtherRequests(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "burst-among-reads", longRun).Keys[0]
	// A rename of 27,750 RU holds 4,000 RU/s up for five seconds, in which 5,000 reads are refused about three times
	// each, of 200,000. At 10,000 RU/s it is under a second.
	if need := key.Sizing.Throughput(); !key.Pass || need < 4000 || need > 10_000 || key.Life.Cost == 0 {
		t.Errorf("it needs %g RU/s, for $%g", need, key.Life.Cost)
	}
}

func TestAHierarchysPathsLieTogether(t *testing.T) {
	t.Parallel()
	res := modelCase(t, "dated-hierarchy", longRun)
	expectPassing(t, res, "dev", "nested")
	near(t, "a query's RU", demandOf(t, res.Key("nested"), "hist"), queryRU+1000*14.0/365*resultRU, 0.01)
}

func TestAQueryAsksForAValueThatSomeItemHas(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "missing-parameter", longRun).Key("customer")
	near(t, "a query's RU", demandOf(t, key, "byCoupon"), queryRU+10*resultRU, 0.01)
}

func TestATimeInAKeyIsManyValues(t *testing.T) {
	t.Parallel()
	res := modelCase(t, "time-in-key", longRun)
	expectPassing(t, res, "ht", "hid", "tat")
	expectNeed(t, "a key for each millisecond", res.Key("tat").Sizing.RUNeeded, 12_000, 0.05)
}

func TestFewRecentItemsShareAllThePicks(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "few-recent", longRun).Key("id")
	reason(t, key, result.ReasonOverBudget)
	scenariotest.Within(t, "the max load", *key.Sizing.MaxLoad, 10_000/3000.0, 0.02)
}

func TestAScanLoadsTheWholePeriod(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "dated-scan", noSizing).Key("month")
	const discardRU = 0.011 + 0.0085
	scenariotest.Within(t, "a query's RU", demandOf(t, key, "q"), queryRU+1000*resultRU+28_500*discardRU, 0.01)
}

func TestANewContainerNeedsNoMoreThanOneThatPasses(t *testing.T) {
	t.Parallel()
	sizing := modelCase(t, "rare-report", longRun).Keys[0].Sizing
	if *sizing.NewContainer.RUNeeded > *sizing.RUNeeded {
		t.Errorf("a new container needs %g RU/s, and this one %g", *sizing.NewContainer.RUNeeded, *sizing.RUNeeded)
	}
}

func TestATenantsOfficeHoursAreNoPassingValue(t *testing.T) {
	t.Parallel()
	// Thirty tenants work in three shifts, and the first of each shift has half of its rows.
	rows := new(strings.Builder)
	rows.WriteString("at,tenant,size\n")
	for row := range 9000 {
		fmt.Fprintf(rows, "%d,t%d-%d,%d\n", 1774872000+9*row, row/3000, row%2*(1+row%9), 1024)
	}
	key := modelled(t, writeScenario(t, fmt.Sprintf(`
trace: {file: '%s', time: at, size: size}
items: {existing: 150M}
growth: {per_day: 1}
operations: {add: {kind: create}}
keys: {tenant: /tenant}`, writeFile(t, "shifts.csv", rows.String())))).Keys[0]
	reason(t, &key, result.ReasonStorage)
	scenariotest.Within(t, "the largest value's GB", key.Growth.Curve[0].GB, 150e6/6/kbPerGB, 0.001)
}
