// Package study finds out all that the model can say of a design. It runs the design, and then asks the what-ifs that
// the packages below it answer.
package study

import (
	"cmp"
	"context"
	"slices"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/growth"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// Options says how to study a design.
type Options struct {
	// Load multiplies every rate.
	Load   float64
	Engine Engine
	// Samples, if set, replaces demand.DefaultSamples.
	Samples int
	// NoSizing leaves out all but the run, its verdict and the growth of its data.
	NoSizing bool
	// Progress, if set, is told now and then about what share of the work is done.
	Progress func(share float64)
	// Ended, if set, is given each of All's studies as it ends, with its index.
	Ended func(i int, s *Study)
}

// Study is what the model found out about one design.
type Study struct {
	// Design has the layout that it was judged on.
	Design  *design.Design
	Outcome *outcome.Outcome
	// LongRun is set where Outcome is one run's, and the verdict rests on what to expect in the long run.
	LongRun *outcome.Outcome
	// Reasons are all that speaks against the design. The judge makes a verdict of them.
	Reasons []result.Reason
	// Fragile says where the design has too little room, which fails nothing.
	Fragile []result.Reason
	// Cautions neither fail the design nor move its rank.
	Cautions []result.Reason
	// Growth is nil without items, and Sizing where it was not worked out.
	Growth *growth.Projection
	Sizing *sizing.Sizing
	// RUPerOperation is the long run's.
	RUPerOperation float64
	// HotShare is the share of the load that the hottest value draws. It is 0 without sizing.
	HotShare float64
	// Unfinished marks a study that an error cut short.
	Unfinished bool
	// Containers holds one for each container of a design that has several. The design's own figures sum them up.
	Containers []*Study
}

// One studies a design. After an error it still returns what was counted.
func One(ctx context.Context, d *design.Design, options Options) (*Study, error) {
	trial, _ := Try(ctx, d, options) // Finish returns the error
	return trial.Finish()
}

// Finish makes a study of a trial.
func (t *Trial) Finish() (*Study, error) {
	d := t.runner.design
	parts := project(d)
	for _, s := range parts {
		s.Reasons, s.Cautions = growth.AtItsOwnRate(s.Design, t.runner.options.Load)
	}
	ran, endings, err := t.judgeAndSize(parts)
	for i, s := range parts {
		s.Outcome = ran.EachContainer()[i]
		if longRun := t.runner.longRun; longRun != nil {
			s.LongRun = longRun.EachContainer()[i]
		}
	}
	whole := together(d, parts, endings)
	whole.Outcome = ran
	whole.LongRun = t.runner.longRun
	whole.Cautions = append(whole.Cautions, judge.WideLatencies(d.Containers()[0].Scenario, ran)...)
	whole.Unfinished = err != nil
	if d.Unstated() && ran.Elapsed > 0 {
		whole.Design = d.WithLayouts(ran.Layouts())
	}
	return whole, err
}

// project begins each container's study with the growth of its data.
func project(d *design.Design) []*Study {
	var parts []*Study
	for _, c := range d.Containers() {
		s := &Study{Design: c, Growth: growth.Project(c)}
		s.Fragile = s.Growth.Fragilities()
		parts = append(parts, s)
	}
	return parts
}

// judgeAndSize fills in each container's study, and returns the run and the breaches that are no one container's.
func (t *Trial) judgeAndSize(parts []*Study) (*outcome.Outcome, []result.Reason, error) {
	r, ran, err := t.runner, t.ran, t.err
	if ran == nil {
		return nothingRun(r.design, r.options.Load), nil, err
	}
	for i, s := range parts {
		own := ran.EachContainer()[i]
		s.RUPerOperation = r.ruPerOperation(i, ran)
		rules, logged := judge.Rules(s.Design, own.Tally), judge.Logged(s.Design)
		storage := append(s.Growth.Reasons(), s.Reasons...)
		load := r.breaches(i, ran)
		s.Reasons = slices.Concat(rules, logged, load, storage)
		if err != nil || r.options.NoSizing {
			continue
		}
		if r.options.Engine == Exact {
			r.sizers[i].Oracle = r.oracle(i, ran.Layouts())
		}
		sized := r.sizers[i].Size(own.Layout, len(load)+len(logged) == 0, len(rules)+len(logged)+len(storage) > 0)
		sized.Median = r.sizers[i].Median(own.Layout, sized)
		err = cmp.Or(r.err, r.ctx.Err())
		if err == nil {
			s.addSizing(sized)
			s.HotShare = r.hotShare(i)
		}
	}
	return ran, r.endings(ran), err
}

// Rough studies only what ranks a design on a new container, from a small sample and with no run. It suits a search
// over many designs or scenarios, as long as rough studies are compared only with one another.
func Rough(ctx context.Context, d *design.Design, load float64, samples int) (*Study, error) {
	const months, operationsPerBatch = 6, 10
	parts := project(d)
	for _, s := range parts {
		rules := slices.Concat(judge.Splits(s.Design, samples/operationsPerBatch), s.Design.Breaches())
		s.Reasons = slices.Concat(rules, judge.Logged(s.Design), s.Growth.Reasons())
	}
	if whole := together(d, parts, nil); len(whole.Reasons) > 0 {
		return whole, ctx.Err()
	}
	r, err := newRunner(ctx, d, Options{Load: load}, samples)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.profiles, demand.SplitsTracedBatches) {
		return together(d, parts, []result.Reason{{Code: result.ReasonSplitBatch}}), nil
	}
	layouts := r.layouts()
	for i, s := range parts {
		sizer := r.sizers[i]
		sizer.Months = months
		s.RUPerOperation = r.profiles[i].Place(layouts[i].Ranges, 0).Usage().RUPerOperation
		s.Reasons = r.ownBreaches(sizer.Breaches(layouts[i]))
		ranked := sizer.Rank()
		ranked.Need = *ranked.NewContainer
		if !s.Design.Scenario.Container.Unstated() {
			ranked.Need = sizer.StatedNeed(layouts[i], len(s.Reasons) == 0)
		}
		s.addSizing(ranked)
		s.HotShare = r.hotShare(i)
	}
	return together(d, parts, r.longRunEndings(layouts)), nil
}

// Sized returns a design on the containers that it needs, for a scenario that states no throughput.
func Sized(ctx context.Context, d *design.Design, load float64) (*design.Design, error) {
	r, err := newRunner(ctx, d, Options{Load: load}, demand.DefaultSamples)
	if err != nil {
		return nil, err
	}
	return d.WithLayouts(r.layouts()), nil
}

func (s *Study) addSizing(sized *sizing.Sizing) {
	s.Sizing = sized
	for _, reason := range sized.Fragilities() {
		reason.InLaterPeriod = len(reason.HotValue) > 0 && reason.Day != nil && s.Design.TurnsOverBy(*reason.Day)
		s.Fragile = append(s.Fragile, reason)
	}
	// Without growth, the breaches of today's load already say it.
	if life := &sized.Life; life.Obstacle != nil && s.Design.Scenario.Growth != nil {
		code := result.ReasonNoThroughput
		if life.Obstacle.Kind == result.ObstacleServerless {
			code = result.ReasonOutgrowsServerless
		}
		s.Reasons = append(s.Reasons, result.Reason{
			Code: code, Phase: life.Obstacle.Phase, HotValue: life.Obstacle.Value,
			Value: life.Obstacle.RUPerSecond, Limit: life.Obstacle.Ceiling, Day: life.BreakDay,
			InLaterPeriod: s.Design.TurnsOverBy(*life.BreakDay),
		})
	}
}

// BreaksARule reports whether the design fails at any load and size: over a batch, an id or a field that changes.
func (s *Study) BreaksARule() bool {
	return slices.ContainsFunc(s.Reasons, func(r result.Reason) bool {
		return !r.Code.AboutLoad() && r.Code != result.ReasonStorage && r.Code != result.ReasonNoThroughput &&
			r.Code != result.ReasonOutgrowsServerless && r.Code != result.ReasonAtBudget && r.Code != result.ReasonRefused
	})
}

// Entry puts the study before the judge.
func (s *Study) Entry() judge.Entry {
	entry := judge.Entry{Name: s.Design.Name, Reasons: s.Reasons, Unfinished: s.Unfinished}
	if s.Sizing != nil {
		entry.Merit = s.Sizing.Merit()
	}
	entry.RUPerOperation = outcome.Round(s.RUPerOperation, 6)
	entry.HotShare = outcome.Round(s.HotShare, 6)
	entry.Fragile = len(s.Fragile) > 0
	return entry
}

// Entries puts several studies before the judge.
func Entries(studies []*Study) []judge.Entry {
	entries := make([]judge.Entry, len(studies))
	for i, s := range studies {
		entries[i] = s.Entry()
	}
	return entries
}
