package traffic_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

func TestEachMixKeepsItsBusiestStretch(t *testing.T) {
	_, source := scenariotest.Source(t, `
items: {fields: {t: {distinct: 10}}}
operations: {add: {kind: create}, job: {kind: create, share: 0%}}
load:
  - {name: warm, for: 1h, rate: 1, warmup: true}
  - {name: day, for: 24h, rate: 100, curve: [10%, 100%, 50%]}
  - {name: lull, for: 1h, rate: 99}
  - {name: sale, for: 1h, rate: 0, to: 30, fields: {t: {hot: {a: 90%}}}}
  - {name: night, for: 1h, rate: 1, plus: {job: 9}}
  - {name: burst, for: 2s, rate: 500, spike: true}
keys: {t: /t}`)
	busiest, err := traffic.Busiest(t.Context(), source, 1)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, span := range busiest.Schedule(traffic.Pace{Load: 1, Scale: 1}) {
		got = append(got, fmt.Sprint(span.Name, " ", span.End-span.Start, " ", span.Operations))
	}
	want := []string{"warm 2s 2", "day, 08:00 5s 500", "sale 5s 150", "night 5s 50", "burst 2s 1000"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATraceKeepsItsBusiestSeconds(t *testing.T) {
	rows := "at,shop\n"
	for minute := range 60 {
		rows += fmt.Sprintf("2026-01-01T09:%02d:00.001Z,quiet\n", minute)
		if minute == 40 {
			rows += strings.Repeat("2026-01-01T09:40:30.123Z,rush\n", 50)
		}
	}
	file := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(file, []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	s, source := scenariotest.Source(t,
		"trace: {file: '"+file+"', time: at}\noperations: {add: {kind: create}}\nkeys: {shop: /shop}")
	busiest, err := traffic.Busiest(t.Context(), source, 1)
	if err != nil {
		t.Fatal(err)
	}
	schedule := busiest.Schedule(traffic.Pace{Load: 1, Scale: 1})
	shops := map[string]int{}
	scenariotest.Each(t, busiest, func(op *traffic.Op) {
		if op.At < schedule.Duration() {
			shops[op.Actions[0].Item.Value(s.Designs[0].Containers[0].Key.Levels[0].Else.Parts[0].Field).Str]++
		}
	})
	if len(shops) != 1 || shops["rush"] != 50 || schedule.Operations() != 50 {
		t.Errorf("it plays %v, and expects %g", shops, schedule.Operations())
	}
}
