package study_test

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

var chanceSeeds = flag.Int("seeds", 10, "how many seeds each marginal scenario is run on")

// marginal is writes that ask about the whole budget of each partition, at a load of 1.
type marginal struct {
	partitions int
	// grain is a write's charge over the budget of 1,000 RU/s.
	grain float64
	// load has %[1]g for the rate that fills the budgets.
	load            string
	container, more string
}

func (m marginal) design(t *testing.T, seed int) *design.Design {
	t.Helper()
	return scenariotest.Designs(t, fmt.Sprintf(`
seed: %d
container: {throughput: %d, partitions: %d, %s}
items: {fields: {user: {distinct: 1000}}}
operations: {write: {kind: create, ru: %g}}
load: %s
keys: {id: /id}
%s`, seed, 1000*m.partitions, m.partitions, m.container, 1000*m.grain,
		fmt.Sprintf(m.load, float64(m.partitions)/m.grain), m.more))[0]
}

// mostLoad is the largest multiple of its load at which a design passes in the long run, with no margin at all.
func mostLoad(t *testing.T, d *design.Design) float64 {
	t.Helper()
	profiles, err := demand.NewProfiles(t.Context(), d, 1, demand.MostSamples, nil)
	if err != nil {
		t.Fatal(err)
	}
	layout := d.Pools[0].Layout()
	placement := profiles[0].Place(layout.Ranges, 0)
	passes, fails := 0.001, 10.0
	for fails/passes > 1.0001 {
		if middle := math.Sqrt(passes * fails); judge.Holds(d.Scenario, placement.Rates(layout.Offer, middle, true)) {
			passes = middle
		} else {
			fails = middle
		}
	}
	return passes
}

func TestNoSeedOverrulesTheLongRun(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	const (
		short = "[{for: 30s, rate: %[1]g}]"
		long  = "[{for: 20m, rate: %[1]g}]"
	)
	spike := func(length string) string {
		return "[{for: 10s, rate: 0.1}, {for: " + length + ", rate: %[1]g, spike: true}, {for: 20s, rate: 0.1}]"
	}
	for name, m := range map[string]marginal{
		"fine":                   {partitions: 1, grain: 0.005, load: short},
		"fine and long":          {partitions: 1, grain: 0.005, load: long},
		"medium and long":        {partitions: 1, grain: 0.05, load: long},
		"coarse":                 {partitions: 1, grain: 0.4, load: short},
		"coarse and long":        {partitions: 1, grain: 0.4, load: long},
		"a second":               {partitions: 4, grain: 0.4, load: "[{for: 1s, rate: %[1]g}]"},
		"larger than the budget": {partitions: 1, grain: 5, load: long},
		"many partitions":        {partitions: 50, grain: 0.07, load: short},
		"no retries":             {partitions: 4, grain: 0.1, load: short, more: "client: {retries: 0}"},
		"limits of nothing":      {partitions: 4, grain: 0.1, load: short, more: "limits: {throttled: 0%, failed: 0%}"},
		"a p99":                  {partitions: 1, grain: 0.05, load: short, more: "limits: {p99: 100ms}"},
		"loose limits":           {partitions: 1, grain: 0.05, load: long, more: "limits: {throttled: 100%}"},
		"a ramp":                 {partitions: 4, grain: 0.05, load: "[{for: 10m, rate: 1, to: %[1]g}]"},
		"a short spike":          {partitions: 4, grain: 0.01, load: spike("3s")},
		"a coarse spike":         {partitions: 1, grain: 0.4, load: spike("1m")},
		"a long spike":           {partitions: 1, grain: 0.05, load: spike("1h")},
		"a spike on the bank":    {partitions: 1, grain: 0.05, load: spike("20m"), container: "burst: true"},
		"a coarse one on it":     {partitions: 1, grain: 0.4, load: spike("20m"), container: "burst: true"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			load, unlucky := mostLoad(t, m.design(t, 1)), 0
			for seed := range *chanceSeeds {
				ran, err := exact.Run(t.Context(), m.design(t, seed), exact.Options{Load: load, Brief: true})
				if err != nil {
					t.Fatal(err)
				}
				if !judge.Holds(ran.Scenario, ran.Rates) {
					unlucky++
				}
				for _, r := range judge.Reconcile(nil, ran.Tally) {
					t.Errorf("seed %d fails: %s is %g, against %g", seed, r.Code, r.Value, r.Limit)
				}
			}
			t.Logf("at %.4f of the budget, %d of %d runs break a limit by chance", load, unlucky, *chanceSeeds)
		})
	}
}
