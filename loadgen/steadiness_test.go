package main

import (
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

var (
	steadySeeds = flag.Uint64("seeds", 0, "try each shipped scenario on so many seeds at three lengths, and not on one")
	boughtRuns  = flag.Uint64("runs", 4, "run each shipped winner on so many seeds, on what it is told to buy")
)

// atLength returns a shipped scenario on another seed, with its phases so many times as long.
func atLength(t *testing.T, name string, seed uint64, times time.Duration) []*design.Design {
	t.Helper()
	s, err := scenario.Parse(name, strings.NewReader(readText(t, "../scenarios/"+name+".yaml")))
	if err != nil {
		t.Fatal(err)
	}
	s.Seed = seed
	for i := range s.Phases {
		if !s.Phases[i].Spike { // a spike's length is part of what it says
			s.Phases[i].Duration *= times
		}
	}
	s, source, err := traffic.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return design.All(s, source)
}

func winnerOf(t *testing.T, designs []*design.Design) int {
	t.Helper()
	options := study.Options{Load: 1, Engine: study.Demand, Samples: 2 * roughSamples}
	studies, err := study.All(t.Context(), designs, options)
	if err != nil {
		t.Fatal(err)
	}
	return append(judge.Decide(study.Entries(studies)).Ranking, -1)[0]
}

// holdsOn runs every operation on some containers. A day is run at its busiest.
func holdsOn(t *testing.T, d *design.Design, bought []cosmos.Layout) bool {
	t.Helper()
	source := d.Source
	if source.Schedule(traffic.Pace{Load: 1, Scale: 1}).Duration() >= scenario.Day {
		source, _ = traffic.Busiest(t.Context(), source, 1) // only a trace can fail
	}
	played := design.New(d.Scenario, source, d.Listed).WithLayouts(bought...)
	ran, err := exact.Run(t.Context(), played, exact.Options{Load: 1, Brief: true})
	if err != nil {
		t.Fatal(err)
	}
	breaches := judge.Load(ran.Tally)
	for _, c := range ran.Summed() {
		breaches = append(breaches, judge.Load(c)...)
	}
	for _, r := range breaches {
		t.Logf("seed %d: %s in %s is %g, against %g", d.Scenario.Seed, r.Code, r.Phase, r.Value, r.Limit)
	}
	return len(breaches) == 0
}

// layoutsOf returns the containers that a result says a design needs, by one of its figures.
func layoutsOf(d *design.Design, key *result.Key, figure func(*result.Sizing) *result.Need) []cosmos.Layout {
	results := key.Containers
	if results == nil {
		results = []result.Key{*key}
	}
	var layouts []cosmos.Layout
	for i, c := range d.Containers {
		need, offer := figure(results[i].Sizing), c.Scenario.Container.Offer
		offer.Throughput, offer.Redistribution = *need.RUNeeded, nil
		ranges := design.NewPool(c).RangesHolding(cosmos.EvenRanges(*need.Partitions), c.Stored().Bytes)
		layouts = append(layouts, cosmos.Layout{Ranges: ranges, Offer: offer, Scale: 1})
	}
	return layouts
}

// purchases are the two things that a report says to buy.
var purchases = map[string]func(*result.Sizing) *result.Need{
	"new":    func(s *result.Sizing) *result.Need { return s.NewContainer },
	"needed": func(s *result.Sizing) *result.Need { return &s.Need },
}

// otherSeeds leaves out a shipped scenario's own, which is 1.
func otherSeeds(count uint64) []uint64 {
	var seeds []uint64
	for seed := range count {
		seeds = append(seeds, seed+2)
	}
	return seeds
}

// variants are the seeds and the lengths that a shipped scenario is tried on.
func variants() (seeds []uint64, lengths []time.Duration) {
	if *steadySeeds == 0 {
		return otherSeeds(1), []time.Duration{3}
	}
	return otherSeeds(*steadySeeds), []time.Duration{1, 3, 10}
}

func expectSameWinner(t *testing.T, name string, winner int) {
	t.Helper()
	seeds, lengths := variants()
	for _, times := range lengths {
		for _, seed := range seeds {
			if got := winnerOf(t, atLength(t, name, seed, times)); got != winner {
				t.Errorf("on seed %d, %d times as long, key %d wins and not key %d", seed, times, got, winner)
			}
		}
	}
}

// expectPasses wants 19 of 20 seeds to pass, with the phases so many times as long.
func expectPasses(t *testing.T, name string, winner int, bought []cosmos.Layout, times time.Duration, seeds []uint64) {
	t.Helper()
	passes := 0
	for _, seed := range seeds {
		if holdsOn(t, atLength(t, name, seed, times)[winner], bought) {
			passes++
		}
	}
	t.Logf("%d times as long, %d of %d seeds pass", times, passes, len(seeds))
	if passes < len(seeds)-len(seeds)/20 {
		t.Errorf("%d times as long, too few seeds pass on what the report says to buy", times)
	}
}

func expectPassesAtAnyLength(t *testing.T, name string, winner int, bought []cosmos.Layout) {
	t.Helper()
	expectPasses(t, name, winner, bought, 1, otherSeeds(max(*boughtRuns, *steadySeeds)))
	seeds, lengths := variants()
	for _, times := range lengths {
		if times > 1 {
			expectPasses(t, name, winner, bought, times, seeds)
		}
	}
}

func TestShippedVerdictsOutlastSeedAndLength(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for _, name := range shippedNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shipped := readResult(t, writeFile(t, "result.json", recordShipped(t, name).files[name+".json"]))
			best := *shipped.Verdict.Best
			winner := slices.IndexFunc(shipped.Keys, func(k result.Key) bool { return k.Name == best })
			t.Run("winner", func(t *testing.T) { expectSameWinner(t, name, winner) })
			written := atLength(t, name, 1, 1)[winner]
			var tried []cosmos.Layout
			for purchase, figure := range purchases {
				bought := layoutsOf(written, &shipped.Keys[winner], figure)
				if !reflect.DeepEqual(bought, tried) {
					t.Run(purchase, func(t *testing.T) { expectPassesAtAnyLength(t, name, winner, bought) })
				}
				tried = bought
			}
		})
	}
}
