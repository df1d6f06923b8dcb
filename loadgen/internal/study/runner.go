package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/jobs"
	"cosmos-loadgen/loadgen/internal/study/sizing"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Engine says which engine gives a design's figures.
type Engine string

// The choices.
const (
	// Auto is the exact engine for a small run, and else the demand engine. The verdict is the long run's,
	// unless the run breaks a limit by more than chance.
	Auto Engine = "auto"
	// Exact runs every operation, and judges and sizes the scenario's container by runs as they are written.
	Exact Engine = "exact"
	// Demand runs no operation. A trace is replayed all the same.
	Demand Engine = "demand"
)

// A run is small if it has at most so many operations, and is expected to make at most so many requests.
const smallOperations, smallRequests = 500_000, 3_000_000

// CheckExact refuses a design that is too large for the exact engine.
func CheckExact(d *design.Design, load float64) error {
	schedule := d.Source.Schedule(traffic.Pace{Load: load, Scale: 1})
	partitions := list.Sum(d.Layouts(), func(layout cosmos.Layout) int { return len(layout.Ranges) })
	switch {
	case schedule.Operations() > scenario.MaxTotalOperations:
		return fmt.Errorf("the load comes to %s operations, and the exact engine runs at most %s",
			format.Count(schedule.Operations()), format.Count(scenario.MaxTotalOperations))
	case len(outcome.Windows(schedule))*partitions > scenario.MaxPartitionMinutes:
		return fmt.Errorf("on %s partitions the exact engine runs at most %s minutes of ramps and spikes",
			format.Count(partitions), format.Count(scenario.MaxPartitionMinutes/partitions))
	}
	return nil
}

// runner runs one design on the engine that suits it.
type runner struct {
	ctx     context.Context
	design  *design.Design
	options Options
	// profiles and sizers hold one for each pool. They are nil where only a run as it is written was asked for.
	profiles []demand.Profile
	sizers   []*sizing.Sizer
	// longRun is what to expect of the design, where one run gave its figures and the long run its verdict.
	longRun *outcome.Outcome
	// err is the first error of a run that an oracle made.
	err error

	stages stages
	// tried is called after each run that an oracle made.
	tried func()
}

// newRunner returns one after an error too, which has no profiles.
func newRunner(ctx context.Context, d *design.Design, options Options) (*runner, error) {
	r := &runner{ctx: ctx, design: d, options: options}
	r.stages = r.newStages()
	if !r.needsProfiles() {
		return r, nil
	}
	var err error
	if r.profiles = options.Profiles; r.profiles == nil {
		samples := options.Samples
		if samples == 0 {
			samples = demand.SamplesFor(d, options.Load)
		}
		r.profiles, err = demand.NewProfiles(ctx, d, options.Load, samples, r.stages.sampling)
	}
	for i, profile := range r.profiles {
		sizer := sizing.New(d.Pools[i], profile)
		if options.Months > 0 {
			sizer.Roughen(options.Months)
		}
		if err == nil && hasDeadline(d) {
			sizer.MakeRoom(jobs.Raising(d.Pools[i], profile))
		}
		r.sizers = append(r.sizers, sizer)
	}
	if err == nil {
		r.followSizing()
		r.chooseModes()
	}
	return r, err
}

func (r *runner) needsProfiles() bool {
	d := r.design
	runSuffices := r.judgesAsWritten() && len(d.Scenario.Jobs) == 0 && !slices.ContainsFunc(d.Pools, r.asksOtherDates)
	return !r.options.NoSizing || !runSuffices || d.Unstated()
}

func (r *runner) judgesAsWritten() bool {
	return r.design.Scenario.Trace != nil || r.options.Engine == Exact
}

// ruPerOperation is what one pool adds to the mean operation.
func (r *runner) ruPerOperation(pool int, ran *outcome.Outcome) float64 {
	own := ran.Pools[pool]
	if r.profiles == nil {
		return own.DemandRU() / float64(max(1, ran.Total().Operations))
	}
	return r.profiles[pool].Place(own.Layout.Ranges, 0).Usage().RUPerOperation
}

// hotShare is the share of one pool's load that its hottest value draws.
func (r *runner) hotShare(pool int) float64 {
	profile := r.profiles[pool]
	hottest := profile.Isolate(func(unsplit cosmos.Ranges) cosmos.Ranges { return unsplit }).Hottest()
	total := profile.Place(cosmos.EvenRanges(1), 0).Estimate().Total
	if hottest.Value == nil || total == 0 {
		return 0
	}
	return min(1, hottest.RUPerSecond/total)
}

func nothingRun(d *design.Design, load float64) *outcome.Outcome {
	schedule := d.Source.Schedule(traffic.Pace{Load: load, Scale: 1})
	layouts := d.Layouts()
	for i := range layouts {
		offer := &layouts[i].Offer
		offer.Throughput = max(offer.Throughput, offer.Mode.Minimum(0))
	}
	return outcome.For(d.WithLayouts(layouts...), schedule, outcome.New)
}

// sized returns the design on the layouts that it is judged on.
func (r *runner) sized() *design.Design {
	d := r.design.WithLayouts(list.Map(r.sizers, (*sizing.Sizer).Layout)...)
	if len(d.Containers) == 1 || d.Scenario.Trace != nil || !d.Unstated() {
		return d
	}
	// An operation that meets several containers can break a limit that each of them keeps to.
	const tries = 8
	return cmp.Or(raiseUntil(d, tries, func(d *design.Design) bool { return len(r.longRunEndings(d)) == 0 }), d)
}

// raiseUntil gives each pool that was left to be sized a little more throughput, until the design passes. It returns
// nil if no try does.
func raiseUntil(d *design.Design, tries int, passes func(*design.Design) bool) *design.Design {
	const more = 1.03
	for range tries {
		if passes(d) {
			return d
		}
		layouts, changed := d.Layouts(), false
		for i, pool := range d.Pools {
			if offer := &layouts[i].Offer; pool.Unstated() {
				before, most := offer.Throughput, cosmos.MaxPartitionRU*float64(len(layouts[i].Ranges))
				offer.Throughput = min(most, offer.Mode.RoundUp(before*more))
				changed = changed || offer.Throughput != before
			}
		}
		if !changed {
			break
		}
		d = d.WithLayouts(layouts...)
	}
	return nil
}

// exact runs every operation. A design that overwhelms the engine fails on what it had done by then, and voids no
// other.
func (r *runner) exact(d *design.Design) (*outcome.Outcome, error) {
	options := exact.Options{Load: r.options.Load, Progress: r.stages.running}
	ran, err := exact.Run(r.ctx, d, options)
	if errors.Is(err, exact.ErrOverwhelmed) && !keptToLimits(ran) {
		return ran, nil
	}
	return ran, err
}

func keptToLimits(ran *outcome.Outcome) bool {
	breaks := func(t *outcome.Tally) bool { return !judge.Holds(t.Scenario, t.Rates) }
	return !breaks(ran.Tally) && !slices.ContainsFunc(ran.Summed(), breaks)
}

// run gives the design's figures.
func (r *runner) run() (*outcome.Outcome, error) {
	d := r.sized()
	if d.Scenario.Trace != nil {
		return r.replay(d)
	}
	if r.options.Engine == Exact {
		return r.exact(d)
	}
	operations := d.Source.Schedule(traffic.Pace{Load: r.options.Load, Scale: 1}).Operations()
	if r.options.Engine != Demand && operations <= smallOperations && CheckExact(d, r.options.Load) == nil {
		if expected := demand.ExpectCounts(d, r.profiles); expected.Total().Requests <= smallRequests {
			r.longRun = expected
			return r.exact(d)
		}
	}
	return demand.Expect(d, r.profiles, cmp.Or(r.options.Samples/5, demand.RoutedSamples)), nil
}

// replay runs a trace. A pool that was sized for it gets more throughput where the replay shows that it must.
func (r *runner) replay(d *design.Design) (ran *outcome.Outcome, err error) {
	const tries = 4
	raiseUntil(d, tries, func(d *design.Design) bool {
		ran, err = r.exact(d)
		return err != nil || keptToLimits(ran)
	})
	return ran, err
}

// breaches are the limits that one pool breaks on the layout of its run.
func (r *runner) breaches(pool int, ran *outcome.Outcome) []result.Reason {
	own := ran.Pools[pool]
	longRun := func() []result.Reason { return r.sizers[pool].Breaches(own.Layout) }
	reasons := r.judged(ran, own, longRun)
	if len(reasons) == 0 && r.asksOtherDates(r.design.Pools[pool]) {
		reasons = longRun()
		for i := range reasons {
			reasons[i].OnAnotherDate = true
		}
	}
	return judge.Blame(own, r.ownBreaches(reasons))
}

// asksOtherDates reports whether a pool that passes its trace's replay is judged on other dates too.
func (r *runner) asksOtherDates(pool design.Pool) bool {
	return r.options.Engine != Exact && pool.DiffersByDate()
}

// ownBreaches leaves out how operations end, where that takes more than one call to say.
func (r *runner) ownBreaches(reasons []result.Reason) []result.Reason {
	if r.design.Listed.Plain {
		return reasons
	}
	return slices.DeleteFunc(reasons, isEnding)
}

func isEnding(r result.Reason) bool {
	return r.Code == result.ReasonFailed || r.Code == result.ReasonLatency
}

// endings are the breaches that ownBreaches leaves out: operations that fail, or are slow, over all their steps.
func (r *runner) endings(ran *outcome.Outcome) []result.Reason {
	if r.design.Listed.Plain {
		return nil
	}
	longRun := func() []result.Reason { return r.longRunEndings(r.design.WithLayouts(ran.Layouts()...)) }
	reasons := r.judged(ran, ran.Tally, longRun)
	return slices.DeleteFunc(reasons, func(r result.Reason) bool { return !isEnding(r) })
}

func (r *runner) longRunEndings(d *design.Design) []result.Reason {
	if d.Listed.Plain || d.Scenario.Trace != nil {
		return nil
	}
	return judge.Breaches(d.Containers[0].Scenario, demand.Endings(d, r.profiles))
}

// judged chooses between what a run showed and what the long run would.
func (r *runner) judged(ran *outcome.Outcome, counted *outcome.Tally, longRun func() []result.Reason) []result.Reason {
	switch {
	case ran.Expected:
		return longRun()
	case r.judgesAsWritten():
		return judge.Load(counted)
	default:
		return judge.Reconcile(longRun(), counted)
	}
}
