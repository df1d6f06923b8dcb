package demand

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// These say what room the traffic leaves for work that can wait.

func (p alignedProfile) Lasting() Profile {
	return alignedProfile(list.Map(p, func(own *mixProfile) *mixProfile {
		lasting := *own
		lasting.phases = slices.Clone(own.phases)
		for i := range lasting.phases {
			lasting.phases[i].Warmup = !own.phases[i].lasts()
		}
		return &lasting
	}))
}

// Lasting is the whole trace, in which nothing marks a spike.
func (p *traceProfile) Lasting() Profile { return p }

func (pl alignedPlacement) Busiest() []float64 {
	most := make([]float64, len(pl.Ranges()))
	for _, placed := range pl {
		for i, ph := range placed.judged {
			for partition := range most {
				most[partition] = max(most[partition], placed.loadAt(i, ph.top(), partition, 1).ru)
			}
		}
	}
	return most
}

func (pl *tracePlacement) Busiest() []float64 {
	most := make([]float64, len(pl.ranges))
	for _, m := range pl.placed {
		for partition := range most {
			most[partition] = max(most[partition], (m.partitions[partition].total+m.everywhere.total)/m.Seconds())
		}
	}
	return most
}

// MostOf is the share of a budget that requests of one charge can ask for, arriving by chance, while the strictest of
// a scenario's limits hold.
func MostOf(s *scenario.Scenario, budget, charge float64) float64 {
	limits := s.Limits
	for _, op := range s.Operations {
		if !op.Exempt {
			limits.Throttled = min(limits.Throttled, op.Limits.Throttled)
			limits.Failed = min(limits.Failed, op.Limits.Failed)
			limits.P99 = max(limits.P99, op.Limits.P99)
		}
	}
	// Near a full budget refusals come in spells, and the worst minute of many is far above the long run's figure.
	const room, slowest, precision = 0.002, 0.01, 0.002
	holds := func(share float64) bool {
		var l load
		l.add(new(jumpOf(1, charge)), share*budget/charge)
		odds := steadyFor(s.Client).odds(l, budget, 0)
		return odds.refusals <= room*limits.Throttled && odds.failed <= room*limits.Failed &&
			(limits.P99 == 0 || odds.delayed <= room*slowest)
	}
	low, high := 0.0, 1.0
	for high-low > precision*math.Max(low, precision) {
		if middle := (low + high) / 2; holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
