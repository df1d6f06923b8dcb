package remedy

import (
	"context"
	"slices"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/sizing"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// read returns the scenario with a remedy as its only design.
func (c *Case) read(r *Remedy) (*scenario.Scenario, error) {
	written := c.Today.Design.Scenario
	name := string(r.Kind)
	if r.Kind == result.FixMode {
		name = string(r.containers[0].mode)
	}
	name = written.UnusedName(name)
	containers := document.BlockMap()
	for _, own := range r.containers {
		containers.Add(own.name, own.written())
	}
	designs := document.BlockMap().Add(name, document.BlockMap().Add("containers", containers))
	r.Entry = document.Layout{Margin: "  "}.Write(designs)
	s, err := written.WithDesigns(designs)
	if err != nil || r.Changes == nil {
		return s, err
	}
	return s.Changed(r.Changes)
}

// paste returns a remedy's containers as a design of the scenario.
func (c *Case) paste(r *Remedy) (*design.Design, error) {
	s, err := c.read(r)
	if err != nil {
		return nil, err
	}
	// A trace's rows take long to read, and are the same unless the design's keys bring in other columns.
	if today := c.Today.Design; s.Trace != nil && slices.Equal(s.Trace.ColumnOf, today.Scenario.Trace.ColumnOf) {
		return design.New(today.Scenario, today.Source, s.Designs[0]), nil
	}
	s, source, err := traffic.New(s.AtLoad(c.Options.Load))
	if err != nil {
		return nil, err
	}
	return design.New(s, source, s.Designs[0]), nil
}

// verify sizes a remedy, studies it, and prices the way there.
func (c *Case) verify(ctx context.Context, r *Remedy) error {
	if r.Hindrance != "" {
		return nil
	}
	trial, err := c.size(ctx, r)
	if err != nil {
		return err
	}
	r.Study, err = trial.Finish()
	if err != nil || !r.Helps() {
		return err
	}
	r.MonthlyCost = r.Study.Sizing.MonthlyCost()
	if c.Unbuilt {
		r.FirstYearCost = r.Study.Sizing.Life.FirstYear()
		return nil
	}
	r.Targets = c.targets(r.containers[0].shares)
	headroom := r.Study.Sizing.Headroom
	r.Tight = headroom != nil && *headroom < result.Headroom
	err = c.priceOneOff(ctx, r)
	r.FirstYearCost = outcome.Round(r.Study.FirstYear()+r.OneOffCost, 2)
	return err
}

// size sets each of a remedy's containers to what it needs, until the design passes as it is written.
func (c *Case) size(ctx context.Context, r *Remedy) (*study.Trial, error) {
	const tries = 5
	d, err := c.paste(r)
	if err != nil {
		return nil, err
	}
	// Only sizes change from try to try, so the first one's traffic serves them all.
	s, source := d.Scenario, d.Source
	options := c.fixOptions()
	// A trace's profile takes a pass over all its rows.
	traced := s.Trace != nil
	if traced && source == c.Today.Design.Source && !changesApplication(r.Kind) && r.Kind != result.FixLeanIndex {
		options.Profiles = c.Today.Profiles
	}
	fits, profiles, err := study.Estimate(ctx, d, options, c.headroom())
	if err != nil {
		return nil, err
	}
	if traced {
		options.Profiles = profiles
	}
	r.adjust(fits, true)
	for try := 1; ; try++ {
		resized, err := c.read(r)
		if err != nil {
			return nil, err
		}
		trial, err := study.Try(ctx, design.New(s, source, resized.Designs[0]), options)
		if err != nil || try == tries || !r.adjust(trial.Fits(c.headroom()), false) {
			return trial, err
		}
	}
}

func (c *Case) fixOptions() study.Options {
	return study.Options{Load: c.Options.Load, Samples: c.Options.Samples, Engine: study.Demand}
}

// headroom is the multiple of the load that a fix is sized for. A planned container is priced as any plan is.
func (c *Case) headroom() float64 {
	if c.Unbuilt {
		return 1
	}
	return result.Headroom
}

// adjust sets each container to what it needs, and from then on raises those that pass only by luck. It reports
// whether it changed any.
func (r *Remedy) adjust(fits []sizing.Fit, first bool) bool {
	stopped := slices.ContainsFunc(fits, func(fit sizing.Fit) bool { return fit.Obstacle != nil })
	if stopped || r.Kind == result.FixSpread {
		return false
	}
	changed := false
	for i, fit := range fits {
		switch own := &r.containers[i]; {
		case (first || !fit.Holds) && own.setTo(&fit):
			changed = true
		case fit.Lucky, !fit.Holds && own.shares != nil:
			changed = own.raise() || changed
		}
	}
	return changed
}
