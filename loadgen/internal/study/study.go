// Package study asks the model what-ifs: how much throughput a key needs, how much load it takes, whether it passes by
// luck, what growth does to it, which other key would do better, and what changing it would take.
//
// A search starts from an estimate on the key's Demand, and its answer is then verified by full runs.
package study

import (
	"context"
	"errors"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/model"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/reports"
)

// Options says how to study a key.
type Options struct {
	// Load multiplies every rate.
	Load float64
	// NoSizing leaves out the searches, each of which runs the scenario several more times.
	NoSizing bool
	// Progress, if set, is told now and then about what share of the work is done.
	Progress func(share float64)
}

// typicalRuns is about how many runs the searches take, for showing progress.
const typicalRuns = 16

// inquiry is the study of one key. After an error its runs stop, and its answers mean nothing.
type inquiry struct {
	ctx context.Context
	Options
	runs int
	err  error
}

// Evaluate runs a key on the scenario's container, judges it, and sizes it. After an error it still returns what was
// counted, as a key that does not pass.
func Evaluate(ctx context.Context, c *keys.Candidate, options Options) (reports.Key, error) {
	q := &inquiry{ctx: ctx, Options: options}
	tally, elapsed, err := model.Run(ctx, model.Trial{Candidate: c, Layout: c.Layout(), Load: q.Load, Progress: q.nextRun()})
	q.err = err
	load, batches := judge.Load(tally), judge.Batches(tally)
	key := reports.Key{
		Name: c.Key.Name, Expression: c.Key.Expression, Paths: c.Key.Paths(), Atomic: len(batches) == 0,
		Reasons: slices.Concat([]reports.Reason{}, batches, c.Breaches(), load), Figures: tally.Figures(elapsed),
	}
	broken := len(key.Reasons) > len(load)
	growth, storage := project(c)
	key.Growth, key.Reasons = growth, append(key.Reasons, storage...)
	if !q.NoSizing && q.err == nil {
		q.size(c, &key, len(load) == 0, broken || len(storage) > 0)
	}
	if q.err != nil {
		key.Reasons = append(key.Reasons, reports.Reason{Code: reports.ReasonUnfinished})
	}
	if key.Pass = len(key.Reasons) == 0; key.Pass {
		key.Reasons = []reports.Reason{}
	}
	return key, q.err
}

// size adds the searches' answers to a key. holds is whether its own run kept to the limits, and broken whether it
// fails whatever the throughput.
func (q *inquiry) size(c *keys.Candidate, key *reports.Key, holds, broken bool) {
	demand := q.profile(c, 1)
	sizing := reports.Sizing{Need: q.need(c, demand), Headroom: q.headroom(c, demand, holds)}
	var luck *reports.Luck
	if !broken && sizing.Headroom != nil {
		luck = q.luck(c, demand, *sizing.Headroom, holds)
		sizing.PassesWithSlack = !holds && q.holdsWithSlack(c, *sizing.Headroom)
	}
	var horizon *reports.Need
	if c.Scenario.Growth != nil {
		grown := c.AtHorizon()
		horizon = new(q.need(grown, q.profile(grown, 1)))
	}
	if q.err != nil {
		return
	}
	key.Sizing, key.Luck = &sizing, luck
	if horizon == nil {
		return
	}
	if key.Growth.Horizon = horizon; horizon.RUNeeded == nil {
		sizing.PassesWithSlack = false
		key.Reasons = append(key.Reasons, reports.Reason{
			Code: reports.ReasonNoThroughput, Phase: horizon.Obstacle.Phase, HotValue: horizon.Obstacle.Value,
			Value: horizon.Obstacle.RUPerSecond, Limit: horizon.Obstacle.Ceiling,
		})
	}
}

// holds runs the scenario at a multiple of its load, and reports whether the layout keeps to the limits.
func (q *inquiry) holds(c *keys.Candidate, layout cosmos.Layout, multiple float64) bool {
	if q.err != nil {
		return false
	}
	trial := model.Trial{Candidate: c, Layout: layout, Load: q.Load * multiple, Brief: true, Progress: q.nextRun()}
	tally, _, err := model.Run(q.ctx, trial)
	if q.err = err; errors.Is(err, model.ErrOverwhelmed) {
		q.err = nil
	}
	return err == nil && len(judge.Load(tally)) == 0
}

// nextRun returns the progress function of the next run.
func (q *inquiry) nextRun() func(float64) {
	if q.Progress == nil {
		return nil
	}
	done, total := float64(q.runs), float64(max(typicalRuns, q.runs+2))
	if q.runs++; q.NoSizing {
		total = 1
	}
	return func(share float64) { q.Progress((done + share) / total) }
}

func (q *inquiry) operations(c *keys.Candidate) float64 {
	return c.Source.Schedule(traffic.Pace{Load: q.Load, Scale: 1}).Operations()
}

// lastHolding finds, from a guess, an n between low and high for which holds(n) is true and holds(n+1) is false or
// n is high. It returns low-1 if holds(low) is false. holds need not be monotonic.
func lastHolding(guess, low, high int, holds func(n int) bool) int {
	good, bad := low-1, high+1
	stride := max(1, max(guess, -guess)/100)
	for n := min(max(guess, low), high); good+1 < bad; stride *= 2 {
		if holds(n) {
			good = n
		} else {
			bad = n
		}
		switch {
		case bad > high:
			n = min(good+stride, high)
		case good < low:
			n = max(bad-stride, low)
		default:
			n = good + (bad-good)/2
		}
	}
	return good
}
