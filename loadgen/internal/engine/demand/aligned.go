package demand

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// alignedProfile is the Profile of generated traffic: one mixProfile for each way in which its windows can lie on the
// key's periods. It is judged at the worst of them, and billed at their mean.
type alignedProfile struct {
	alignments []design.Alignment
	profiles   []*mixProfile
}

func sampleAlignments(ctx context.Context, c *design.Container, load float64, samples int) (*alignedProfile, error) {
	p := &alignedProfile{alignments: c.Alignments()}
	for _, alignment := range p.alignments {
		own, err := sampleProfile(ctx, c, load, samples/min(len(p.alignments), 2), alignment)
		if err != nil {
			return nil, err
		}
		p.profiles = append(p.profiles, own)
	}
	return p, nil
}

func (p *alignedProfile) Place(ranges cosmos.Ranges, renaming uint64) Placement {
	w := where{ranges: ranges, renaming: renaming}
	// The scenario's own names are those of its own period, and the moments of the next one come last.
	next := slices.IndexFunc(p.alignments, design.Alignment.InNextTerm)
	if renaming == 0 && next >= 0 {
		return (&alignedProfile{p.alignments[:next], p.profiles[:next]}).place(w)
	}
	return p.place(w)
}

func (p *alignedProfile) place(w where) Placement {
	placed := list.Map(p.profiles, func(own *mixProfile) *mixPlacement { return own.placeToJudge(w) })
	if len(placed) == 1 {
		return placed[0]
	}
	return &alignedPlacement{p.alignments, placed}
}

func (p *alignedProfile) Isolate(split func(cosmos.Ranges) cosmos.Ranges) Placement {
	return p.place(isolate(slices.Concat(list.Map(p.profiles, (*mixProfile).heaviest)...), split))
}

func (p *alignedProfile) On(later *design.Container) Profile {
	grown := list.Map(p.profiles, func(own *mixProfile) *mixProfile { return own.on(later) })
	return &alignedProfile{p.alignments, grown}
}

func (p *alignedProfile) Renames() bool {
	return slices.ContainsFunc(p.profiles, (*mixProfile).renames)
}

type alignedPlacement struct {
	alignments []design.Alignment
	placed     []*mixPlacement
}

func (pl *alignedPlacement) Ranges() cosmos.Ranges { return pl.placed[0].ranges }

func (pl *alignedPlacement) Rates(offer cosmos.Offer, multiple float64, onlyBusiest bool) iter.Seq[*outcome.Rates] {
	return func(yield func(*outcome.Rates) bool) {
		for _, placed := range pl.placed {
			for rates := range placed.Rates(offer, multiple, onlyBusiest) {
				if !yield(rates) {
					return
				}
			}
		}
	}
}

func (pl *alignedPlacement) Estimate() Estimate {
	all := list.Map(pl.placed, (*mixPlacement).Estimate)
	worst := slices.MaxFunc(all, func(a, b Estimate) int { return cmp.Compare(a.At(1), b.At(1)) })
	worst.Total = list.Most(all, func(e Estimate) float64 { return e.Total })
	return worst
}

func (pl *alignedPlacement) Hottest() Hottest {
	all := list.Map(pl.placed, (*mixPlacement).Hottest)
	return slices.MaxFunc(all, func(a, b Hottest) int { return cmp.Compare(a.RUPerSecond, b.RUPerSecond) })
}

func (pl *alignedPlacement) Usage() Usage {
	shares := list.Map(pl.alignments, func(a design.Alignment) float64 { return a.Share })
	mean := meanUsage(list.Map(pl.placed, (*mixPlacement).Usage), shares)
	// An hour that holds whole periods meets every alignment.
	if unit := pl.placed[0].container.Period(); unit != "" && unit.Longest() <= time.Hour {
		mean.Hours = peaksOf(pl.placed...)
	}
	return mean
}
