// Package study finds out all that the model can say of a design. It runs the design, and then asks the what-ifs that
// the packages below it answer.
package study

import (
	"cmp"
	"context"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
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
	// Samples, if set, replaces demand.DefaultSamples, and Months the most points of a life that are worked out.
	Samples, Months int
	// NoSizing leaves out all but the run, its verdict and the growth of its data.
	NoSizing bool
	// Progress, if set, is told now and then about what share of the work is done.
	Progress func(share float64)
	// Ended, if set, is given each of All's studies as it ends, with its index.
	Ended func(i int, s *Study)
}

// Study is what the model found out about one design.
type Study struct {
	// Design has the layouts that it was judged on.
	Design  *design.Design
	Outcome *outcome.Outcome
	// LongRun is set where Outcome is one run's, and the verdict rests on what to expect in the long run.
	LongRun *outcome.Outcome
	// Findings sum up those of the Containers, and add the reasons that are no one container's.
	Findings
	Containers []*Container
	// Unfinished marks a study that an error cut short.
	Unfinished bool
}

// Container is the study of one container.
type Container struct {
	*design.Container
	Findings
	// sizer is nil where Sizing is.
	sizer *sizing.Sizer
}

// One studies a design. After an error it still returns what was counted.
func One(ctx context.Context, d *design.Design, options Options) (*Study, error) {
	trial, _ := Try(ctx, d, options) // Finish returns the error
	return trial.Finish()
}

// Finish makes a study of a trial.
func (t *Trial) Finish() (*Study, error) {
	d := t.runner.design
	containers := project(d)
	for _, c := range containers {
		c.Reasons, c.Cautions = growth.AtItsOwnRate(c.Container, t.runner.options.Load)
	}
	ran, endings, err := t.judgeAndSize(containers)
	if d.Unstated() && ran.Elapsed > 0 {
		d = d.WithLayouts(ran.Layouts()...)
	}
	s := together(d, containers, endings)
	s.Outcome, s.LongRun, s.Unfinished = ran, t.runner.longRun, err != nil
	s.Cautions = append(s.Cautions, judge.WideLatencies(ran)...)
	return s, err
}

// project begins each container's study with the growth of its data.
func project(d *design.Design) []*Container {
	return list.Map(d.Containers, func(c *design.Container) *Container {
		projection := growth.Project(c)
		return &Container{Container: c, Findings: Findings{Growth: projection, Fragile: projection.Fragilities()}}
	})
}

// judgeAndSize fills in each container's study, and returns the run and the breaches that are no one container's.
func (t *Trial) judgeAndSize(containers []*Container) (*outcome.Outcome, []result.Reason, error) {
	r, ran, err := t.runner, t.ran, t.err
	if ran == nil {
		return nothingRun(r.design, r.options.Load), nil, err
	}
	for i, c := range containers {
		c.RUPerOperation = r.ruPerOperation(i, ran)
		rules, logged := judge.Rules(c.Container, ran.Containers[i]), judge.Logged(c.Container)
		storage := append(c.Growth.Reasons(), c.Reasons...)
		load := r.breaches(i, ran)
		c.Reasons = slices.Concat(rules, logged, load, storage)
		if err != nil || r.options.NoSizing {
			continue
		}
		if r.options.Engine == Exact {
			r.sizers[i].Oracle = r.oracle(i, ran.Layouts())
		}
		on := sizing.Judged{
			Layout: ran.Containers[i].Layout, Holds: len(load)+len(logged) == 0, Broken: len(c.Reasons) > len(load),
		}
		sized := r.sizers[i].Size(on)
		sized.Median = r.sizers[i].Median(on.Layout, sized)
		err = cmp.Or(r.err, r.ctx.Err())
		if err == nil {
			c.addSizing(sized)
			c.sizer = r.sizers[i]
			c.HotShare = r.hotShare(i)
		}
	}
	return ran, r.endings(ran), err
}

// Sized returns a design on the containers that it needs, for a scenario that states no throughput.
func Sized(ctx context.Context, d *design.Design, load float64) (*design.Design, error) {
	r, err := newRunner(ctx, d, Options{Load: load})
	if err != nil {
		return nil, err
	}
	return r.sized(), nil
}

func (c *Container) addSizing(sized *sizing.Sizing) {
	c.Sizing = sized
	for _, reason := range sized.Fragilities() {
		reason.InLaterPeriod = len(reason.HotValue) > 0 && reason.Day != nil && c.TurnsOverBy(*reason.Day)
		c.Fragile = append(c.Fragile, reason)
	}
	// Without growth, the breaches of today's load already say it.
	if life := &sized.Life; life.Obstacle != nil && c.Scenario.Growth != nil {
		code := result.ReasonNoThroughput
		if life.Obstacle.Kind == result.ObstacleServerless {
			code = result.ReasonOutgrowsServerless
		}
		c.Reasons = append(c.Reasons, result.Reason{
			Code: code, Phase: life.Obstacle.Phase, HotValue: life.Obstacle.Value,
			Value: life.Obstacle.RUPerSecond, Limit: life.Obstacle.Ceiling, Day: life.BreakDay,
			InLaterPeriod: c.TurnsOverBy(*life.BreakDay),
		})
	}
}

// BreaksARule reports whether the design fails at any load and size: over a batch, an id or a field that changes.
func (s *Study) BreaksARule() bool {
	return slices.ContainsFunc(s.Reasons, func(r result.Reason) bool { return r.Code.BreaksARule() })
}

// Entry puts the study before the judge.
func (s *Study) Entry() judge.Entry {
	entry := judge.Entry{Name: s.Design.Name, Reasons: s.Reasons, Unfinished: s.Unfinished}
	if s.Sizing != nil {
		entry.Merit = s.Sizing.Merit()
	}
	entry.RUPerOperation = outcome.Round(s.RUPerOperation, 6)
	entry.HotShare = outcome.Round(s.HotShare, 3)
	entry.Fullness = list.Most(s.Containers, func(c *Container) float64 { return c.Growth.Fullness() })
	return entry
}

// Entries puts several studies before the judge.
func Entries(studies []*Study) []judge.Entry { return list.Map(studies, (*Study).Entry) }
