package sensitivity_test

import (
	"slices"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/sensitivity"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// Under /tenant 15% of the writes are on one value, and under /id each list asks every partition.
const tenants = `
items: {fields: {tenant: {distinct: 5000, hot: {big: 15%}}}}
operations:
  add: {kind: create, share: 80%, ru: 10}
  list: {kind: query, share: 20%, where: [tenant], ru_per_partition: 10, fields: {tenant: {hot: {big: 0%}}}}
load: [{for: 10s, rate: 1500}]
keys: {tenant: /tenant, id: /id}
`

func TestAHotShareFlipsWhereItsKeyBecomesFragile(t *testing.T) {
	s, source := scenariotest.Source(t, tenants)
	studies, err := study.All(t.Context(), design.All(s, source), study.Options{Load: 1})
	if err != nil {
		t.Fatal(err)
	}
	verdict := judge.Decide(study.Entries(studies))
	_, flips, err := sensitivity.Ask(t.Context(), s, studies, verdict, study.Options{Load: 1})
	if err != nil || verdict.Ranking[0] != 0 {
		t.Fatalf("%v, with the ranking %v", err, verdict.Ranking)
	}
	// The value's 12,000 RU/s times its share reach a third of a partition's 10,000 at 28%.
	i := slices.IndexFunc(flips, func(f result.Flip) bool { return f.Guess == result.GuessHotShare })
	if i < 0 || flips[i].Winner != "id" || flips[i].To < 0.2 || flips[i].To > 0.28*1.2 {
		t.Errorf("the flips are %+v", flips)
	}
	// Measured charges do not follow the size.
	if slices.ContainsFunc(flips, func(f result.Flip) bool { return f.Guess == result.GuessItemSize }) {
		t.Errorf("the size flips the answer: %+v", flips)
	}
}
