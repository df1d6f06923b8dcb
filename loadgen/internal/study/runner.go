package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/progress"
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
	partitions := 0
	for _, layout := range d.Layouts() {
		partitions += len(layout.Ranges)
	}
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
	// profiles and sizers hold one for each container. They are nil where a run as it is written is all that was asked
	// for.
	profiles []demand.Profile
	sizers   []*sizing.Sizer
	// longRun is what to expect of the design, where one run gave its figures and the long run its verdict.
	longRun *outcome.Outcome
	// err is the first error of a run that an oracle made.
	err error
}

func newRunner(ctx context.Context, d *design.Design, options Options, samples int) (*runner, error) {
	r := &runner{ctx: ctx, design: d, options: options}
	runSuffices := r.judgesAsWritten() && !slices.ContainsFunc(d.Containers(), r.asksOtherDates)
	if options.NoSizing && runSuffices && !d.Unstated() {
		return r, nil
	}
	profiles, err := demand.NewProfiles(ctx, d, options.Load, samples)
	if err != nil {
		return nil, err
	}
	r.profiles = profiles
	for i, c := range d.Containers() {
		r.sizers = append(r.sizers, sizing.New(c, profiles[i]))
	}
	return r, nil
}

func (r *runner) judgesAsWritten() bool {
	return r.design.Scenario.Trace != nil || r.options.Engine == Exact
}

// ruPerOperation is what one container adds to the mean operation.
func (r *runner) ruPerOperation(container int, ran *outcome.Outcome) float64 {
	own := ran.EachContainer()[container]
	if r.profiles == nil {
		return own.DemandRU() / float64(max(1, ran.Total().Operations))
	}
	return r.profiles[container].Place(own.Layout.Ranges, 0).Usage().RUPerOperation
}

// hotShare is the share of one container's load that its hottest value draws.
func (r *runner) hotShare(container int) float64 {
	profile := r.profiles[container]
	hottest := profile.Apart(func(unsplit cosmos.Ranges) cosmos.Ranges { return unsplit }).Hottest()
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
	return outcome.NewTallies(d, schedule, layouts, outcome.New).Outcome(0)
}

// layouts are the containers that the design is judged on.
func (r *runner) layouts() []cosmos.Layout {
	layouts := r.design.Layouts()
	for i, sizer := range r.sizers {
		layouts[i] = sizer.Layout()
	}
	if len(layouts) == 1 || r.design.Scenario.Trace != nil || !r.design.Unstated() {
		return layouts
	}
	// An operation that meets several containers can break a limit that each of them keeps to.
	const tries = 8
	tried := layouts
	for range tries {
		if len(r.longRunEndings(tried)) == 0 {
			return tried
		}
		tried = r.raised(tried)
	}
	return layouts
}

// raised gives a little more throughput to each container that was left to be sized.
func (r *runner) raised(layouts []cosmos.Layout) []cosmos.Layout {
	const more = 1.03
	layouts = slices.Clone(layouts)
	for i, c := range r.design.Containers() {
		if c.Scenario.Container.Unstated() {
			offer, most := &layouts[i].Offer, cosmos.MaxPartitionRU*float64(len(layouts[i].Ranges))
			offer.Throughput = min(most, offer.Mode.RoundUp(offer.Throughput*more))
		}
	}
	return layouts
}

// exact runs every operation. A design that overwhelms the engine fails on what it had done by then, and voids no
// other.
func (r *runner) exact(layouts []cosmos.Layout) (*outcome.Outcome, error) {
	options := engine.Options{Load: r.options.Load, Progress: progress.Part(r.options.Progress, 0.1, 0.8)}
	ran, err := exact.Run(r.ctx, r.design.WithLayouts(layouts), options)
	if errors.Is(err, exact.ErrOverwhelmed) && !keptToLimits(ran) {
		return ran, nil
	}
	return ran, err
}

func keptToLimits(ran *outcome.Outcome) bool {
	breaks := func(o *outcome.Outcome) bool { return !judge.Holds(o.Scenario, o.Rates) }
	return !breaks(ran) && !slices.ContainsFunc(ran.Containers, breaks)
}

// run gives the design's figures.
func (r *runner) run() (*outcome.Outcome, error) {
	layouts := r.layouts()
	if r.design.Scenario.Trace != nil {
		return r.replay(layouts)
	}
	if r.options.Engine == Exact {
		return r.exact(layouts)
	}
	expected := demand.Expect(r.design, r.profiles, layouts)
	small := expected.Schedule.Operations() <= smallOperations && expected.Total().Requests <= smallRequests &&
		CheckExact(r.design.WithLayouts(layouts), r.options.Load) == nil
	if r.options.Engine == Demand || !small {
		return expected, nil
	}
	r.longRun = expected
	return r.exact(layouts)
}

// replay runs a trace. A container that was sized for it gets more throughput where the replay shows that it must.
func (r *runner) replay(layouts []cosmos.Layout) (*outcome.Outcome, error) {
	const tries = 4
	sameThroughput := func(a, b cosmos.Layout) bool { return a.Offer.Throughput == b.Offer.Throughput }
	for try := 1; ; try++ {
		ran, err := r.exact(layouts)
		more := r.raised(layouts)
		if err != nil || keptToLimits(ran) || try == tries || slices.EqualFunc(layouts, more, sameThroughput) {
			return ran, err
		}
		layouts = more
	}
}

// breaches are the limits that one container breaks on the layout of its run.
func (r *runner) breaches(container int, ran *outcome.Outcome) []result.Reason {
	own := ran.EachContainer()[container]
	longRun := func() []result.Reason { return r.sizers[container].Breaches(own.Layout) }
	reasons := r.judged(own, longRun)
	if len(reasons) == 0 && r.asksOtherDates(r.design.Containers()[container]) {
		reasons = longRun()
		for i := range reasons {
			reasons[i].OnAnotherDate = true
		}
	}
	return r.ownBreaches(reasons)
}

// asksOtherDates reports whether a container that passes its trace's replay is judged on other dates too.
func (r *runner) asksOtherDates(c *design.Design) bool {
	return r.options.Engine != Exact && c.DiffersByDate()
}

// ownBreaches leaves out how operations end, where that takes more than one call to say.
func (r *runner) ownBreaches(reasons []result.Reason) []result.Reason {
	if r.design.Listed.Design == nil {
		return reasons
	}
	return slices.DeleteFunc(reasons, isEnding)
}

func isEnding(r result.Reason) bool {
	return r.Code == result.ReasonFailed || r.Code == result.ReasonLatency
}

// endings are the breaches that ownBreaches leaves out: operations that fail, or are slow, over all their steps.
func (r *runner) endings(ran *outcome.Outcome) []result.Reason {
	if r.design.Listed.Design == nil {
		return nil
	}
	reasons := r.judged(ran, func() []result.Reason { return r.longRunEndings(ran.Layouts()) })
	return slices.DeleteFunc(reasons, func(r result.Reason) bool { return !isEnding(r) })
}

func (r *runner) longRunEndings(layouts []cosmos.Layout) []result.Reason {
	if r.design.Listed.Design == nil || r.design.Scenario.Trace != nil {
		return nil
	}
	return judge.Breaches(r.design.Containers()[0].Scenario, demand.Endings(r.design, r.profiles, layouts))
}

// judged chooses between what a run showed and what the long run would.
func (r *runner) judged(ran *outcome.Outcome, longRun func() []result.Reason) []result.Reason {
	switch {
	case ran.Expected:
		return longRun()
	case r.judgesAsWritten():
		return judge.Load(ran.Tally)
	default:
		return judge.Reconcile(longRun(), ran.Tally)
	}
}

// oracle lets the exact engine try other layouts of one container, while the rest stay as they are.
func (r *runner) oracle(container int, rest []cosmos.Layout) sizing.Oracle {
	return func(layout cosmos.Layout, multiple float64) bool {
		if r.err != nil {
			return false
		}
		layouts := slices.Clone(rest)
		layouts[container] = layout
		options := engine.Options{Load: r.options.Load, Brief: true}
		if r.design.Scenario.Trace == nil {
			options.Load *= multiple
		}
		for i := range layouts {
			r.fitTo(&layouts[i], multiple)
		}
		ran, err := exact.Run(r.ctx, r.design.WithLayouts(layouts), options)
		if !errors.Is(err, exact.ErrOverwhelmed) {
			r.err = err
		}
		own := ran.EachContainer()[container]
		return err == nil && judge.Holds(own.Scenario, own.Rates)
	}
}

// fitTo prepares a layout for a what-if at a multiple of the load.
func (r *runner) fitTo(layout *cosmos.Layout, multiple float64) {
	if r.design.Scenario.Trace != nil {
		// Another speed would change the shape of a trace's peaks, so its budgets change instead.
		layout.Offer.Slack = (1+layout.Offer.Slack)/multiple - 1
		return
	}
	// A what-if of more operations than this, and than the scenario, is run scaled down, which errs on the safe side.
	const mostOperations = 1e6
	operations := r.design.Source.Schedule(traffic.Pace{Load: r.options.Load, Scale: 1}).Operations()
	layout.Scale = min(1, max(operations, mostOperations)/(operations*multiple))
}
