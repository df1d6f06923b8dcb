package demand

import (
	"context"
	"slices"
	"sync"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// mixProfile is the Profile of generated traffic.
type mixProfile struct {
	design   *design.Design
	scenario *scenario.Scenario
	phases   []phase
	mixes    []*mix
	steady   *steady
	// spikes holds the fate of each minuteShape that has been run.
	spikes *sync.Map
	// hours are the distinct hours of the measured phases, as they repeat.
	hours []hour
}

// phase is a stretch of the load, with each operation's rate at its start and at its end.
type phase struct {
	traffic.Span
	mix      int
	from, to []float64
	// outdone marks a lasting phase that is nowhere busier than another of its mix.
	outdone bool
}

func (p *phase) length() time.Duration { return p.End - p.Start }

// rate is an operation's rate a part of the way through the phase.
func (p *phase) rate(operation int, part float64) float64 {
	return linear(p.from[operation], p.to[operation], part)
}

// top is the part of the way through at which the phase is busiest.
func (p *phase) top() float64 {
	if sum(p.to) > sum(p.from) {
		return 1
	}
	return 0
}

func (p *phase) lasts() bool { return !p.Warmup && !p.Spike }

func sampleProfile(ctx context.Context, d *design.Design, load float64, samples int) (*mixProfile, error) {
	s := d.Scenario
	p := &mixProfile{design: d, scenario: s, steady: steadyFor(s.Client), spikes: new(sync.Map)}
	// Phases with the same skews share a mix, which is sampled at the sum of their rates.
	var firsts []int
	var rates [][]float64
	for i, span := range d.Source.Schedule(traffic.Pace{Load: load, Scale: 1}) {
		written := &s.Phases[i]
		ph := phase{
			Span: span,
			from: ratesOf(s, written, written.Rate, load),
			to:   ratesOf(s, written, written.To, load),
		}
		ph.mix = slices.IndexFunc(firsts, func(first int) bool { return s.Phases[first].HasSkewsOf(written) })
		if ph.mix < 0 {
			ph.mix = len(firsts)
			firsts, rates = append(firsts, i), append(rates, make([]float64, len(s.Operations)))
		}
		for operation := range s.Operations {
			rates[ph.mix][operation] += ph.rate(operation, 0.5)
		}
		p.phases = append(p.phases, ph)
	}
	const fullMixes = 3
	each := max(samples/10, min(samples, fullMixes*samples/len(firsts)))
	for i, first := range firsts {
		m, err := sampleMix(ctx, d, first, rates[i], each)
		if err != nil {
			return nil, err
		}
		p.mixes = append(p.mixes, m)
	}
	p.markOutdone()
	p.hours = distinctHours(p.phases)
	return p, nil
}

func ratesOf(s *scenario.Scenario, p *scenario.Phase, shared, load float64) []float64 {
	rates := make([]float64, len(s.Operations))
	for i := range rates {
		rates[i] = s.Operations[i].Share * shared * load
	}
	for _, extra := range p.Plus {
		rates[extra.Operation] += extra.Rate * load
	}
	return rates
}

func (p *mixProfile) markOutdone() {
	for i := range p.phases {
		own := &p.phases[i]
		for j := range p.phases {
			other := &p.phases[j]
			if i != j && own.lasts() && other.lasts() && !other.outdone && other.outdoes(own) {
				own.outdone = true
			}
		}
	}
}

func (p *phase) outdoes(other *phase) bool {
	top, otherTop := p.top(), other.top()
	for operation := range p.from {
		if p.rate(operation, top) < other.rate(operation, otherTop) {
			return false
		}
	}
	return p.mix == other.mix
}

func (p *mixProfile) Place(ranges cosmos.Ranges, renaming uint64) Placement {
	return p.place(where{ranges: ranges, renaming: renaming})
}

func (p *mixProfile) place(w where) *mixPlacement {
	pl := &mixPlacement{mixProfile: p, where: w}
	for _, m := range p.mixes {
		pl.stages = append(pl.stages, m.place(w))
	}
	return pl
}

func (p *mixProfile) Apart(split func(cosmos.Ranges) cosmos.Ranges) Placement {
	var hashes []uint64
	for _, m := range p.mixes {
		for _, value := range m.hot[:min(len(m.hot), apartValues)] {
			hashes = append(hashes, value.targets[0][0])
		}
	}
	return p.place(apart(hashes, split))
}

func (p *mixProfile) On(later *design.Design) Profile {
	grown := *p
	grown.design, grown.mixes = later, nil
	for _, m := range p.mixes {
		grown.mixes = append(grown.mixes, m.on(p.design, later))
	}
	return &grown
}

func (p *mixProfile) Renames() bool {
	return slices.ContainsFunc(p.mixes, func(m *mix) bool { return m.ringMoves })
}

func (p *mixProfile) SplitsBatches() bool {
	return slices.ContainsFunc(p.mixes, func(m *mix) bool {
		return slices.ContainsFunc(m.operations, func(op operationMix) bool { return op.splits })
	})
}
