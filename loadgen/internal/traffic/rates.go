package traffic

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/memo"
)

// rounding is how far two rates that are meant to be equal may differ.
const rounding = 1e-9

// rates turns the items that flows have in each phase into items a day.
type rates struct {
	// weights multiplies each phase's items, and is 0 for the phases that do not count.
	weights []float64
	// insertsOnly marks a stated growth that the load's own deletes would undo.
	insertsOnly bool
}

func (r rates) perDay(f *flow) (items float64) {
	if r.insertsOnly && f.effect == deletes {
		return 0
	}
	for phase, count := range f.counts {
		items += count * r.weights[phase]
	}
	return items
}

// byType is the items of each type that the flows of one effect meet in a day.
func (r rates) byType(flows []flow, types int, of effect) []float64 {
	items := make([]float64, types)
	for i := range flows {
		if flows[i].effect != of {
			continue
		}
		perDay := r.perDay(&flows[i])
		for _, t := range flows[i].recipe.types {
			items[t.index] += perDay * t.share
		}
	}
	return items
}

// net is the day's new items. A type that loses more than it gains takes nothing from the others.
func (r rates) net(flows []flow, types int) (items float64) {
	lost := r.byType(flows, types, deletes)
	for t, gained := range r.byType(flows, types, inserts) {
		if own := gained - lost[t]; own > rounding {
			items += own
		}
	}
	return items
}

func (r rates) times(factor float64) rates {
	r.weights = list.Map(r.weights, func(weight float64) float64 { return weight * factor })
	return r
}

// wholeLoad repeats all the measured phases.
func (g *generator) wholeLoad() rates {
	return rates{weights: slices.Repeat([]float64{1 / g.scenario.MeasuredDays()}, len(g.scenario.Phases))}
}

// statedRates scales the written flows to so many new items a day. A spike passes, so it counts only where nothing else
// inserts. It reports false where nothing inserts at all.
func (g *generator) statedRates(written []flow, perDay float64) (rates, bool) {
	whole, lasting := g.wholeLoad(), g.wholeLoad()
	for i := range g.scenario.Phases {
		if g.scenario.Phases[i].Spike {
			lasting.weights[i] = 0
		}
	}
	for _, r := range []rates{
		lasting, {weights: lasting.weights, insertsOnly: true}, whole, {weights: whole.weights, insertsOnly: true},
	} {
		if net := r.net(written, len(g.scenario.Items.Types)); net > 0 {
			return r.times(perDay / net), true
		}
	}
	return whole, false
}

// bursts is how unevenly a load that repeats writes a cohort's items.
type bursts struct {
	// days holds the length of each measured phase, and shares its share of the items.
	days, shares []float64
	peaks        memo.Map[float64, float64]
}

// burstsOf returns nil where the load is even, or too short to say how a stated day's items arrive.
func (b *builder) burstsOf(f *flow, r rates) *bursts {
	const piecesOfRamp = 24
	if b.own.Growth.Basis == scenario.Stated && b.own.MeasuredDays() < 1 {
		return nil
	}
	all, perDay := &bursts{}, r.perDay(f)
	for i := range b.own.Phases {
		phase, pieces := &b.own.Phases[i], 1.0
		if phase.Rate != phase.To {
			pieces = piecesOfRamp
		}
		for piece := 0.5; piece < pieces && !phase.Warmup; piece++ {
			share := f.counts[i] * r.weights[i] / perDay / pieces
			if pieces > 1 {
				share *= (phase.Rate + (phase.To-phase.Rate)*piece/pieces) / ((phase.Rate + phase.To) / 2)
			}
			all.days, all.shares = append(all.days, scenario.Days(phase.Duration)/pieces), append(all.shares, share)
		}
	}
	if len(all.days) == 1 {
		return nil
	}
	return all
}

// Peak is how many times its mean the cohort gets in its busiest stretch of so many days.
func (c *Cohort) Peak(days float64) float64 {
	if c.bursts == nil {
		return 1
	}
	return c.bursts.peaks.Get(days, func() float64 { return c.bursts.peak(days) })
}

func (b *bursts) peak(days float64) float64 {
	cycle := list.Total(b.days)
	cycles, rest := math.Floor(days/cycle), math.Mod(days, cycle)
	// The busiest stretch begins or ends with a phase that writes some.
	most, count := 0.0, len(b.days)
	for first := range count {
		if b.shares[first] == 0 {
			continue
		}
		for _, direction := range []int{1, count - 1} {
			share, left := 0.0, rest
			for i := first; left > 0; i = (i + direction) % count {
				share += b.shares[i] * min(1, left/b.days[i])
				left -= b.days[i]
			}
			most = max(most, share)
		}
	}
	return (cycles + most) * cycle / days
}
