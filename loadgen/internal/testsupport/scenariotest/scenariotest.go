// Package scenariotest helps tests make scenarios.
package scenariotest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Failer is a test, or one trial of a property.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Source parses a scenario that must be valid.
func Source(t Failer, text string) (*scenario.Scenario, traffic.Source) {
	t.Helper()
	s, err := scenario.Parse("test.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	s, source, err := traffic.New(s)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return s, source
}

// Designs returns one for each of a scenario's keys.
func Designs(t Failer, text string) []*design.Design {
	t.Helper()
	return design.All(Source(t, text))
}

// Container returns the first container of a scenario's first design.
func Container(t Failer, text string) *design.Container {
	t.Helper()
	return Designs(t, text)[0].Containers[0]
}

// Each visits a stream's operations.
func Each(t Failer, source traffic.Source, visit func(*traffic.Op)) {
	t.Helper()
	stream, err := source.Open(traffic.Pace{Load: 1, Scale: 1})
	if err != nil {
		t.Fatalf("%v", err)
	}
	for op := new(traffic.Op); stream.Next(op); {
		visit(op)
	}
	if err := stream.Close(); err != nil {
		t.Fatalf("%v", err)
	}
}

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

// Shapes generates Shapes from a seed, so a test meets the same ones every time.
var Shapes = rapid.Custom(func(t *rapid.T) Shape {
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

// Within checks that a figure is within a share of the one that is wanted.
func Within(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %g, want %g within %g%%", what, got, want, 100*tolerance)
	}
}

// OneTenant is 2,000 RU/s of one tenant's writes for 20 s, on four partitions of 1,000 RU/s. Its key "tenant" asks
// twice the budget of one partition, and its key "id" half the budget of each.
const OneTenant = `
container: {throughput: 4000, partitions: 4}
items: {existing: 1000, fields: {tenantId: {values: [contoso]}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 20s, rate: 200}]
keys: {tenant: /tenantId, id: /id}
`

// Writes is a scenario of 10 RU creates, keyed by a field v and by id.
func Writes(container, field string, rate int, more string) string {
	return fmt.Sprintf("container: %s\nitems: {fields: {v: %s}}\noperations: {w: {kind: create, ru: 10}}\n"+
		"load: [{for: 20s, rate: %d}]\nkeys: {v: /v, id: /id}\n%s", container, field, rate, more)
}
