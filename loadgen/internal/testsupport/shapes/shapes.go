// Package shapes makes small scenarios for property tests. It stands apart since its library is slow to link.
package shapes

import (
	"fmt"

	"pgregory.net/rapid"
)

// Shape is a small random scenario with one key and every kind of operation.
type Shape struct {
	Seed, Throughput, Partitions, Rate, Hot, Retries int
	Mode, Key                                        string
	Burst                                            bool
}

var keyForms = []string{
	"/tenantId", "/id", "/userId", "[/tenantId, /userId]", `"{tenantId}-{random(4)}"`, `"{tenantId}-{hash(userId, 5)}"`,
	`"{tenantId}_{day(at)}"`,
}

// All generates Shapes from a seed, so a test meets the same ones every time.
var All = rapid.Custom(func(t *rapid.T) Shape {
	return Shape{
		Seed:       rapid.IntRange(0, 1000).Draw(t, "seed"),
		Throughput: 1000 * rapid.IntRange(1, 6).Draw(t, "throughput"),
		Partitions: rapid.IntRange(1, 6).Draw(t, "partitions"),
		Rate:       25 * rapid.IntRange(1, 20).Draw(t, "rate"),
		Hot:        rapid.IntRange(0, 90).Draw(t, "hot"),
		Retries:    rapid.SampledFrom([]int{0, 2, 9}).Draw(t, "retries"),
		Mode:       rapid.SampledFrom([]string{"manual", "autoscale"}).Draw(t, "mode"),
		Key:        rapid.SampledFrom(keyForms).Draw(t, "key"),
		Burst:      rapid.Bool().Draw(t, "burst"),
	}
})

// Text is the shape as a scenario file.
func (s Shape) Text() string {
	return fmt.Sprintf(`
seed: %d
container: {throughput: %d, partitions: %d, mode: %s, burst: %v}
items:
  fields:
    tenantId: {distinct: 50, zipf: 1, hot: {contoso: %d%%}}
    userId: {distinct: 20, within: tenantId}
    at: {time: true}
operations:
  create: {kind: create, share: 35%%}
  read: {kind: read, share: 20%%, knows: [tenantId], pick: recent}
  upsert: {kind: upsert, share: 10%%, new: 50%%}
  replace: {kind: replace, share: 5%%}
  patch: {kind: patch, share: 10%%, knows: [tenantId, userId]}
  delete: {kind: delete, share: 5%%, knows: [userId]}
  query: {kind: query, share: 10%%, where: [tenantId], since: {at: 2d}, limit: 20}
  batch: {kind: batch, share: 5%%, count: [1, 4], same: [userId]}
load:
  - {for: 3s, rate: 10, to: %d}
  - {for: 5s, rate: %[7]d}
keys:
  key: %s
client: {retries: %d}
`, s.Seed, s.Throughput, s.Partitions, s.Mode, s.Burst, s.Hot, s.Rate, s.Key, s.Retries)
}
