package exact_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/shapes"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/writeup"
)

func run(t *testing.T, text string) result.Figures {
	t.Helper()
	c := scenariotest.Designs(t, text)[0]
	ran, err := exact.Run(t.Context(), c, exact.Options{Load: 1})
	if err != nil {
		t.Fatal(err)
	}
	return writeup.Figures(ran)
}

func samplesIn(t *testing.T, latency result.Latency) int64 {
	t.Helper()
	if latency.Histogram == "" {
		return 0
	}
	h, err := hdrhistogram.Decode([]byte(latency.Histogram))
	if err != nil {
		t.Fatal(err)
	}
	return h.TotalCount()
}

func TestTheCountsAddUp(t *testing.T) {
	scenariotest.Long(t)
	throttled := 0
	for seed := range 60 {
		shape := shapes.All.Example(seed)
		f := run(t, shape.Text())
		var scheduled, requests, refused, timed int64
		_, source := scenariotest.Source(t, shape.Text())
		scenariotest.Each(t, source, func(*traffic.Op) { scheduled++ })
		successes := samplesIn(t, f.Latency)
		failures := samplesIn(t, f.FailedLatency)
		if f.Operations != scheduled || successes+failures != scheduled || failures != f.FailedOperations {
			t.Errorf("%+v: %d scheduled, %d operations, %d successes, %d failures",
				shape, scheduled, f.Operations, successes, failures)
		}
		ru := 0.0
		// A partition earns its budget each second until the last retry, and may end one request in debt.
		const largestRequest = 4 * 10.65
		seconds := math.Ceil(8 + max(f.Latency.Max, f.FailedLatency.Max)/1000)
		if shape.Retries == 0 {
			seconds = 9
		}
		// A partition that bursts serves up to 3,000 RU/s from its bank.
		rate := f.Budget
		if shape.Burst {
			rate = max(rate, 3000+largestRequest)
		}
		for i, partition := range f.Partitions {
			requests += partition.Requests
			refused += partition.ThrottledRequests
			ru += partition.RU
			if partition.RU > rate*seconds+largestRequest {
				t.Errorf("%+v: partition %d served %g RU in %g s of %g", shape, i, partition.RU, seconds, f.Budget)
			}
		}
		for _, phase := range f.ByPhase {
			timed += phase.Requests
		}
		if requests != f.Requests || timed != f.Requests || refused != f.ThrottledRequests ||
			math.Abs(ru-f.RU) > 0.1 || f.RU > f.DemandRU+0.1 {
			t.Errorf("%+v: partitions sum to %d, %d and %g, the key has %d, %d and %g",
				shape, requests, refused, ru, f.Requests, f.ThrottledRequests, f.RU)
		}
		served := samplesIn(t, f.ServiceTime)
		if served+f.ThrottledRequests != f.Requests || f.Utilization > 1.01*rate/f.Budget {
			t.Errorf("%+v: %d served and %d throttled of %d, utilization %g",
				shape, served, f.ThrottledRequests, f.Requests, f.Utilization)
		}
		if refused > 0 {
			throttled++
		}
	}
	if throttled < 10 || throttled > 50 {
		t.Errorf("%d of 60 scenarios were throttled; the test needs both kinds", throttled)
	}
}

const onePartition = `
container: {throughput: 10000, partitions: 1}
items: {existing: 10000, fields: {tenant: {values: [contoso]}}}
operations: {op: {kind: create}}
load: [{for: 10s, rate: 500}]
keys: {key: /tenant}
`

func TestUnthrottledLatencyIsAsDocumented(t *testing.T) {
	for operation, median := range map[string]float64{"kind: create": 5, "kind: read, knows: tenant": 4} {
		latency := run(t, strings.Replace(onePartition, "kind: create", operation, 1)).Latency
		if math.Abs(latency.P50-median) > 0.1 || latency.P99 >= 10 {
			t.Errorf("%s: median %g, p99 %g", operation, latency.P50, latency.P99)
		}
	}
}

func TestWarmupIsLeftOut(t *testing.T) {
	f := run(t, strings.Replace(onePartition, "[{for: 10s, rate: 500}]",
		"[{for: 5s, rate: 5000, warmup: true}, {for: 20s, rate: 0}, {for: 10s, rate: 100}]", 1))
	if f.ThrottledRequests != 0 || math.Abs(float64(f.Operations)-1000) > 130 || f.Timeline.ThrottledRequests[2] == 0 {
		t.Errorf("%d operations and %d 429s count; the timeline has %v",
			f.Operations, f.ThrottledRequests, f.Timeline.ThrottledRequests)
	}
}

func TestPagesFollowOneAnother(t *testing.T) {
	f := run(t,
		strings.NewReplacer("kind: create", "kind: query, where: tenant", "rate: 500", "rate: 5").Replace(onePartition))
	if f.Requests != 3*f.Operations || f.Latency.P50 < 2.5*f.ServiceTime.P50 {
		t.Errorf("10,000 KB took %d requests for %d operations, and %g ms", f.Requests, f.Operations, f.Latency.P50)
	}
}

func TestAFullLogicalPartitionRefusesWrites(t *testing.T) {
	f := run(t, strings.Replace(onePartition, "existing: 10000", "existing: 21000000", 1))
	if f.Errors[outcome.CausePartitionFull] != f.Operations || f.FailedOperations != f.Operations || f.Operations == 0 {
		t.Errorf("%d of %d failed, with errors %v", f.FailedOperations, f.Operations, f.Errors)
	}
}

func TestMaxWaitEndsRetries(t *testing.T) {
	f := run(t, strings.Replace(onePartition, "rate: 500", "rate: 3000", 1)+"client: {retries: 100, max_wait: 2s}")
	longest := time.Duration(max(f.Latency.Max, f.FailedLatency.Max) * 1e6)
	if f.FailedOperations == 0 ||
		longest > 2100*time.Millisecond {
		t.Errorf("%d failed, the longest after %v", f.FailedOperations, longest)
	}
}
