// Package sensitivity finds the guesses in a scenario that would change the answer, if they were off.
package sensitivity

import (
	"context"
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const (
	// mostOff is the factor by which a guess is tried too low and too high.
	mostOff = 4
	// halvings narrow a flip down to within a fifth.
	halvings = 3
	// samples is how many operations each rough study looks at, and mostRivals how many designs are studied again.
	samples    = 8000
	mostRivals = 5
)

// contest is the best design and those that could beat it.
type contest struct {
	ctx context.Context
	// designs begins with the best.
	designs []*design.Design
	load    float64
}

// Flips tries each guess of a scenario whose designs have been studied and judged. A trace's rows are no guesses.
func Flips(ctx context.Context, studies []*study.Study, verdict judge.Verdict, load float64) ([]result.Flip, error) {
	c := &contest{ctx: ctx, designs: rivals(studies, verdict), load: load}
	if len(c.designs) < 2 || c.designs[0].Scenario.Trace != nil {
		return nil, nil
	}
	s := c.designs[0].Scenario
	// Where even the scenario as it is flips in a rough study, rough studies can tell nothing.
	if winner, err := c.newWinner(s); winner != "" || err != nil {
		return nil, err
	}
	all := guesses(s)
	found := make([]result.Flip, 2*len(all))
	err := study.SideBySide(len(found), func(i int) (err error) {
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
	s := c.designs[0].Scenario
	flip, stands := g.Flip, g.From
	flip.To = extreme
	flip.Winner, err = c.newWinner(g.with(s, extreme))
	for i := 0; i < halvings && err == nil && flip.Winner != ""; i++ {
		middle := math.Sqrt(stands * flip.To)
		var winner string
		if winner, err = c.newWinner(g.with(s, middle)); winner == "" {
			stands = middle
		} else {
			flip.To, flip.Winner = middle, winner
		}
	}
	flip.From, flip.To = outcome.Round(flip.From, 4), twoDigits(flip.To)
	return flip, err
}

func twoDigits(x float64) float64 { return outcome.Round(x, max(0, 1-int(math.Floor(math.Log10(x))))) }

// newWinner names the design that clearly beats the best one in another scenario, if any does. A tie changes nothing.
func (c *contest) newWinner(changed *scenario.Scenario) (string, error) {
	s, source, err := traffic.New(changed)
	if err != nil {
		return "", err
	}
	studies := make([]*study.Study, len(c.designs))
	for i, d := range c.designs {
		studies[i], err = study.Rough(c.ctx, design.New(s, source, d.Listed), c.load, samples)
		if err != nil {
			return "", err
		}
	}
	verdict := judge.Decide(study.Entries(studies))
	if len(verdict.Ranking) == 0 || slices.Contains(verdict.Ranking[:1+verdict.Ties], 0) {
		return "", nil
	}
	return c.designs[verdict.Ranking[0]].Name, nil
}
