// Package scenariotest helps tests make scenarios.
package scenariotest

import (
	"fmt"
	"math"
	"strings"
	"testing"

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
