package demand_test

import (
	"fmt"
	"testing"

	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/studytest"
)

// throttledShares returns the 429 rate of a scenario's first key by the demand engine, and in an exact run.
func throttledShares(t *testing.T, text string) (expected, counted float64) {
	t.Helper()
	d := scenariotest.Designs(t, text)[0]
	shareOf := func(ran *outcome.Outcome, err error) float64 {
		if err != nil {
			t.Fatal(err)
		}
		return float64(ran.Total().Throttled) / float64(ran.Total().Requests)
	}
	profiles, err := demand.NewProfiles(t.Context(), d, 1, demand.MostSamples, nil)
	if err != nil {
		t.Fatal(err)
	}
	longRun := demand.Expect(d, profiles, demand.RoutedSamples)
	return shareOf(longRun, nil), shareOf(exact.Run(t.Context(), d, exact.Options{Load: 1}))
}

// A query of 100 pages that meets a backlog gets a 429 or two, and not 100.
func TestAPagedQueryWaitsOutABacklogOnce(t *testing.T) {
	t.Parallel()
	expected, counted := throttledShares(t, `
container: {throughput: 1100, partitions: 1}
items: {existing: 10000, fields: {user: {distinct: 10}}}
operations:
  get: {kind: read, knows: [id, user], share: 90%}
  list: {kind: query, where: [user], page: 10, share: 10%}
load: [{for: 1h, rate: 30}]
keys: {key: /user}
`)
	if expected < counted || expected > 2.5*counted {
		t.Errorf("the 429 rate is %.4f by demand, and %.4f in a run", expected, counted)
	}
}

func TestRetriesPileUpAtTheBurstRate(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ budget, ru, rate float64 }{
		{2700, 500, 5.6}, {2700, 430, 6}, {2400, 700, 3.5}, {2000, 500, 4.2}, {2000, 1300, 1.4}, {2900, 50, 58.5},
	} {
		expected, counted := throttledShares(t, fmt.Sprintf(`
container: {throughput: %g, partitions: 1, burst: true}
items: {existing: 1000, fields: {user: {distinct: 10}}}
operations: {add: {kind: create, ru: %g}}
load: [{for: 1h, rate: %g, spike: true}]
keys: {key: /user}
`, c.budget, c.ru, c.rate))
		scenariotest.Within(t, fmt.Sprintf("the 429 rate of %+v", c), expected, counted, 0.2)
	}
}

// Eleven seconds of the budget serve 45 of a user's 100 deletes, so each such operation fails. It blocks the partition
// for those seconds, and not for the 25 that all would take.
func TestRepeatsThatOutlastTheirRetriesAreShed(t *testing.T) {
	t.Parallel()
	key := studytest.Keys(t, study.Demand, `
container: {throughput: 400, partitions: 1}
items: {existing: 9000, fields: {user: {distinct: 90}}}
operations:
  get: {kind: read, knows: [id, user], share: 100%}
  clear: {kind: query, where: [user], then: [{do: remove, times: 100}]}
  remove: {kind: delete, knows: [id, user], ru: 100}
load: [{for: 24h, rate: 2, plus: {clear: 0.001}}]
keys: {key: /user}
`)[0]
	clears := key.ByOperation[1]
	scenariotest.Within(t, "the clears that fail", float64(clears.FailedOperations), float64(clears.Operations), 0.02)
	scenariotest.Within(t, "the RU served", key.Partitions[0].RU, 86400*(2+0.001*4500), 0.03)
}

// The window holds four items, which take 500 RU/s each. A fifth of the time three of them share one of four
// partitions, and all four do 1.6% of the time. The spike's own writes come too late to thin them out.
func TestFewRecentItemsAreSizedForAnUnluckyDraw(t *testing.T) {
	t.Parallel()
	key := studytest.Keys(t, study.Demand, `
container: {throughput: 8000, partitions: 4}
items: {existing: 1000, fields: {author: {distinct: 100}}}
operations:
  read: {kind: read, knows: [id], pick: {recent: 400s}, share: 100%}
  publish: {kind: create}
load:
  - {for: 24h, rate: 2000, plus: {publish: 0.01}}
  - {for: 1min, rate: 1000, plus: {publish: 0.4}, spike: true}
keys: {id: /id}
`)[0]
	scenariotest.Within(t, "the RU/s needed", *key.Sizing.RUNeeded, 4*1500, 0.04)
}

// Each clear blocks the partition for the 11 s that its deletes are retried, which is 1.1% of the time. Its deletes
// are most of the requests, and mostly refused, but a lone read meets only that 1.1%.
func TestALoneRequestDoesNotFareAsAStepsRepeatsDo(t *testing.T) {
	t.Parallel()
	key := studytest.Keys(t, study.Demand, `
container: {throughput: 400, partitions: 1}
items: {existing: 9000, fields: {user: {distinct: 90}}}
operations:
  get: {kind: read, knows: [id, user], share: 100%}
  clear: {kind: query, where: [user], then: [{do: remove, times: 100}], limits: none}
  remove: {kind: delete, knows: [id, user], ru: 100}
load: [{for: 240h, rate: 0.05, plus: {clear: 0.001}}]
keys: {key: /user}
`)[0]
	// A read that comes at any time in those seconds is refused once in each that is left.
	const blocked, mostRefusals = 0.011, 11
	reads := key.ByOperation[0]
	each := float64(reads.ThrottledRequests) / float64(reads.Operations)
	if each < blocked || each > blocked*mostRefusals {
		t.Errorf("a read gets %.4f 429s", each)
	}
}
