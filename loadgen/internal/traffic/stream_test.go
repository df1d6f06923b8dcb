package traffic_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// sampled is a stream's operations, with their items' fields by name.
type sampled struct {
	*scenario.Scenario
	source traffic.Source
	ops    []traffic.Op
}

func sample(t *testing.T, items, operations, load string) *sampled {
	t.Helper()
	s := &sampled{}
	s.Scenario, s.source = scenariotest.Source(t,
		"container: {throughput: 4000}\nkeys: {k: /id}\nitems: "+items+"\noperations: "+operations+"\nload: "+load)
	scenariotest.Each(t, s.source, func(op *traffic.Op) {
		kept := *op
		kept.Actions = append([]traffic.Action(nil), op.Actions...)
		s.ops = append(s.ops, kept)
	})
	return s
}

func (s *sampled) field(name string) scenario.FieldID {
	for i, field := range s.Items.Fields {
		if field.Name == name {
			return scenario.FieldID(i)
		}
	}
	return scenario.NoField
}

func (s *sampled) value(action *traffic.Action, name string) string {
	return action.Item.Value(s.field(name)).JSON()
}

func (s *sampled) count(name string, keep func(*traffic.Op) bool) (counts map[string]float64, total float64) {
	counts = map[string]float64{}
	for i := range s.ops {
		if op := &s.ops[i]; keep == nil || keep(op) {
			counts[s.value(&op.Actions[0], name)]++
			total++
		}
	}
	return counts, total
}

// expectCount allows four standard deviations of a Poisson count.
func expectCount(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 4*math.Sqrt(want) {
		t.Errorf("%s: %g, want about %g", what, got, want)
	}
}

// expectFunction checks that one field's value determines another's, across all actions.
func (s *sampled) expectFunction(t *testing.T, from, to string) {
	t.Helper()
	seen := map[string]string{}
	for _, op := range s.ops {
		for i := range op.Actions {
			key := s.value(&op.Actions[i], from)
			value := s.value(&op.Actions[i], to)
			if other, ok := seen[key]; ok && other != value {
				t.Fatalf("%s %s has %s %s and %s", from, key, to, other, value)
			}
			seen[key] = value
		}
	}
}

const (
	creates = "{w: {kind: create}}"
	steady  = "[{for: 20s, rate: 2000}]"
)

func TestValuesTakeTheirShares(t *testing.T) {
	s := sample(t, `{fields: {
		a: {distinct: 4, zipf: 1, hot: {a-1: 45%}},
		b: {values: {1: 50%, "1": 25%, null: 15%, 007: 10%}, missing: 20%},
		c: {values: [x, y], zipf: 2},
		d: {range: [0.5, 0.53]}}}`, creates, steady)
	for name, want := range map[string]map[string]float64{
		"a": {`"a-1"`: 0.45, `"a-2"`: 0.3, `"a-3"`: 0.15, `"a-4"`: 0.1},
		"b": {`1`: 0.4, `"1"`: 0.2, `null`: 0.12, `"007"`: 0.08, `{}`: 0.2},
		"c": {`"x"`: 0.8, `"y"`: 0.2},
		"d": {`0.5`: 0.25, `0.51`: 0.25, `0.52`: 0.25, `0.53`: 0.25},
	} {
		counts, total := s.count(name, nil)
		if len(counts) != len(want) {
			t.Errorf("%s has the values %v", name, counts)
		}
		for value, share := range want {
			expectCount(t, name+" = "+value, counts[value], share*total)
		}
	}
}

func TestArrivalsArePoissonAndFollowTheRamp(t *testing.T) {
	s := sample(t, "{fields: {}}",
		"{a: {kind: create, share: 75%}, b: {kind: create, share: 25%}, job: {kind: create}}",
		"[{for: 10s, rate: 0, to: 2000}, {for: 5s, rate: 0}, {for: 10s, rate: 1000, plus: {job: 500}}]")
	perSecond := make([]float64, 25)
	perOperation := make([]float64, 3)
	longGaps := 0.0
	for i, op := range s.ops {
		perSecond[op.At/time.Second]++
		if op.At < 15*time.Second {
			continue
		}
		perOperation[op.Operation]++
		if op.At-s.ops[i-1].At > time.Second/1500 {
			longGaps++
		}
	}
	for second, got := range perSecond {
		want := map[int]float64{0: 200*float64(second) + 100, 1: 200*float64(second) + 100, 3: 1500, 4: 1500}[second/5]
		expectCount(t, "arrivals in a second", got, want)
	}
	for i, want := range []float64{7500, 2500, 5000} {
		expectCount(t, s.Operations[i].Name, perOperation[i], want)
	}
	expectCount(t, "gaps over the mean", longGaps, 15000/math.E)
}

func TestOverridesApplyInOrderAndItemsStayWhole(t *testing.T) {
	s := sample(t, `{existing: 500, fields: {
		tenant: {distinct: 50, hot: {contoso: 5%}}, user: {distinct: 3, within: tenant},
		region: {distinct: 4, from: tenant}, order: {unique: true}, at: {time: true}}}`,
		`{w: {kind: create, share: 40%}, any: {kind: read, share: 30%, knows: id},
		  hot: {kind: read, share: 30%, knows: id, fields: {tenant: {hot: {contoso: 60%}}}}}`,
		"[{for: 10s, rate: 2000}, {for: 10s, rate: 2000, fields: {tenant: {hot: {contoso: 30%}}}}]")
	for _, c := range []struct {
		operation int
		late      bool
		share     float64
	}{{0, false, 0.05}, {0, true, 0.3}, {1, true, 0.3}, {2, false, 0.6}, {2, true, 0.6}} {
		counts, total := s.count("tenant", func(op *traffic.Op) bool {
			return op.Operation == c.operation && op.At > 10*time.Second == c.late
		})
		expectCount(t, "contoso", counts[`"contoso"`], c.share*total)
	}
	s.expectFunction(t, "user", "tenant")
	s.expectFunction(t, "tenant", "region")
	s.expectFunction(t, "order", "id")
	for _, name := range []string{"user", "order", "at"} {
		s.expectFunction(t, "id", name)
	}
	if users, _ := s.count("user", nil); len(users) != 150 {
		t.Errorf("%d users, want three for each tenant", len(users))
	}
}

func TestPicks(t *testing.T) {
	s := sample(t, "{existing: 1000, fields: {at: {time: true}}}", `{
		w: {kind: create, share: 25%}, recent: {kind: read, share: 25%, knows: id, pick: {recent: 2s}},
		star: {kind: read, share: 25%, knows: id, pick: {zipf: 3}}, gone: {kind: delete, share: 25%, knows: id}}`,
		steady)
	written := map[string]bool{}
	touched := map[string]int{}
	starred := map[string]float64{}
	for _, op := range s.ops {
		action := &op.Actions[0]
		id := s.value(action, "id")
		at, _ := action.Item.Time(s.field("at"))
		touched[id]++
		switch s.Operations[op.Operation].Name {
		case "w":
			written[id] = true
		case "recent":
			if op.Now-at > 2001 || op.Now < at || action.Item.Stored() == written[id] ||
				op.At > 3*time.Second && !written[id] && op.Now-at < 1900 {
				t.Fatalf("at %v picked an item %d ms old; stored %v, written %v",
					op.At, op.Now-at, action.Item.Stored(), written[id])
			}
		case "star":
			starred[id]++
		case "gone":
			if touched[id] > 1 || !action.Item.Stored() {
				t.Fatalf("the delete of %s shares its item", id)
			}
		}
	}
	most := 0.0
	for _, count := range starred {
		most = max(most, count)
	}
	expectCount(t, "reads of the top item", most, 10000/1.202)
}

func TestBatchesShareFieldsAndNaturalIDsStayUnique(t *testing.T) {
	s := sample(t,
		`{fields: {tenant: {distinct: 5}, ticket: {distinct: 9, within: tenant}, plan: {distinct: 3, from: tenant}},
		types: {ticket: {share: 50%, id: "{ticket}"}, note: {share: 50%, has: [tenant, ticket, plan]}}}`, `{
		open: {kind: create, type: ticket, share: 30%}, note: {kind: create, type: note},
		touch: {kind: patch, type: ticket, knows: id},
		reply: {kind: batch, share: 30%, steps: [note, touch], same: [ticket]},
		import: {kind: batch, share: 40%, type: note, count: [2, 4], same: [ticket]}}`, "[{for: 5s, rate: 1000}]")
	created := map[string]bool{}
	sizes := map[int]bool{}
	for _, op := range s.ops {
		sizes[len(op.Actions)] = true
		for i := range op.Actions {
			action := &op.Actions[i]
			for _, name := range []string{"ticket", "tenant", "plan"} {
				if s.value(action, name) != s.value(&op.Actions[0], name) {
					t.Fatalf("a batch's items differ in %s", name)
				}
			}
			id := s.value(action, "id")
			if action.Inserts && created[id] ||
				s.value(action, "type") == `"ticket"` && id != s.value(action, "ticket") {
				t.Fatalf("bad id %s", id)
			}
			created[id] = true
		}
	}
	if len(sizes) != 4 {
		t.Errorf("operations have %v actions, want 1 to 4", sizes)
	}
}

func TestValuesRetireAfterTheirLifetime(t *testing.T) {
	s := sample(t, "{fields: {chat: {distinct: 11, lifetime: 2s, hot: {all: 10%}}}}", creates, steady)
	first := map[string]time.Duration{}
	for _, op := range s.ops {
		chat := s.value(&op.Actions[0], "chat")
		if _, seen := first[chat]; !seen {
			first[chat] = op.At
		}
		if op.At-first[chat] > 2*time.Second && chat != `"all"` {
			t.Fatalf("%s is still in use after %v", chat, op.At-first[chat])
		}
	}
	if len(first) < 101 || len(first) > 111 {
		t.Errorf("%d chats, want ten generations or eleven of ten, and the hot one", len(first))
	}
}

func TestDeclaredProbabilitiesMatchTheStream(t *testing.T) {
	s := sample(t, `{fields: {
		board: {distinct: 20, zipf: 1, hot: {viral: 50%}}, game: {distinct: 4, from: board},
		player: {distinct: 2, within: board, distinct_for: {viral: 8}}, flag: {values: [true, false], missing: 30%}}}`,
		creates, steady)
	population := s.source.Data(s.Scenario, nil).Cohorts[0]
	for _, names := range []string{"board", "game", "player", "game flag", "board game player"} {
		var fields scenario.FieldSet
		for name := range strings.FieldsSeq(names) {
			fields |= s.field(name).Set()
		}
		spell := func(item *traffic.Item) string {
			var text []byte
			for f := range fields.All() {
				text = cosmos.AppendEncoded(text, item.Value(f))
			}
			return string(text)
		}
		counts := map[string]float64{}
		for _, op := range s.ops {
			counts[spell(&op.Actions[0].Item)]++
		}
		for _, op := range s.ops[:20] {
			item := &op.Actions[0].Item
			expectCount(t, names, counts[spell(item)], population.Probability(item, fields)*float64(len(s.ops)))
		}
	}
}
