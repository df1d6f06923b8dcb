package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// modelTrace runs a scenario whose trace is ROWS: a header, and so many rows.
func modelTrace(t *testing.T, text, header string, rows int, row func(i int) string, flags ...string) *result.Result {
	t.Helper()
	lines := []string{header}
	for i := range rows {
		lines = append(lines, row(i))
	}
	path := writeFile(t, "rows.csv", strings.Join(lines, "\n"))
	return modelled(t, writeScenario(t, edited(t, text, "ROWS", "'"+path+"'")), flags...)
}

const sizedTrace = `
container: {throughput: 40000, partitions: 4}
items: {existing: 0}
trace: {file: ROWS, rate: 10, operation: op, size: bytes}
operations:
  add: {kind: create}
  get: {kind: read, knows: [id, tenant]}
  list: {kind: query, where: [tenant]}
growth: {per_day: 100000, horizon: 60d}
keys: {tenant: /tenant}
`

const sizedHeader = "op,tenant,user,bytes"

// sizedRow gives big a tenth of the items, of 100 KB where the others have 1 KB. Only inserts state a size.
func sizedRow(i int) string {
	switch i % 12 {
	case 10:
		return "get,big,ann,"
	case 11:
		return "list,big,ann,"
	case 0:
		return "add,big,ann,102400"
	default:
		return fmt.Sprintf("add,t%d,ann,1024", i%12)
	}
}

func TestATracesValueFillsByTheSizeOfItsOwnRows(t *testing.T) {
	t.Parallel()
	const dailyKB = 100_000 * 0.1 * 100
	for name, c := range map[string]struct {
		edits []string
		days  float64
	}{
		"a plain key":       {nil, fullKB / dailyKB},
		"buckets":           {[]string{"/tenant", `"{user}_{hash(tenant, 1000)}"`}, fullKB / dailyKB},
		"items that exist":  {[]string{"existing: 0", "existing: 1M"}, (fullKB - 1e6*0.1*100) / dailyKB},
		"a stated mean too": {[]string{"existing: 0", "existing: 1M, size: 1.09KB"}, (fullKB - 1e6*0.1*10) / dailyKB},
	} {
		key := modelTrace(t, edited(t, sizedTrace, c.edits...), sizedHeader, 1200, sizedRow, noSizing...).Key("tenant")
		reason(t, key, result.ReasonStorage)
		scenariotest.Within(t, name+": the days to 20 GB", *key.Growth.DaysToLimit, c.days, 0.002)
	}
}

func TestARowWithoutASizeMeetsItemsLikeItself(t *testing.T) {
	t.Parallel()
	text := edited(t, sizedTrace, "existing: 0", "existing: 200")
	mixed := modelTrace(t, text, sizedHeader, 1200, sizedRow, noSizing...).Key("tenant")
	allLarge := modelTrace(t, text, sizedHeader, 1200, func(i int) string {
		if row, small := strings.CutSuffix(sizedRow(i), ",1024"); small {
			return row + ",102400"
		}
		return sizedRow(i)
	}, noSizing...).Key("tenant")
	for _, operation := range []string{"get", "list"} {
		want := demandOf(t, allLarge, operation)
		scenariotest.Within(t, operation+"'s RU", demandOf(t, mixed, operation), want, 0.001)
	}
}

const renewedTrace = `
container: {throughput: 40000, partitions: 4}
items: {existing: 0, size: 1KB}
trace: {file: ROWS, rate: 10, operation: op}
operations:
  add: {kind: create}
  touch: {kind: patch, knows: [id, tenant]}
growth: {per_day: 100000, horizon: 2y, ttl: 10d}
keys: {tenant: /tenant}
`

// With u updates of any item for each insert, the count settles at u / ln(1 + u) times that of one time to live.
func TestATracesUpdatesRenewTheTimeToLive(t *testing.T) {
	t.Parallel()
	const oneLifeGB = 100_000 * 10.0 / (1 << 20)
	anyItem := func(i int) string { return fmt.Sprint("old", i) }
	for name, c := range map[string]struct {
		edits   []string
		updated func(i int) string
		lives   float64
	}{
		"patches":        {nil, anyItem, 3 / math.Log(4)},
		"replaces":       {[]string{"patch, knows: [id, tenant]", "replace"}, anyItem, 3 / math.Log(4)},
		"upserts":        {[]string{"patch, knows: [id, tenant]", "upsert, new: 0%"}, anyItem, 3 / math.Log(4)},
		"of a new item":  {nil, func(i int) string { return fmt.Sprint("new", i/4) }, 1},
		"of a favourite": {nil, func(int) string { return "counter" }, 1},
	} {
		key := modelTrace(t, edited(t, renewedTrace, c.edits...), "op,id,tenant", 4000, func(i int) string {
			if i%4 == 0 {
				return fmt.Sprintf("add,new%d,acme", i/4)
			}
			return "touch," + c.updated(i) + ",acme"
		}, noSizing...).Key("tenant")
		scenariotest.Within(t, name+": the GB at the horizon", key.Growth.TotalGB, c.lives*oneLifeGB, 0.01)
	}
}

// A query for all of ann's items loads 20 of 100 KB on big's partition, and at most 180 of 1 KB on any other.
func TestAFanOutOfATracePaysForLargeItemsWhereTheyLie(t *testing.T) {
	t.Parallel()
	text := edited(t, sizedTrace, "existing: 0", "existing: 200", "where: [tenant]", "where: [user]",
		"rate: 10", "rate: 240", "growth: {per_day: 100000, horizon: 60d}", "", "create", "create, ru: 0.01")
	estimated := modelTrace(t, text, sizedHeader, 4800, sizedRow).Key("tenant")
	busiest := 0.0
	for _, partition := range estimated.Partitions {
		busiest = max(busiest, partition.RU/20)
	}
	expectNeed(t, "tenant", estimated.Sizing.RUNeeded, 4*busiest*0.9, 0.2)
}
