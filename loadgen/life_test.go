package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// The files in testdata/life once got wrong verdicts. Each test has the arithmetic of the right one.

func life(t *testing.T, name string, flags []string, edits ...string) *result.Result {
	t.Helper()
	return modelled(t, writeScenario(t, edited(t, readText(t, "testdata/life/"+name+".yaml"), edits...)), flags...)
}

func expectWinner(t *testing.T, r *result.Result, name string, criterion result.Criterion) {
	t.Helper()
	if r.Verdict.Best == nil || *r.Verdict.Best != name || r.Verdict.DecidedBy != criterion {
		t.Errorf("the ranking is %v by %s, want %s by %s", r.Verdict.Ranking, r.Verdict.DecidedBy, name, criterion)
	}
}

func TestKeysThatTieTodayAreToldApartByMoreLoad(t *testing.T) {
	t.Parallel()
	r := life(t, "one-partition", nil)
	expectWinner(t, r, "customer", result.DecidedByMaxLoad)
	// 90% of 120 writes of 8.95 RU, and 280 queries of 2.8 RU at every partition, with 90% of their ten results.
	near(t, "country's max load", *r.Key("country").Sizing.MaxLoad, 10000/(0.9*120*8.95+280*(2.8+9*0.059)), 0.15)

	r = life(t, "guess-60000", nil)
	expectWinner(t, r, "id", result.DecidedByMaxLoad)
	for _, key := range r.Keys {
		near(t, key.Name+"'s new container", *key.Sizing.NewContainer.RUNeeded, 360*10.95+40*3.1, 150)
	}
}

func TestAFragileKeyRanksBelowASoundOne(t *testing.T) {
	t.Parallel()
	r := life(t, "tie-hot-both", nil)
	expectWinner(t, r, "user", result.DecidedByMaxLoad)
	platform := r.Key("platform")
	near(t, "platform's max load", *platform.Sizing.MaxLoad, 10000/((900*8.95+80+20*3.39)/2), 0.05)
	if !platform.Pass || len(platform.Fragile) != 1 || platform.Fragile[0].Code != result.ReasonLowMaxLoad {
		t.Errorf("platform: pass %v, fragile %+v", platform.Pass, platform.Fragile)
	}
}

func TestTheVerdictIsThatOfAnyLengthAndSeed(t *testing.T) {
	t.Parallel()
	for i, length := range []string{"for: 5s", "for: 10min", "for: 30d"} {
		seed := []string{"--seed", fmt.Sprint(i + 2)}
		slow := life(t, "low-30s", seed, "for: 30s", length).Keys[0]
		if slow.Pass || *slow.Sizing.RUNeeded != 500 {
			t.Errorf("%s: pass %v, at a need of %g", length, slow.Pass, *slow.Sizing.RUNeeded)
		}
		if slow.ThrottledRequests == 0 && !slow.Reasons[0].IfItLasts {
			t.Errorf("%s: a run without a 429 fails with %+v", length, slow.Reasons)
		}
		// The top of the ramp is 5,600 RU/s.
		ramp := life(t, "ramp20", seed, "for: 20s", length).Keys[0]
		near(t, "the ramp's need", *ramp.Sizing.RUNeeded, 5700, 0)
	}
}

func TestPartitionsSplitByHalving(t *testing.T) {
	t.Parallel()
	// 3,134 GB need 63 partitions of 50 GB, and 5 halve to 80.
	r := life(t, "hier-growth", nil)
	id := r.Key("id")
	near(t, "the partitions at the horizon", float64(*id.Growth.Horizon.Partitions), 80, 0)
	// Each of them is asked by 1,000 queries a second.
	near(t, "the need at the horizon", *id.Growth.Horizon.RUNeeded, 80*1000*3.39+8950, 8000)
	// The five hold 250 GB on day 87, and ten cannot serve the queries with 30,000 RU/s.
	near(t, "the day of the first split", *id.Life.OutgrownDay, (250*1024*1024-1e6)/3e6, 2)
	expectWinner(t, r, "nested", result.DecidedByCost)
	if r.Key("nested").Life.Cost >= id.Life.Cost {
		t.Errorf("the winner costs %g, and id %g", r.Key("nested").Life.Cost, id.Life.Cost)
	}
}

func TestGrowingTrafficBreaksAHotKeyOnItsDay(t *testing.T) {
	t.Parallel()
	const growth = "growth: {per_day: 1000, horizon: 2y, traffic: 4x}\nkeys:"
	key := life(t, "tie-hot-both", nil, "keys:", growth).Key("platform")
	// It takes 2.44 times its load, which comes after log(2.44)/log(4) of the horizon.
	near(t, "the day", *reason(t, key, result.ReasonNoThroughput).Day, 730*math.Log(2.44)/math.Log(4), 10)
}

func TestAFullValueHasNoHeadroom(t *testing.T) {
	t.Parallel()
	r := life(t, "full-headroom", nil)
	key := r.Keys[0]
	if key.Pass || key.Sizing.Headroom != nil || key.Sizing.Obstacle.Kind != result.ObstacleFull {
		t.Errorf("pass %v, sizing %+v", key.Pass, key.Sizing)
	}
	if headline := prose.Headline(r); !strings.Contains(headline, "already holds the 20 GB") {
		t.Errorf("the headline does not name the cause: %s", headline)
	}
}

func TestOneOverwhelmedKeyVoidsNoOther(t *testing.T) {
	t.Parallel()
	r := life(t, "one-bad-key", nil)
	expectPassing(t, r, "tenant")
	if !r.Complete {
		t.Errorf("the run has the problems %q", r.Problems)
	}
}

func TestADayOfBillionsIsModelled(t *testing.T) {
	t.Parallel()
	r := life(t, "day", nil)
	expectPassing(t, r, "user")
	user := r.Key("user")
	near(t, "the operations", float64(user.Operations), 86400*50000, 5)
	near(t, "RU an operation", user.RUPerOperation(), 0.45*10.95+0.5+0.05*3.9, 0.05)
	near(t, "the median", user.Latency.P50, 4.45, 0.3)
}

func TestWithoutAThroughputEachKeyGetsWhatItNeeds(t *testing.T) {
	t.Parallel()
	r := life(t, "day", nil, "container: {throughput: 600000}", "")
	expectPassing(t, r, "user", "id")
	for _, name := range []string{"user", "id"} {
		key := r.Key(name)
		bought := key.Budget * float64(len(key.Partitions))
		if math.Abs(bought-*key.Sizing.RUNeeded) > 1 || key.Luck != nil || key.Sizing.Headroom != nil {
			t.Errorf("%s ran on %g RU/s, with %+v", name, bought, key.Sizing)
		}
	}
	// contoso alone asks for 12% of 275,000 RU/s.
	near(t, "the hot tenant", r.Key("tenant").Sizing.Obstacle.RUPerSecond, 0.12*275000, 1000)

	unstated := writeScenario(t, edited(t, smallScenario, "container: {throughput: 2000, partitions: 2}", ""))
	invoke(t, nil, "run", "--no-sizing", unstated).expect(t, statusBadInput, "needs container.throughput")
	invoke(t, nil, "run", "--target", "emulator", "--throttle", "server", unstated).
		expect(t, statusBadInput, "does not choose what to spend")
}

func TestASpikeIsJudgedAtItsOwnLength(t *testing.T) {
	t.Parallel()
	// Half as much again as the budget of 5,000 RU/s uses up the second that is carried over in two.
	for length, passes := range map[string]bool{"1s": true, "20s": false} {
		phases := "[{for: 10s, rate: 100}, {for: " + length + ", rate: 750, spike: true}]"
		key := life(t, "ramp20", nil, "[{for: 20s, rate: 100, to: 560}]", phases).Keys[0]
		if key.Pass != passes {
			t.Errorf("a spike of %s: pass %v, with %+v", length, key.Pass, key.Reasons)
		}
	}
}

func TestTheExactEngineRefusesWhatItCannotRun(t *testing.T) {
	t.Parallel()
	invoke(t, nil, "run", "--engine", "exact", "testdata/life/day.yaml").expect(t, statusBadInput, "4,320,000,000")
}

// At one write a second, even the hottest key could take over 1,000 times its load.
func TestAHotKeyLosesUnderTheLightestLoad(t *testing.T) {
	t.Parallel()
	const tiny = `
items: {fields: {country: {values: {US: 90%, DE: 10%}}, user: {distinct: 500}}}
operations: {write: {kind: create}}
load: [{for: 1h, rate: 1}]
keys: {country: /country, `
	expectWinner(t, modelled(t, writeScenario(t, tiny+"user: /user}")), "user", result.DecidedByHotValue)
	r := modelled(t, writeScenario(t, tiny+"user: /user, id: /id}"))
	expectWinner(t, r, "id", result.DecidedByNothing)
	if headline := prose.Headline(r); !strings.HasPrefix(headline, "id and user tie") {
		t.Errorf("the headline is %q", headline)
	}
}
