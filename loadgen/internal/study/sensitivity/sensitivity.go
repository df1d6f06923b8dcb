// Package sensitivity asks how sure a verdict is: what each design would cost if one thing were otherwise, and which of
// the scenario's guesses would change the winner.
package sensitivity

import (
	"cmp"
	"context"
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/progress"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const (
	// mostOff is the factor by which a guess is tried too low and too high.
	mostOff = 4
	// halvings narrow a flip down to within a fifth.
	halvings = 3
	// mostRivals is how many of the best designs are studied again.
	mostRivals = 3
)

// contest is the best design and those that could beat it.
type contest struct {
	ctx      context.Context
	scenario *scenario.Scenario
	// designs begins with the best.
	designs []*design.Design
	options study.Options
}

// Ask takes a scenario whose designs have been studied and judged.
func Ask(
	ctx context.Context, s *scenario.Scenario, studies []*study.Study, verdict judge.Verdict, options study.Options,
) ([]result.WhatIf, []result.Flip, error) {
	const fewer, months = 50, 6
	samples := cmp.Or(options.Samples, demand.MostSamples) / fewer
	c := &contest{ctx, s, rivals(studies, verdict), study.Options{Load: options.Load, Samples: samples, Months: months}}
	// A trace's rows are no guesses.
	if len(c.designs) < 2 || s.Trace != nil {
		whatIfs, err := askWhatIfs(ctx, s, studies, options)
		return whatIfs, nil, err
	}
	parts := progress.Weighted(options.Progress, 3, 2)
	options.Progress = parts[0]
	whatIfs, err := askWhatIfs(ctx, s, studies, options)
	if err != nil {
		return nil, nil, err
	}
	flips, err := c.flips(parts[1])
	return whatIfs, flips, err
}

// flips tries each guess.
func (c *contest) flips(report func(share float64)) ([]result.Flip, error) {
	s := c.scenario
	// Where even the scenario as it is flips in a rough study, rough studies can tell nothing.
	if winner, err := c.newWinner(s, c.designs); winner != "" || err != nil {
		return nil, err
	}
	all := guesses(s)
	found := make([]result.Flip, 2*len(all))
	parts := progress.Split(report, len(found))
	err := study.SideBySide(len(found), func(i int) (err error) {
		defer parts[i](1)
		g := all[i/2]
		extreme := g.From / mostOff
		if i%2 == 1 {
			extreme = max(g.From, min(g.From*mostOff, g.most))
		}
		found[i], err = c.flip(g, extreme)
		return err
	})
	return slices.DeleteFunc(found, func(f result.Flip) bool { return f.Winner == "" }), err
}

// rivals returns the passing designs, best first, and then those that another load or size could make pass.
func rivals(studies []*study.Study, verdict judge.Verdict) []*design.Design {
	var designs []*design.Design
	for rank, i := range verdict.Ranking {
		// No guess makes up for so much, and a design is slow to study for the same reasons that it is dear.
		if rank > 1 && studies[i].Entry().Cost > mostOff*mostOff*studies[verdict.Ranking[1]].Entry().Cost {
			continue
		}
		designs = append(designs, studies[i].Design)
	}
	for i, s := range studies {
		if len(verdict.Ranking) > 0 && !verdict.Rulings[i].Pass && !s.BreaksARule() {
			designs = append(designs, s.Design)
		}
	}
	return list.First(designs, mostRivals)
}

// flip looks for the figure nearest to the written one at which the answer changes, up to an extreme.
func (c *contest) flip(g guess, extreme float64) (flip result.Flip, err error) {
	s := c.scenario
	flip, stands := g.Flip, g.From
	flip.To = extreme
	flip.Winner, err = c.newWinner(g.with(s, extreme), c.designs)
	finalists := list.Where(c.designs, func(d *design.Design) bool {
		return d == c.designs[0] || d.Name == flip.Winner
	})
	for i := 0; i < halvings && err == nil && flip.Winner != ""; i++ {
		middle := math.Sqrt(stands * flip.To)
		var winner string
		if winner, err = c.newWinner(g.with(s, middle), finalists); winner == "" {
			stands = middle
		} else {
			flip.To, flip.Winner = middle, winner
		}
	}
	flip.From, flip.To = outcome.Round(flip.From, 4), twoDigits(flip.To)
	return flip, err
}

func twoDigits(x float64) float64 { return outcome.Round(x, max(0, 1-int(math.Floor(math.Log10(x))))) }

// newWinner names the design that clearly beats the first in another scenario, if any does. A close call changes
// nothing.
func (c *contest) newWinner(changed *scenario.Scenario, designs []*design.Design) (string, error) {
	s, source, err := traffic.New(changed)
	if err != nil {
		return "", err
	}
	entries := make([]judge.Entry, len(designs))
	for i, d := range slices.Backward(designs) {
		if i == 0 && len(judge.Decide(entries[1:]).Ranking) == 0 {
			return "", nil // no rival passes
		}
		if entries[i], err = study.Glance(c.ctx, d.Under(s, source), c.options); err != nil {
			return "", err
		}
	}
	verdict := judge.Decide(entries)
	if slices.Contains(verdict.Ranking[:1+verdict.Ties], 0) {
		return "", nil
	}
	return designs[verdict.Ranking[0]].Name, nil
}
