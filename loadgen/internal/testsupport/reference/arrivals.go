package reference

import (
	"iter"
	"math/rand/v2"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// arrival is a call, and the second at which it is made.
type arrival struct {
	at        float64
	operation int
	call      call
}

// arrivals yields a phase's Poisson arrivals for so many seconds, while its rate moves from one figure to another.
func (d *Day) arrivals(
	sampled view, phase *scenario.Phase, rate Range, seconds float64, random *rand.Rand,
) iter.Seq[arrival] {
	operations := d.world.operations
	calls := sampled[d.world.alike(phase)]
	top := max(rate.Low, rate.High)
	most := top + phase.PlusRate()
	// An operation's rate is its share of the phase's, and what the phase adds.
	added := make([]float64, len(operations))
	for op := range operations {
		added[op] = rateOf(operations, op, phase, 0)
	}
	return func(yield func(arrival) bool) {
		// Candidates come at the highest rate, and those that the rate of the moment does not cover are dropped.
		for at := random.ExpFloat64() / most / d.traffic; at < seconds; at += random.ExpFloat64() / most / d.traffic {
			now := rate.Low + (rate.High-rate.Low)*at/seconds
			lot := random.Float64() * most
			for op := range operations {
				lot -= now*operations[op].Share + added[op]
				if lot >= 0 {
					continue
				}
				if !yield(arrival{at, op, calls[op][random.IntN(len(calls[op]))]}) {
					return
				}
				break
			}
		}
	}
}
