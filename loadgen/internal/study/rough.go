package study

import (
	"context"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// rough is a study in the making, from a small sample and with no run. It suits a search over many designs or
// scenarios, as long as rough studies are compared only with one another.
type rough struct {
	// runner is nil for a design that fails at any throughput.
	*runner
	design     *design.Design
	containers []*Container
	pools      []*Pool
	// reasons are those that are no one container's.
	reasons []result.Reason
}

// Rough studies what ranks a design, and what the scenario's own containers need.
func Rough(ctx context.Context, d *design.Design, load float64, samples int) (*Study, error) {
	const months = 6
	r, err := begin(ctx, d, Options{Load: load, Samples: samples, Months: months}, judge.Logged)
	if r.runner == nil {
		return r.study(), err
	}
	sized := r.judgeLoad()
	holds := list.Map(r.pools, func(p *Pool) bool { return len(p.Reasons) == 0 })
	r.addLives()
	r.addTieBreaks()
	for i, pool := range sized.Pools {
		r.sizers[i].Price(r.pools[i].Sizing)
		if !pool.Unstated() {
			r.pools[i].Sizing.Need = r.sizers[i].StatedNeed(sizing.Judged{Layout: pool.Layout(), Holds: holds[i]})
		}
	}
	return r.withJobs(), nil
}

// Glance is only as much of Rough as tells a clear winner.
func Glance(ctx context.Context, d *design.Design, options Options) (judge.Entry, error) {
	r, err := begin(ctx, d.Coarsely(), options, judge.Logged)
	if r.runner != nil {
		r.judgeLoad()
	}
	if len(r.study().Reasons) > 0 || err != nil {
		return r.study().Entry(), err
	}
	r.addLives()
	return r.withJobs().Entry(), nil
}

// Anew studies the new containers that a design needs, whatever the scenario's own have or have had. It passes if some
// throughput is enough up to the horizon.
func Anew(ctx context.Context, d *design.Design, options Options) (*Study, error) {
	r, err := begin(ctx, d, options, func(*design.Container) []result.Reason { return nil })
	if r.runner == nil {
		return r.study(), err
	}
	r.addLives()
	r.addTieBreaks()
	for _, p := range r.pools {
		if len(p.Reasons) == 0 && !p.Sizing.Life.Lasts() {
			p.Reasons = []result.Reason{{Code: result.ReasonNoThroughput}}
		}
	}
	return r.withJobs(), nil
}

// begin finds what fails a design at any throughput, and samples one that passes that.
func begin(
	ctx context.Context, d *design.Design, options Options, past func(*design.Container) []result.Reason,
) (*rough, error) {
	const operationsPerBatch = 10
	r := &rough{design: d, containers: project(d)}
	r.pools = poolsOf(d, r.containers)
	for _, c := range r.containers {
		splits := judge.Splits(c.Container, options.Samples/operationsPerBatch)
		c.Reasons = slices.Concat(splits, c.Breaches(), past(c.Container), c.Growth.Reasons())
	}
	if len(r.study().Reasons) > 0 {
		return r, ctx.Err()
	}
	sampled, err := newRunner(ctx, d, options)
	switch {
	case err != nil:
	case slices.ContainsFunc(sampled.profiles, demand.SplitsTracedBatches):
		r.reasons = []result.Reason{{Code: result.ReasonSplitBatch}}
	default:
		r.runner, r.design = sampled, sampled.design
	}
	return r, err
}

func (r *rough) study() *Study { return together(r.design, r.containers, r.pools, r.reasons) }

// withJobs is the study of a design that has been sampled.
func (r *rough) withJobs() *Study {
	s := r.study()
	if len(r.design.Scenario.Jobs) > 0 {
		s.addJobs(r.runner, r.sized())
	}
	return s
}

// judgeLoad returns the design on the layouts that it was judged on.
func (r *rough) judgeLoad() *design.Design {
	sized := r.sized()
	for i, p := range r.pools {
		p.Reasons = r.ownBreaches(r.sizers[i].Breaches(sized.Pools[i].Layout()))
	}
	r.reasons = r.longRunEndings(sized)
	return sized
}

func (r *rough) addLives() {
	for i, p := range r.pools {
		p.addSizing(r.sizers[i].Rank())
	}
}

func (r *rough) addTieBreaks() {
	for i, p := range r.pools {
		p.RUPerOperation = r.profiles[i].Place(r.sizers[i].Layout().Ranges, 0).Usage().RUPerOperation
		p.HotShare = r.hotShare(i)
	}
}
