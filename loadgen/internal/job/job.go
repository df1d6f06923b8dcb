// Package job is one scenario's way through a command: its designs, the model's studies of them, and what a live run
// adds. Package writeup writes a Run down.
package job

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/abandon"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/progress"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/contention"
	"cosmos-loadgen/loadgen/internal/study/indexing"
	"cosmos-loadgen/loadgen/internal/study/migration"
	"cosmos-loadgen/loadgen/internal/study/sensitivity"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Job is one scenario, ready to run.
type Job struct {
	Scenario *scenario.Scenario
	Source   traffic.Source
	Designs  []*design.Design
	// Load multiplies every rate.
	Load float64
	// NoSizing leaves out the searches for RU/s needed, headroom and luck.
	NoSizing bool
	Engine   study.Engine
	// Samples, if set, replaces the size of the traffic's samples.
	Samples int
	// NoWhatIfs leaves out the what-ifs, the needs at other loads, and the guesses that would change the winner.
	NoWhatIfs bool
	// Label, Command and ToolVersion say how to name and to repeat the run.
	Label, Command, ToolVersion string
}

// New prepares a scenario's traffic, at a multiple of its load.
func New(s *scenario.Scenario, load float64) (*Job, error) {
	s, source, err := traffic.New(s.AtLoad(load))
	if err != nil {
		return nil, err
	}
	if err := s.CheckSize(load); err != nil {
		return nil, fmt.Errorf("%s: with --load %s, %w", s.File, format.Number(load), err)
	}
	return &Job{Scenario: s, Source: source, Designs: design.All(s, source), Load: load}, nil
}

// Design returns the design of that name, or nil.
func (j *Job) Design(name string) *design.Design {
	return list.Find(j.Designs, func(d *design.Design) bool { return d.Name == name })
}

// Schedule is the job's phases at full size.
func (j *Job) Schedule() traffic.Schedule {
	return j.Source.Schedule(traffic.Pace{Load: j.Load, Scale: 1})
}

// Duration is how long the job's schedule lasts, to the millisecond.
func (j *Job) Duration() time.Duration { return j.Schedule().Duration().Round(time.Millisecond) }

// WithDesigns returns the job for other designs, which are not sized.
func (j *Job) WithDesigns(designs ...*design.Design) *Job {
	other := *j
	other.Designs = designs
	other.NoSizing = true
	return &other
}

// WithSource returns the job with another stream.
func (j *Job) WithSource(source traffic.Source) *Job {
	other := *j
	other.Source = source
	other.Designs = list.Map(j.Designs, func(d *design.Design) *design.Design {
		return d.Under(j.Scenario, source).WithLayouts(d.Layouts()...)
	})
	return &other
}

// Model studies each design on the full-size model. report is told what share of the work is done.
// It does not wait for a step that goes on after ctx has ended: the run then has the studies that had ended by then.
func (j *Job) Model(ctx context.Context, report func(share float64)) *Run {
	ended := make([]atomic.Pointer[study.Study], len(j.Designs))
	options := study.Options{
		Load: j.Load, Engine: j.Engine, NoSizing: j.NoSizing, Samples: j.Samples, Progress: report,
		ByLoad: !j.NoWhatIfs, Median: true,
		Ended: func(i int, s *study.Study) { ended[i].Store(s) },
	}
	run, err := abandon.OnCancel(ctx, func() (*Run, error) { return j.model(ctx, options), nil })
	if err == nil {
		return run
	}
	run = &Run{Job: j, Err: err}
	for i, d := range j.Designs {
		s := ended[i].Load()
		if s == nil {
			s = study.Unrun(d, j.Load)
		}
		run.Studies = append(run.Studies, s)
	}
	return run
}

func (j *Job) model(ctx context.Context, options study.Options) *Run {
	asksWhatIfs := !j.NoSizing && !j.NoWhatIfs
	whole, studies := options.Progress, j.shareOfStudies(asksWhatIfs)
	options.Progress = progress.Part(whole, 0, studies)
	run := &Run{Job: j}
	run.Studies, run.Err = study.All(ctx, j.Designs, options)
	// From here on each design has the container that it was judged on.
	sized := *j
	sized.Designs = list.Map(run.Studies, func(s *study.Study) *design.Design { return s.Design })
	run.Job = &sized
	if run.Err == nil {
		run.Err = run.review(ctx)
	}
	if run.Err == nil && !j.NoSizing {
		run.Migrations, run.Err = run.planMigrations(ctx)
	}
	if run.Err == nil && !j.NoSizing {
		run.OtherMode = study.OtherMode(run.Studies, run.Verdict())
	}
	if run.Err == nil && asksWhatIfs {
		options.Progress = progress.Part(whole, studies, 1)
		run.WhatIfs, run.Flips, run.Err = sensitivity.Ask(ctx, j.Scenario, run.Studies, run.Verdict(), options)
	}
	return run
}

// shareOfStudies is about how much of the model's time they take.
func (j *Job) shareOfStudies(asksWhatIfs bool) float64 {
	switch {
	case !asksWhatIfs || j.Engine == study.Exact:
		return 0.95
	case j.Scenario.Trace != nil:
		return 0.35 // each what-if reads all the rows again
	default:
		return 0.4
	}
}

// review looks at what no choice of key can mend: the indexing policies, and items that are written too often.
func (r *Run) review(ctx context.Context) (err error) {
	r.Reviews = map[string]*indexing.Review{}
	for _, d := range r.Designs {
		if r.Reviews[d.Name], err = indexing.Of(ctx, d, r.Load); err != nil {
			return err
		}
	}
	r.Warnings, err = contention.Warnings(ctx, r.Scenario, r.Source, r.Load)
	return err
}

// planMigrations works out what moving from each failing design to the best one would take.
func (r *Run) planMigrations(ctx context.Context) (map[string]*migration.Plan, error) {
	plans, verdict := map[string]*migration.Plan{}, r.Verdict()
	for i, ruling := range verdict.Rulings {
		if ruling.Pass || len(verdict.Ranking) == 0 {
			continue
		}
		from, to := r.Designs[i], r.Designs[verdict.Ranking[0]]
		if !from.Listed.Plain || !to.Listed.Plain {
			continue // a migration goes from one key to another
		}
		options := migration.Options{Load: r.Load, Traffic: r.Studies[i].Profiles[0], Samples: r.Samples}
		plan, err := migration.New(ctx, from.Pools[0], to.Containers[0], options)
		if err != nil {
			return plans, err
		}
		plans[from.Name] = plan
	}
	return plans, nil
}

// HasTraffic is false for a scenario of jobs alone, which are never sent.
func (j *Job) HasTraffic() bool { return j.Scenario.Idle == nil }
