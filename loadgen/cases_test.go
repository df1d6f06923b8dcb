package main

import (
	"math"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
)

// Each file in testdata/cases opens with the answer that its test asserts.

// modelCase runs a case, after replacing pairs of old and new text in it.
func modelCase(t *testing.T, name string, flags []string, edits ...string) *result.Result {
	t.Helper()
	return modelled(t, writeScenario(t, edited(t, readText(t, "testdata/cases/"+name+".yaml"), edits...)), flags...)
}

func edited(t *testing.T, text string, edits ...string) string {
	t.Helper()
	for i := 0; i < len(edits); i += 2 {
		at := strings.LastIndex(text, edits[i])
		if at < 0 {
			t.Fatalf("the scenario lacks %q", edits[i])
		}
		text = text[:at] + edits[i+1] + text[at+len(edits[i]):]
	}
	return text
}

var noSizing = []string{"--no-sizing"}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}

// reason returns a key's first reason of a kind, which it must have.
func reason(t *testing.T, key *result.Key, code result.ReasonCode) result.Reason {
	t.Helper()
	i := slices.IndexFunc(key.Reasons, func(r result.Reason) bool { return r.Code == code })
	if i < 0 || key.Pass {
		t.Fatalf("%s should fail with %s, and has %+v", key.Name, code, key.Reasons)
	}
	return key.Reasons[i]
}

func expectPassing(t *testing.T, res *result.Result, names ...string) {
	t.Helper()
	for _, key := range res.Keys {
		if key.Pass != slices.Contains(names, key.Name) {
			t.Errorf("%s: pass is %v, with reasons %+v", key.Name, key.Pass, key.Reasons)
		}
	}
}

func expectThrottledOnlyOn(t *testing.T, key *result.Key, partition int) {
	t.Helper()
	if got := key.Partitions[partition].ThrottledRequests; got != key.ThrottledRequests || got == 0 {
		t.Errorf("%s: %d of %d 429s are on partition %d", key.Name, got, key.ThrottledRequests, partition)
	}
}

func TestCaseOneHotValue(t *testing.T) {
	t.Parallel()
	res := modelCase(t, "one-hot-value", noSizing)
	expectPassing(t, res, "by-id", "scattered")
	board := res.Key("by-board")
	id := res.Key("by-id")
	scattered := res.Key("scattered")
	near(t, "by-board's 429 rate", board.ThrottledShare(), 0.5, 0.015)
	near(t, "by-board's utilization", board.Utilization, 0.333, 0.005)
	expectThrottledOnlyOn(t, board, 1)
	want := result.HotValue{
		Value:     []result.Value{`"global-spring-event"`},
		EPK:       "17D35DD6C45D1BCBD7025DECCB856DF7",
		Partition: 1,
		Share:     1,
	}
	hot := board.HotValues
	if len(hot) != 1 || hot[0].EPK != want.EPK || hot[0].Share != 1 || hot[0].Partition != 1 ||
		!slices.Equal(hot[0].Value, want.Value) {
		t.Errorf("hot values %+v", hot)
	}
	near(t, "by-id's utilization", id.Utilization, 0.667, 0.005)
	near(t, "the others' 429s", float64(id.ThrottledRequests+scattered.ThrottledRequests), 0, 0)
	for i, share := range []float64{0.4, 0.3, 0.3} {
		near(t, "scattered's share", float64(scattered.Partitions[i].Requests)/float64(scattered.Requests), share, 0.01)
	}
}

func TestCaseOneHotValueWithRetries(t *testing.T) {
	t.Parallel()
	board := modelCase(t, "one-hot-value", []string{"--no-sizing", "--keys", "by-board"}, "client: {retries: 0}",
		"").Key("by-board")
	near(t, "the 429 rate", board.ThrottledShare(), 0.93, 0.02)
	near(t, "the failed share", board.FailedShare(), 0.47, 0.02)
	if board.Latency.P50 <= 1000 {
		t.Errorf("the median is %g ms", board.Latency.P50)
	}
}

func TestCaseOneHotValueHasNoThroughputEnough(t *testing.T) {
	t.Parallel()
	sizing := modelCase(t, "one-hot-value", []string{"--keys", "by-board"}).Key("by-board").Sizing
	if sizing.RUNeeded != nil || sizing.Partitions != nil ||
		!slices.Equal(sizing.Obstacle.Value, []result.Value{`"global-spring-event"`}) {
		t.Fatalf("sizing %+v", sizing)
	}
	near(t, "the value's RU/s", sizing.Obstacle.RUPerSecond, 20000, 400)
	near(t, "the headroom", *sizing.Headroom, 0.5, 0.025)
}

func TestCaseHotTenant(t *testing.T) {
	t.Parallel()
	res := modelCase(t, "hot-tenant", noSizing)
	expectPassing(t, res, "joined")
	tenant := res.Key("by-tenant")
	near(t, "by-tenant's 429 rate", tenant.ThrottledShare(), 0.22, 0.02)
	near(t, "nested's 429 rate", res.Key("nested").ThrottledShare(), tenant.ThrottledShare(), 0)
	near(t, "joined's 429 rate", res.Key("joined").ThrottledShare(), 0, 0)
	near(t, "partition 0's demand", reason(t, tenant, result.ReasonOverBudget).Value, 10400, 250)
	expectThrottledOnlyOn(t, tenant, 0)
}

func TestCaseUnevenRanges(t *testing.T) {
	t.Parallel()
	const container = "{throughput: 21000, partitions: [50%, 25%, 25%]}"
	key := modelCase(t, "uneven-ranges", noSizing).Key("by-id")
	near(t, "the 429 rate", key.ThrottledShare(), 0.108, 0.005)
	expectThrottledOnlyOn(t, key, 0)
	key = modelCase(t, "uneven-ranges", noSizing, container,
		"{throughput: 21000, partitions: [50%, 25%, 25%], slack: 14%}").Key("by-id")
	near(t, "the 429 rate with slack", key.ThrottledShare(), 0.053, 0.005)
	key = modelCase(t, "uneven-ranges", noSizing, container, "{throughput: 18000, partitions: 2}").Key("by-id")
	near(t, "the 429 rate on even ranges", key.ThrottledShare(), 0, 0.001)
}

func TestCaseFanOut(t *testing.T) {
	t.Parallel()
	res := modelCase(t, "fan-out", nil)
	expectPassing(t, res, "by-customer", "by-id")
	customer := res.Key("by-customer")
	id := res.Key("by-id")
	if customer.Requests != customer.Operations || customer.FanOutShare != 0 || id.Requests != 9*id.Operations ||
		id.FanOutShare != 1 {
		t.Errorf("%d operations made %d requests by customer and %d by id",
			id.Operations, customer.Requests, id.Requests)
	}
	near(t, "the ratio of RU", id.RU/customer.RU, 8.5, 1.5)
	if *res.Verdict.Best != "by-customer" {
		t.Errorf("the best key is %s", *res.Verdict.Best)
	}
}

func TestCaseBatchScope(t *testing.T) {
	t.Parallel()
	res := modelCase(t, "batch-scope", nil)
	expectPassing(t, res, "by-order", "by-customer")
	for _, key := range res.Keys {
		if key.Atomic != key.Pass || key.ThrottledRequests != 0 {
			t.Errorf("%s: atomic %v, %d 429s", key.Name, key.Atomic, key.ThrottledRequests)
		}
	}
	product := res.Key("by-product")
	reason(t, product, result.ReasonSplitBatch)
	near(t, "by-product's requests", float64(product.Requests), 4*float64(product.Operations), 0)
}

func TestCaseGrowth(t *testing.T) {
	t.Parallel()
	res := modelCase(t, "growth", nil)
	expectPassing(t, res, "by-day")
	device := res.Key("by-device")
	day := res.Key("by-day").Growth
	near(t, "by-device's days", *device.Growth.DaysToLimit, 20, 0.1)
	if value := reason(t, device, result.ReasonStorage).HotValue; value[0] != `"DEVICE123"` {
		t.Errorf("the full value is %v", value)
	}
	if day.DaysToLimit != nil || day.StoragePartitions != 30 || *day.Horizon.Partitions < 30 ||
		*day.Horizon.RUNeeded < 1460 {
		t.Errorf("by-day's growth is %+v, at the horizon %+v", day, day.Horizon)
	}
	res = modelCase(t, "growth", nil, "horizon: 1y", "horizon: 1y, ttl: 10d")
	expectPassing(t, res, "by-day", "by-device")
	if days := res.Key("by-device").Growth.DaysToLimit; days != nil {
		t.Errorf("with a TTL the limit is reached in %g days", *days)
	}
}
