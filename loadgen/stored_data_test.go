package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// The published charges that these tests work with, for items of 1 KB with 15 indexed values.
const createRU, queryRU, resultRU = 4.95 + 6, 2.8, 0.024 + 0.035

const fullKB = 20 * 1024 * 1024

var longRun = []string{"--engine", "demand"}

func demandOf(t *testing.T, key *result.Key, operation string) float64 {
	t.Helper()
	for _, op := range key.ByOperation {
		if op.Name == operation {
			return op.DemandRU / float64(op.Operations)
		}
	}
	t.Fatalf("%s has no operation %s", key.Name, operation)
	return 0
}

func expectFirst(t *testing.T, res *result.Result, name string) {
	t.Helper()
	if best := res.Verdict.Best; best == nil || *best != name {
		t.Errorf("the ranking is %v, and %s should lead it", res.Verdict.Ranking, name)
	}
}

// expectNeed allows a need the margins that come on top of the mean demand.
func expectNeed(t *testing.T, what string, need *float64, demand, margin float64) {
	t.Helper()
	if need == nil {
		t.Fatalf("%s: no throughput is enough for %g RU/s", what, demand)
	}
	if *need < demand || *need > demand*(1+margin) {
		t.Errorf("%s needs %g RU/s for a demand of %g", what, *need, demand)
	}
}

func TestAQueryLooksBackOverItsPicksWindow(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "recent-window", longRun).Key("device")
	// Past 4,096 results a query takes a second page.
	sync := queryRU + 3500*resultRU + 2.67*(7000.0-4096)/7000
	scenariotest.Within(t, "a sync's RU", demandOf(t, key, "sync"), sync, 0.01)
	expectNeed(t, "device", key.Sizing.RUNeeded, 100*(createRU+sync), 0.2)
}

func TestAQuerysWorkLiesWhereItsMatchesLie(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{"auto", "demand", "exact"} {
		res := modelCase(t, "query-spread", []string{"--engine", engine})
		expectPassing(t, res, "id")
		obstacle := res.Key("tenant").Sizing.Obstacle
		if obstacle == nil || obstacle.Kind != result.ObstacleValue || obstacle.Value[0] != `"big"` {
			t.Fatalf("%s: the obstacle is %+v", engine, obstacle)
		}
		scenariotest.Within(t, engine+": big's RU/s", obstacle.RUPerSecond, 200*(queryRU+1200*resultRU), 0.005)
	}
}

func TestANarrowerFilterFindsNoMore(t *testing.T) {
	t.Parallel()
	res := modelCase(t, "filter-adds-results", longRun)
	expectFirst(t, res, "tenant")
	near(t, "the narrower query's RU", demandOf(t, res.Key("tenant"), "narrower"), queryRU+resultRU, 0.001)
}

func TestAValueFillsByWhatItsOwnCohortsAdd(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file      string
		edits     []string
		dailyKB   float64
		tolerance float64
	}{
		"deletes of another type": {"growth-deletes", nil, 0.2 * 4 * 86400, 0.001},
		"steps":                   {"step-growth", nil, 0.7 * 10 * 0.2 * 86400, 0.001},
		"a stated rate":           {"growth-deletes", []string{"horizon", "per_day: 1M, horizon"}, 0.2 * 1e6, 0.001},
		"deletes of its own type": {
			"growth-deletes", []string{"order, share: 4%", "order, share: 28%",
				"lock, share: 48%,", "order, share: 24%,",
				"lock, share: 48%}", "lock, share: 48%, fields: {tenant: {hot: {big: 0%}}}}"},
			0.2 * 4 * 86400, 0.01,
		},
		"deletes that spare it": {
			"growth-deletes", []string{"order, share: 4%", "order, share: 28%",
				"lock, share: 48%,", "order, share: 24%, fields: {tenant: {hot: {big: 0%}}},",
				"lock, share: 48%}", "lock, share: 48%, fields: {tenant: {hot: {big: 0%}}}}"},
			0.2 * 28 * 86400, 0.01,
		},
		"a spike in each day": {
			"step-growth", []string{"24h, rate: 0.2}", "23h, rate: 0.01}, " +
				"{for: 1h, rate: 10, spike: true, fields: {tenant: {values: [big]}}}"},
			10 * (0.3*0.01*23*3600 + 10*3600), 0.001,
		},
		"a design's own steps": {
			"step-growth", []string{"keys: {tenant: /tenant}",
				"designs: {tenant: {containers: {main: {key: /tenant}}, " +
					"operations: {order: {then: [{do: audit, times: 19}]}}}}"},
			0.7 * 20 * 0.2 * 86400, 0.001,
		},
	} {
		key := modelCase(t, c.file, longRun, c.edits...).Key("tenant")
		scenariotest.Within(t, name, reason(t, key, result.ReasonStorage).Value, fullKB/c.dailyKB, c.tolerance)
	}
}

func TestAStepRepeatsForTheResultsOfItsDay(t *testing.T) {
	t.Parallel()
	demand := func(comments float64) float64 { return 20 * (createRU + queryRU + comments*(resultRU+1)) }
	const atHorizon = 5 + 0.9*1095
	for name, c := range map[string]struct {
		edits    []string
		comments float64
	}{
		"as written":       {nil, atHorizon},
		"past a thousand":  {[]string{"per_day: 9000", "per_day: 18000"}, 2*atHorizon - 5},
		"as posts grow":    {[]string{"distinct: 10000", "distinct: 10000, grows: 3x"}, atHorizon / 3},
		"with a limit":     {[]string{"where: [post]", "where: [post], limit: 200"}, 200},
		"with an end date": {[]string{"horizon", "ttl: 200d, horizon"}, 0.9 * 200},
	} {
		// Each query's reads come at once, which takes a margin.
		key := modelCase(t, "results-grow", longRun, c.edits...).Key("post")
		expectNeed(t, name, key.Growth.Horizon.RUNeeded, demand(c.comments), 0.6)
	}
}

func TestAWindowIsJudgedAtItsWorstAlignment(t *testing.T) {
	t.Parallel()
	const visit = queryRU + 10*resultRU
	for _, length := range []string{"31d", "10s"} {
		res := modelCase(t, "frozen-clock", longRun, "31d", length)
		expectFirst(t, res, "device")
		expectNeed(t, length, res.Key("month").Sizing.RUNeeded, 250*createRU+4750*2*visit, 0.03)
		if length == "31d" {
			// The run ends before 30 April, so it has the first 14 days of one month.
			scenariotest.Within(t, "a query's RU", demandOf(t, res.Key("month"), "last"), visit*(1+14.0/31), 0.04)
		}
	}
}

func TestAutoscaleFollowsAMovingKeyThroughTheHour(t *testing.T) {
	t.Parallel()
	const perRUMonth = 0.012 / 100 * 730
	for period, billed := range map[string]float64{"minute": 10 * 3100, "day": 3100 + 9*310} {
		key := modelCase(t, "autoscale-moving", longRun, "{minute(", "{"+period+"(").Keys[0]
		scenariotest.Within(t, period, key.Sizing.Cost.Autoscale, billed*perRUMonth, 0.02)
	}
}

func TestACopyPaysForTheItemThatItIsGiven(t *testing.T) {
	t.Parallel()
	const upload, feed = 48.19 + 6, 9.95
	key := modelCase(t, "copy-size", longRun).Key("copied")
	near(t, "an upload's RU", demandOf(t, key, "upload"), upload+feed+upload, 0.01)

	const patch, update = 2*4.95 + 0.8 + 0.4, 2*4.95 + 0.8
	for changes, copied := range map[string]float64{"user": 2 * createRU, "note": update} {
		key := modelCase(t, "copy-size", longRun, "create, size: 100KB", "patch, knows: [id], changes: ["+changes+"]",
			"user: {distinct", "note: {distinct: 9}, user: {distinct").Key("copied")
		near(t, "a change of "+changes, demandOf(t, key, "upload"), patch+1+copied, 0.01)
	}
}

func TestLaterReadsPickTheItemsThatHaveArrived(t *testing.T) {
	t.Parallel()
	key := modelled(t, writeScenario(t, `
items: {existing: 1000, fields: {user: {distinct: 100000}}}
operations:
  upload: {kind: create, size: 100KB, share: 1%}
  open: {kind: read, knows: [id], share: 99%}
load: [{for: 60s, rate: 500}]
keys: {id: /id}
growth: {per_day: 1000, horizon: 99d}`), longRun...).Key("id")
	expectNeed(t, "today", key.Sizing.RUNeeded, 5*54.19+495, 0.2)
	expectNeed(t, "the horizon", key.Growth.Horizon.RUNeeded, 5*54.19+495*(0.99*9.95+0.01), 0.04)
}

// ordersTrace has orders of five lines, each fetched once. One tenant has every other order.
func ordersTrace(t *testing.T, orders int, where string) *result.Result {
	t.Helper()
	var rows strings.Builder
	rows.WriteString("at,op,orderId,tenant\n")
	start := time.Date(2026, time.March, 30, 12, 0, 0, 0, time.UTC)
	for row := range 6 * orders {
		order, op := row/6, "add"
		if row%6 == 5 {
			op = "get"
		}
		at := start.Add(time.Duration(row) * time.Second / 60).Format("2006-01-02T15:04:05.000Z")
		fmt.Fprintf(&rows, "%s,%s,o%d,t%d\n", at, op, order, order%2*(1+order%9))
	}
	return modelled(t, writeScenario(t, fmt.Sprintf(`
trace: {file: '%s', time: at, operation: op}
items: {existing: 100M}
operations:
  add: {kind: create}
  get: {kind: query, %s}
keys: {order: /orderId, id: /id}`, writeFile(t, "orders.csv", rows.String()), where)))
}

func TestAValueThatComesAndGoesKeepsItsSize(t *testing.T) {
	t.Parallel()
	// The longer trace has more rows than are sampled.
	for _, orders := range []int{300, 20_000} {
		res := ordersTrace(t, orders, "where: [orderId]")
		near(t, "fetching five lines", demandOf(t, res.Key("order"), "get"), queryRU+5*resultRU, 0.02)
		expectFirst(t, res, "order")
	}
	// A tenant lasts. The large one has half of the items, and each of nine others an eighteenth.
	counted := ordersTrace(t, 360, "where: [tenant], aggregate: true, ru_per_1000_matches: 0.001").Key("id")
	matches := 100e6 * (0.5*0.5 + 0.5/18)
	scenariotest.Within(t, "counting a tenant's items", demandOf(t, counted, "get"), 2*queryRU+matches/1e6, 0.01)
}
