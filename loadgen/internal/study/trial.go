package study

import (
	"context"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// Trial is the first half of a study: the design's run, and nothing of its life. A search for a throughput makes
// several, and finishes only the last.
type Trial struct {
	runner *runner
	ran    *outcome.Outcome
	err    error
}

// Try runs a design. After an error the trial can still be finished.
func Try(ctx context.Context, d *design.Design, options Options) (*Trial, error) {
	r, err := newRunner(ctx, d, options)
	if err != nil {
		return &Trial{r, nil, err}, err
	}
	ran, err := r.run()
	r.stages.running(1)
	return &Trial{r, ran, err}, err
}

// Fits says how each pool's throughput suits a multiple of today's load.
func (t *Trial) Fits(multiple float64) []sizing.Fit {
	r := t.runner
	return r.fits(t.ran.Layouts(), multiple, func(pool int) []result.Reason { return r.breaches(pool, t.ran) })
}

// Estimate is a trial's Fits and Profiles without its run, which for a trace takes longest.
func Estimate(
	ctx context.Context, d *design.Design, options Options, multiple float64,
) ([]sizing.Fit, []demand.Profile, error) {
	r, err := newRunner(ctx, d, options)
	if err != nil {
		return nil, nil, err
	}
	layouts := r.sized().Layouts()
	breaches := func(pool int) []result.Reason { return r.ownBreaches(r.sizers[pool].Breaches(layouts[pool])) }
	return r.fits(layouts, multiple, breaches), r.profiles, nil
}

func (r *runner) fits(layouts []cosmos.Layout, multiple float64, breaches func(pool int) []result.Reason) []sizing.Fit {
	var fits []sizing.Fit
	for i, layout := range layouts {
		holds := len(breaches(i))+len(judge.Logged(r.design.Pools[i].Containers[0])) == 0
		fits = append(fits, r.sizers[i].Fit(sizing.Judged{Layout: layout, Holds: holds}, multiple))
	}
	return fits
}
