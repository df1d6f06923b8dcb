// Package study finds out all that the model can say of a design. It runs the design, and then asks the what-ifs that
// the packages below it answer.
package study

import (
	"cmp"
	"context"
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/growth"
	"cosmos-loadgen/loadgen/internal/study/jobs"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// Options says how to study a design.
type Options struct {
	// Load multiplies every rate.
	Load   float64
	Engine Engine
	// Samples, if set, replaces demand.SamplesFor, and Months the most points of a life that are worked out.
	Samples, Months int
	// NoSizing leaves out all but the run, its verdict and the growth of its data.
	NoSizing bool
	// ByLoad and Median add the sizing at other loads and placements, which only a result file shows.
	ByLoad, Median bool
	// Profiles, if set, are those of a design that differs only in its throughput, and save working them out again.
	Profiles []demand.Profile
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
	// Findings sum up those of the Containers and the Pools, and add the reasons that belong to none of them.
	Findings
	Containers []*Container
	Pools      []*Pool
	Jobs       []result.Job
	// Logged is nil but for the key of a container whose log counts its refusals.
	Logged *result.LoggedRefusals
	// Profiles holds the demand on each pool.
	Profiles []demand.Profile
	// Unfinished marks a study that an error cut short.
	Unfinished bool
}

// Container is the study of one container.
type Container struct {
	*design.Container
	Findings
}

// Pool is the study of one throughput.
type Pool struct {
	design.Pool
	// Findings are the container's own, unless several share the pool. Theirs are then only about their data and rules.
	*Findings
	members []*Container
	// sizer is nil where Sizing is.
	sizer *sizing.Sizer
}

// poolsOf begins the study of each pool.
func poolsOf(d *design.Design, containers []*Container) []*Pool {
	return list.Map(d.Pools, func(pool design.Pool) *Pool {
		p := &Pool{Pool: pool, Findings: &Findings{}}
		p.members = list.Map(pool.Containers, func(c *design.Container) *Container { return containers[c.Index()] })
		if pool.IsShared() {
			p.Growth = growth.Sum(list.Map(p.members, func(c *Container) *growth.Projection { return c.Growth }))
		} else {
			p.Findings = &p.members[0].Findings
		}
		return p
	})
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
	pools := poolsOf(d, containers)
	ran, endings, err := t.judgeAndSize(pools)
	if d.Unstated() && ran.Elapsed > 0 {
		d = d.WithLayouts(ran.Layouts()...)
	}
	s := together(d, containers, pools, endings)
	if err == nil {
		s.Logged, err = t.runner.besideTheLog()
	}
	s.Profiles = t.runner.profiles
	s.Outcome, s.LongRun, s.Unfinished = ran, t.runner.longRun, err != nil
	s.Cautions = append(s.Cautions, judge.WideLatencies(ran)...)
	if err == nil {
		s.addJobs(t.runner, s.Design)
	}
	return s, err
}

// addJobs plans each job on a sized design. One that no throughput ends in time fails it.
func (s *Study) addJobs(r *runner, sized *design.Design) {
	for _, job := range sized.Scenario.Jobs {
		planned := jobs.Of(job, sized, r.profiles, r.sizers)
		s.Jobs = append(s.Jobs, planned)
		if planned.IsLate() {
			s.Reasons = append(s.Reasons, result.Reason{
				Code: result.ReasonJobLate, Job: job.Name,
				Value: *cmp.Or(planned.Seconds, new(0.0)), Limit: planned.WithinSeconds,
			})
		}
	}
}

// project begins each container's study with the growth of its data.
func project(d *design.Design) []*Container {
	return list.Map(d.Containers, func(c *design.Container) *Container {
		projection := growth.Project(c)
		return &Container{Container: c, Findings: Findings{Growth: projection, Fragile: projection.Fragilities()}}
	})
}

// judgeAndSize fills in the studies of the pools and their containers. It returns the run, and the breaches that
// belong to none of them.
func (t *Trial) judgeAndSize(pools []*Pool) (*outcome.Outcome, []result.Reason, error) {
	r, ran, err := t.runner, t.ran, t.err
	if ran == nil {
		return nothingRun(r.design, r.options.Load), nil, err
	}
	for i, p := range pools {
		p.RUPerOperation = r.ruPerOperation(i, ran)
		load := r.breaches(i, ran)
		on := sizing.Judged{Layout: ran.Pools[i].Layout, Holds: len(load) == 0}
		storage := list.Map(p.members, func(c *Container) []result.Reason {
			return append(c.Growth.Reasons(), c.Reasons...)
		})
		for _, c := range p.members {
			logged := judge.Logged(c.Container)
			c.Reasons = append(judge.Rules(c.Container, ran.Containers[c.Index()]), logged...)
			on.Holds, on.Broken = on.Holds && len(logged) == 0, on.Broken || len(c.Reasons) > 0
		}
		p.Reasons = append(p.Reasons, load...)
		for j, c := range p.members {
			c.Reasons, on.Broken = append(c.Reasons, storage[j]...), on.Broken || len(storage[j]) > 0
		}
		if err == nil && !r.options.NoSizing {
			err = r.size(i, p, on, ran)
		}
	}
	return ran, r.endings(ran), err
}

// size adds the i-th pool's sizing to its study.
func (r *runner) size(i int, p *Pool, on sizing.Judged, ran *outcome.Outcome) error {
	sizer := r.sizers[i]
	if r.options.Engine == Exact {
		sizer.Oracle = r.oracle(i, ran.Layouts())
	}
	sized := sizer.Size(on)
	if r.options.ByLoad {
		sized.ByLoad = sizer.ByLoad(sized)
	}
	if r.options.Median {
		sized.Median = sizer.Median(on.Layout, sized)
	}
	if err := cmp.Or(r.err, r.ctx.Err()); err != nil {
		return err
	}
	p.addSizing(sized)
	p.sizer, p.HotShare = sizer, r.hotShare(i)
	return nil
}

// Sized returns a design on the containers that it needs, for a scenario that states no throughput.
func Sized(ctx context.Context, d *design.Design, load float64) (*design.Design, error) {
	r, err := newRunner(ctx, d, Options{Load: load})
	if err != nil {
		return nil, err
	}
	return r.sized(), nil
}

func (p *Pool) addSizing(sized *sizing.Sizing) {
	p.Sizing = sized
	for _, reason := range sized.Fragilities() {
		reason.InLaterPeriod = len(reason.HotValue) > 0 && reason.Day != nil && p.TurnsOverBy(*reason.Day)
		p.Fragile = append(p.Fragile, reason)
	}
	// Without growth, the breaches of today's load already say it.
	if life := &sized.Life; life.Obstacle != nil && p.Scenario.Growth != nil {
		code := result.ReasonNoThroughput
		if life.Obstacle.Kind == result.ObstacleServerless {
			code = result.ReasonOutgrowsServerless
		}
		p.Reasons = append(p.Reasons, result.Reason{
			Code: code, Phase: life.Obstacle.Phase, HotValue: life.Obstacle.Value,
			Value: life.Obstacle.RUPerSecond, Limit: life.Obstacle.Ceiling, Day: life.BreakDay,
			InLaterPeriod: p.TurnsOverBy(*life.BreakDay),
		})
	}
}

// BreaksARule reports whether the design fails at any throughput: over a batch, an id, a field that changes or a job.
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
	for _, job := range s.Jobs {
		entry.JobRU += result.Unbounded(math.Round(job.Throughput * result.OrInfinity(job.Seconds)))
	}
	entry.HotShare = outcome.Round(s.HotShare, 3)
	entry.Fullness = list.Most(s.Containers, func(c *Container) float64 { return c.Growth.Fullness() })
	return entry
}

// Entries puts several studies before the judge.
func Entries(studies []*Study) []judge.Entry { return list.Map(studies, (*Study).Entry) }
