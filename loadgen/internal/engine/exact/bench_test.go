package exact_test

import (
	"testing"

	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// These are for profiling. `make perf` has the figures that count.
func BenchmarkRun(b *testing.B) {
	const common = "container: {throughput: 500000}\nload: [{for: 5s, rate: 20000}]\n" +
		"items: {fields: {a: {distinct: 1000, zipf: 0.8}, b: {distinct: 1M, zipf: 1.1}, c: {distinct: 1B, " +
		"zipf: 0.6}}}\n"
	for name, text := range map[string]string{
		"writes":    "operations: {w: {kind: create}}\nkeys: {k: '{a}_{b}_{c}'}",
		"throttled": "operations: {w: {kind: create, ru: 20}}\nkeys: {k: /b}",
		"fan-out": "operations: {w: {kind: create, share: 95%}, q: {kind: query, share: 5%, where: " +
			"a}}\nkeys: {k: /c}",
	} {
		b.Run(name, func(b *testing.B) {
			c := scenariotest.Designs(b, common+text)[0]
			requests := int64(0)
			for b.Loop() {
				ran, err := exact.Run(b.Context(), c, exact.Options{Load: 1})
				if err != nil {
					b.Fatal(err)
				}
				for _, partition := range ran.Partitions {
					requests += partition.Requests
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(requests), "ns/request")
		})
	}
}
