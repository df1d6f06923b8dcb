package demand

import (
	"context"
	"slices"
	"sync"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/memo"
	"cosmos-loadgen/loadgen/internal/progress"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// mixProfile is generated traffic at one alignment of its windows.
type mixProfile struct {
	pool     design.Pool
	scenario *scenario.Scenario
	when     design.Alignment
	phases   []phase
	// mixes are those of the nearest day that was sampled. other, if set, are the next nearest's, which count for
	// otherShare.
	mixes, other []*mix
	otherShare   float64
	// inTurn returns today's mixes as they are over time, in which a window of few recent items holds ever others.
	inTurn func() []*mix
	// days returns the days that are sampled, from today to the horizon.
	days   func() []sampledDay
	steady *steady
	// spikes holds the odds of each minuteShape that has been run.
	spikes *memo.Map[minuteShape, throttleOdds]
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
	if list.Total(p.to) > list.Total(p.from) {
		return 1
	}
	return 0
}

func (p *phase) ramps() bool { return !slices.Equal(p.from, p.to) }

func (p *phase) lasts() bool { return !p.Warmup && !p.Spike }

func sampleProfile(
	ctx context.Context, pool design.Pool, load float64, samples int, when design.Alignment, report func(share float64),
) *mixProfile {
	s := pool.Scenario
	p := &mixProfile{pool: pool, scenario: s, when: when, steady: steadyFor(s.Client)}
	p.spikes = new(memo.Map[minuteShape, throttleOdds])
	// Phases with the same skews share a mix, which is sampled at the sum of their rates.
	var parts []sampled
	for i, span := range pool.Source.Schedule(traffic.Pace{Load: load, Scale: 1}) {
		written := &s.Phases[i]
		ph := phase{
			Span: span,
			from: design.RatesOf(s, written, written.Rate, load),
			to:   design.RatesOf(s, written, written.To, load),
		}
		ph.mix = slices.IndexFunc(parts, func(part sampled) bool { return s.Phases[part.phase].HasSkewsOf(written) })
		if ph.mix < 0 {
			ph.mix = len(parts)
			parts = append(parts, sampled{phase: i, rates: make([]float64, len(s.Operations)), when: when})
		}
		for operation := range s.Operations {
			parts[ph.mix].rates[operation] += ph.rate(operation, 0.5)
		}
		p.phases = append(p.phases, ph)
	}
	p.mixes = sampleMixes(ctx, pool, parts, samples, report)
	p.days = sync.OnceValue(func() []sampledDay { return sampleDays(pool, parts, samples, p.mixes) })
	p.inTurn = sync.OnceValue(func() []*mix { return sampleInTurn(pool, parts, samples) })
	p.markOutdone()
	p.hours = distinctHours(p.phases)
	return p
}

func sampleMixes(
	ctx context.Context, pool design.Pool, parts []sampled, samples int, report func(share float64),
) (mixes []*mix) {
	const fullMixes = 3
	pool = pool.ForSample(samples)
	each := max(samples/10, min(samples, fullMixes*samples/len(parts)))
	for i, done := range progress.Split(report, len(parts)) {
		m := sampleMix(ctx, pool, parts[i], parts[i].rates, each)
		m.draws = sampleDraws(pool, m, parts[i], each)
		if len(parts) <= fullMixes && (pool.Moves() || m.fewFor() > 0) {
			m.turns = mostTurns + otherDraws
		}
		mixes = append(mixes, m)
		done(1)
	}
	return mixes
}

func sampleInTurn(pool design.Pool, parts []sampled, samples int) []*mix {
	// It shows only where those picks fall, so it is small, and need not wait for a context's end.
	const smaller = 5
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].inTurn = true
	}
	return sampleMixes(context.Background(), pool, parts, samples/smaller, nil)
}

// judged yields the phases that could be the first to break a limit.
func (p *mixProfile) judged(yield func(int, *phase) bool) {
	for i := range p.phases {
		if ph := &p.phases[i]; !ph.Warmup && !ph.outdone && !yield(i, ph) {
			return
		}
	}
}

func (p *mixProfile) firstPhaseOf(mix int) int {
	return slices.IndexFunc(p.phases, func(ph phase) bool { return ph.mix == mix })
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

func (p *mixProfile) place(w where) *mixPlacement {
	pl := &mixPlacement{mixProfile: p, where: w}
	for i, m := range p.mixes {
		if p.other == nil {
			pl.stages = append(pl.stages, m.placed(w))
		} else {
			pl.stages = append(pl.stages, blend(m, p.other[i], w, p.otherShare))
		}
	}
	return pl
}

// heaviest returns the first-level hashes of the values that may ask most of a partition.
func (p *mixProfile) heaviest() (hashes []uint64) {
	for _, m := range slices.Concat(p.mixes, p.other) {
		values := m.heaviest()
		for _, drawn := range m.draws {
			values = append(values, list.First(drawn().heaviest(), 1)...)
		}
		for _, value := range values {
			hashes = append(hashes, value.Position[0])
		}
	}
	return hashes
}

func (p *mixProfile) renames() bool {
	return slices.ContainsFunc(slices.Concat(p.mixes, p.other), (*mix).renames)
}
