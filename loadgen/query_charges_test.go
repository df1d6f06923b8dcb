package main

import (
	"math"
	"slices"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

const askingRU, smallResultRU, largeResultRU = 2.8, 0.024 + 0.035, 0.024 + 3.5

func chargeIn(t *testing.T, name, operation string, edits ...string) float64 {
	t.Helper()
	return demandOf(t, &modelCase(t, name, figuresOnly, edits...).Keys[0], operation)
}

func TestContainersShareAQuerysResults(t *testing.T) {
	t.Parallel()
	const name = "query-of-two-containers"
	scenariotest.Within(t, "a guess", chargeIn(t, name, "find"), 2*askingRU+100*smallResultRU, 0.01)
	stated := chargeIn(t, name, "find", `10"}`, `10", matches: 400}`)
	scenariotest.Within(t, "a stated count", stated, 2*askingRU+400*smallResultRU, 0.01)
}

func TestThePickedItemIsFoundInOneContainerOnly(t *testing.T) {
	t.Parallel()
	got := chargeIn(t, "query-of-two-containers", "find", "1KB", "100KB", "only: {tenant: [big]}", "types: [note]",
		"(c.tenant = 'big' OR c.status = 'open') AND c.price > 10", "c.order = @order")
	scenariotest.Within(t, "RU a query", got, 2*askingRU+largeResultRU, 0.01)
}

func TestListedValuesShareALimitOnlyOnOnePartition(t *testing.T) {
	t.Parallel()
	got := chargeIn(t, "few-matches-limit", "first", "/id", "/user", "4000,", "100k,",
		"kind: query, where: [user], limit: 1", `sql: "SELECT TOP 3 * FROM c WHERE c.user IN (@one, @other)"`)
	scenariotest.Within(t, "RU a query", got, 1.75*(askingRU+3*largeResultRU), 0.02)
}

func TestAWindowHoldsAMatchByChance(t *testing.T) {
	t.Parallel()
	// Each of a user's 100 items is in the window one time in 50, and on a given partition a quarter of those times.
	got := chargeIn(t, "few-matches-limit", "first", "4000,", "100k, age: 100d,", "1000}", "1000}, at: {time: true}",
		"limit: 1", "since: {at: 2d}, limit: 1")
	holding := 4 * (1 - math.Pow(1-0.02/4, 100))
	scenariotest.Within(t, "RU a query", got, 4*askingRU+holding*largeResultRU, 0.01)
}

func TestJustWrittenMatchesLieInTodaysValue(t *testing.T) {
	t.Parallel()
	scenariotest.Within(t, "RU a query", chargeIn(t, "newest-of-a-tenant", "find"), 4*askingRU+largeResultRU, 0.02)
}

func TestARecentItemIsOftenOneOfManyResults(t *testing.T) {
	t.Parallel()
	const ofBig = 0.75 * 300 / (0.75*300 + 0.25*10)
	got := chargeIn(t, "step-for-each-result", "again", "rate: 1", "rate: 10")
	scenariotest.Within(t, "RU a query", got, askingRU+(300*ofBig+10*(1-ofBig))*smallResultRU, 0.02)
}

func TestResultsKeepTheirSkewsUnderOverrides(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "step-for-each-result", figuresOnly, "400", "40k", "75%}}", "75%}}, user: {distinct: 400}",
		"where: [tenant], share: 50%, then", "where: [user], fields: {tenant: {hot: {big: 1%}}}, then",
		"  again: {kind: query, where: [tenant], share: 50%, pick: {recent: 1d}}\n", "").Keys[0]
	hottest := slices.MaxFunc(key.Partitions, func(a, b result.Partition) int { return int(a.RU - b.RU) })
	if share := hottest.RU / key.RU; share < 0.7 {
		t.Errorf("the hottest partition has %.2f of the RU, though three in four results lie there", share)
	}
}

func TestExpiringItemsFollowTheResultsOfTheirOwnTime(t *testing.T) {
	t.Parallel()
	// The horizon has 1,000 items and 10,000 tenants, so a query finds just its own. One small item is then written for
	// each large one, and not the 1,000 of today.
	growth := modelCase(t, "step-for-each-result", figuresOnly, "existing: 400", "existing: 100k",
		"{distinct: 10, hot: {big: 75%}}", "{distinct: 100, grows: 100x}",
		"{kind: query, where: [tenant], share: 50%, pick: {recent: 1d}}", "{kind: create, size: 1000KB, share: 50%}",
		"keys:", "growth: {horizon: 1000d, per_day: 100, ttl: 10d}\nkeys:").Keys[0].Growth
	scenariotest.Within(t, "GB", growth.TotalGB, 1000*(1000+1.0)/2/kbPerGB, 0.05)
}

func TestAnEqualityFindsItsOneItemUnderASmallTop(t *testing.T) {
	t.Parallel()
	got := chargeIn(t, "few-matches-limit", "first", "/id", "/user", "1000}", "1000}, status: {values: [open, held]}",
		"kind: query, where: [user], limit: 1",
		`sql: "SELECT TOP 1 * FROM c WHERE c.user = @user AND c.status = 'held' AND c.email = @email"`)
	scenariotest.Within(t, "RU a query", got, askingRU+largeResultRU, 0.01)
}
