package design_test

import (
	"math"
	"strings"
	"testing"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const growing = `container: {throughput: 30000}
items:
  size: 1KB
  fields:
    tenantId: {distinct: 500, hot: {Zürich: 80%}}
    userId: {distinct: 10, within: tenantId}
    at: {time: true}
operations:
  write: {kind: create, share: 70%}
  list: {kind: query, share: 30%, where: [tenantId]}
load:
  - {for: 120s, rate: 2000}
keys:
  tenant: /tenantId
`

func withGrowth(t *testing.T, growth string, edits ...string) (*scenario.Scenario, traffic.Source) {
	t.Helper()
	edits = append(edits, "keys:", "growth: "+growth+"\nkeys:")
	return scenariotest.Source(t, strings.NewReplacer(edits...).Replace(growing))
}

func firstDaysItems(s *scenario.Scenario, source traffic.Source) float64 {
	d := design.All(s, source)[0].Containers[0]
	return d.OnDay(1).Stored().Items - d.Stored().Items
}

func TestNewItemsFollowAWholeDaysLoad(t *testing.T) {
	const day = 2000 * 86400
	for _, c := range []struct {
		edits []string
		want  float64
	}{
		{[]string{"120s", "24h"}, 0.7 * day},
		{[]string{"120s", "2d, curve: [100%, 0%]"}, 0.35 * day},
		{[]string{"120s", "1d, plus: {write: 100}"}, 0.75 * day},
		{[]string{"120s", "1d", "kind: create", "kind: batch, count: [1, 3]"}, 1.4 * day},
		{[]string{"120s", "1d", "kind: create", "kind: upsert, new: 50%"}, 0.35 * day},
		{[]string{"120s", "1d", "kind: query", "kind: delete", "where", "knows"}, 0.4 * day},
	} {
		s, source := withGrowth(t, "{horizon: 1y}", c.edits...)
		got, twice := firstDaysItems(s, source), firstDaysItems(s.AtLoad(2), source)
		if math.Abs(got/c.want-1) > 1e-3 || math.Abs(twice/c.want-2) > 2e-3 {
			t.Errorf("%v: %.0f a day, and %.0f at twice the load; want %.0f", c.edits, got, twice, c.want)
		}
	}
	s, source := withGrowth(t, "{per_day: 5}", "120s", "1d")
	if got := firstDaysItems(s.AtLoad(2), source); math.Abs(got-5) > 1e-6 {
		t.Errorf("a stated figure became %g", got)
	}
}

func TestDoubtfulSettingsDrawAWarning(t *testing.T) {
	for _, c := range []struct {
		growth, old, new, want string
	}{
		{"{per_day: 1000}", "", "", "inserts 168,000 items, net of deletes, but growth.per_day says 1,000"},
		{"{per_day: 1M}", "120s", "1d", "A day of the load inserts 120,960,000"},
		{"{per_day: 1bn}", "120s", "1d", "A day of the load inserts 120,960,000"},
		{"{per_day: 100M}", "120s", "1d", ""},
		{"{per_day: 1M}", "120s", "5M", ""},
		{"{horizon: 2y}", "", "", "nothing is projected"},
		{"{traffic: 5x}", "", "", "the data stays as it is today"},
		{"{per_day: 1M, horizon: 18min}", "", "", "under a day"},
		{"{per_day: 1M, ttl: 6M}", "", "", "Line 13: 6M is read as minutes"},
		{"{per_day: 1M, ttl: 6min}", "", "", ""},
		{"{per_day: 1M}", "size: 1KB", "age: 6m", "6m is read as minutes"},
		{"{per_day: 1M}", "where: [tenantId]", "since: {at: 3M}", "3M is read as minutes"},
		{"{per_day: 1M}", "distinct: 500", "distinct: 500, lifetime: 30m", ""},
	} {
		var edits []string
		if c.old != "" {
			edits = []string{c.old, c.new}
		}
		got := note.Join(note.Warning.Among(design.Notes(withGrowth(t, c.growth, edits...))))
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s with %q warns %q, want %q", c.growth, c.new, got, c.want)
		}
	}
}

// The first order is likely to double without end once 1,900 items have been added, in the year's third week. It
// then gets all the rest.
func TestAQueryThatAddsWhatItFindsLetsOneValueRunAway(t *testing.T) {
	for _, key := range []string{"/order", "/tenant", `"{hash(order, 1000)}"`} {
		c := scenariotest.Container(t, `
items: {existing: 10000, size: 1KB, fields: {tenant: {distinct: 1000}, order: {unique: true}}}
operations:
  lines: {kind: query, where: [order], share: 100%, then: [{do: add, times: results}]}
  add: {kind: create}
load: [{for: 10s, rate: 1}]
growth: {per_day: 100, horizon: 365d}
keys: {key: `+key+"}")
		largest := list.Most(c.LargePartitions(), func(p design.LogicalPartition) float64 { return p.BytesOn(365) })
		scenariotest.Within(t, "the largest value of "+key, largest, (36_500-1900)*cosmos.KB, 0.03)
	}
}
