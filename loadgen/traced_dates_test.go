package main

import (
	"fmt"
	"testing"
	"time"

	"cosmos-loadgen/internal/result"
)

// modelDay runs 20 seconds of 100 rows a second from noon of a day in May, in which some tenants take turns.
func modelDay(t *testing.T, text string, day, tenants int, flags ...string) *result.Key {
	t.Helper()
	noon := time.Date(2026, time.May, day, 12, 0, 0, 0, time.UTC)
	return modelTrace(t, text, "at,tenant", 2000, func(i int) string {
		at := noon.Add(time.Duration(i) * 10 * time.Millisecond)
		return fmt.Sprintf("%s,t%d", at.Format("2006-01-02T15:04:05.000Z"), i%tenants)
	}, flags...).Key("dated")
}

// Each tenant writes 3,000 RU/s. That fits a partition of 5,000, but not on the days when both land on one.
func TestATraceIsJudgedOnOtherDatesToo(t *testing.T) {
	t.Parallel()
	const text = `
container: {throughput: 10000, partitions: 2}
items: {size: 1KB, existing: 1000}
trace: {file: ROWS, time: at}
operations: {add: {kind: create, ru: 60}}
keys: {dated: "{tenant}_{day(at)}"}
`
	apart := 0
	for day := 1; day <= 6; day++ {
		key := modelDay(t, text, day, 2)
		expectNeed(t, fmt.Sprint("day ", day), key.Sizing.RUNeeded, 2*6000*0.9, 0.15)
		if key.ThrottledRequests > 0 {
			continue
		}
		apart++
		for _, judged := range []*result.Key{key, modelDay(t, text, day, 2, noSizing...)} {
			if judged.Pass || !judged.Reasons[0].OnAnotherDate {
				t.Errorf("day %d: the reasons are %+v", day, judged.Reasons)
			}
		}
	}
	if apart == 0 {
		t.Error("on none of the days do the tenants lie apart")
	}
}

// Fourteen days lie in two months on 14 days of May's 31, and nine queries in ten then visit two partitions for 20 RU
// each. That comes to 3,800 RU/s, whatever day the trace is of.
func TestATraceIsJudgedAtTheWorstTimeOfItsKeysPeriod(t *testing.T) {
	t.Parallel()
	const text = `
container: {throughput: 3200, partitions: 10}
items: {size: 1KB, existing: 1000, age: 1y}
trace: {file: ROWS, time: at}
operations: {list: {kind: query, where: [tenant], since: {at: 14d}, ru_per_partition: 20}}
keys: {dated: "{tenant}_{month(at)}"}
`
	// Autoscale bills the mean over the month, and up to a quarter more for the peaks that chance gives.
	const meanRU, perRUMonth = 100 * 20 * (1 + 0.9*14/31), 0.012 / 100 * 730
	for _, day := range []int{5, 25} {
		key := modelDay(t, text, day, 2000)
		if key.Pass || key.Reasons[0].OnAnotherDate != (day > 14) {
			t.Errorf("day %d: the reasons are %+v", day, key.Reasons)
		}
		expectNeed(t, fmt.Sprint("day ", day), key.Sizing.RUNeeded, 3800, 0.25)
		expectNeed(t, "the autoscale bill", new(key.Sizing.Cost.Autoscale/perRUMonth), meanRU, 0.25)
	}
}
