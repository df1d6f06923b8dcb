// Package rank puts passing designs in order, by their merits alone.
package rank

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/result"
)

const (
	// tieMargin is how near two figures are called a tie.
	tieMargin = 0.05
	// soundPremium is how much more a sound design may cost, and still rank above a fragile one.
	soundPremium = 0.25
	// evenShare is the most of the load that one value can draw and not count against its key.
	evenShare = 0.05
)

// Order is a ranking of merits.
type Order struct {
	// Ranking holds their indexes, best first. The Ties after the first are about as good.
	Ranking []int
	Ties    int
	// DecidedBy is what put the first ahead of the second.
	DecidedBy result.Criterion
}

// variableCost leaves out what all keys share.
func variableCost(m *result.Merit) float64 { return m.Price() - m.StorageCost }

// Ties reports whether a design costs about as little as the best one.
func Ties(best, other result.Merit) bool {
	return variableCost(&other) <= variableCost(&best)*(1+tieMargin)
}

// Of takes the best of the waiting merits, again and again.
func Of(merits []result.Merit, waiting []int) Order {
	var order Order
	waiting = slices.Clone(waiting)
	for len(waiting) > 0 {
		best, tied, criterion := pickBest(merits, waiting)
		if order.Ranking == nil {
			order.Ties = len(tied) - 1
			order.DecidedBy = criterion
		}
		// Those that tie with the best follow it, even if others would tie with them.
		for len(tied) > 0 {
			order.Ranking = append(order.Ranking, best)
			isBest := func(i int) bool { return i == best }
			waiting, tied = slices.DeleteFunc(waiting, isBest), slices.DeleteFunc(tied, isBest)
			if len(tied) > 0 {
				best, _ = breakTie(merits, tied)
			}
		}
	}
	return order
}

// BehindBy is what puts the design at a later place behind the first.
func (o Order) BehindBy(merits []result.Merit, place int) result.Criterion {
	best, other := o.Ranking[0], o.Ranking[place]
	switch {
	case place == 1 && o.Ties > 0:
		return o.DecidedBy
	case place <= o.Ties:
		_, criterion := breakTie(merits, []int{best, other})
		return criterion
	case merits[other].Fragile && !merits[best].Fragile && Ties(merits[best], merits[other]):
		return result.DecidedBySoundness
	}
	return result.DecidedByCost
}

// pickBest returns the best of some merits, those that cost about the same as it, and what decided.
func pickBest(merits []result.Merit, waiting []int) (best int, tied []int, criterion result.Criterion) {
	cost := func(i int) float64 { return merits[i].Price() }
	cheapest := least(waiting, cost)
	sound := slices.DeleteFunc(slices.Clone(waiting), func(i int) bool { return merits[i].Fragile })
	rivals := waiting
	criterion = result.DecidedByCost
	switch {
	case len(waiting) == 1:
		criterion = result.DecidedByOnlyPass
	case len(sound) > 0 && least(sound, cost) <= cheapest*(1+soundPremium):
		rivals = sound
	}
	variable := func(i int) float64 { return variableCost(&merits[i]) }
	tied = nearLeast(rivals, variable, tieMargin)
	if len(tied) > 1 {
		best, criterion = breakTie(merits, tied)
		return best, tied, criterion
	}
	if !slices.Equal(nearLeast(waiting, variable, tieMargin), tied) {
		criterion = result.DecidedBySoundness
	}
	return tied[0], tied, criterion
}

// breakTie chooses among designs that cost about the same by how they would take more load.
func breakTie(merits []result.Merit, tied []int) (best int, criterion result.Criterion) {
	for _, step := range []struct {
		criterion result.Criterion
		margin    float64
		figure    func(i int) float64
	}{
		{result.DecidedByTenTimes, tieMargin, func(i int) float64 { return float64(merits[i].NeedAtTenTimes) }},
		{result.DecidedByMaxLoad, tieMargin, func(i int) float64 { return 1 / float64(merits[i].MaxLoad) }},
		{result.DecidedByCharge, 0.001, func(i int) float64 { return merits[i].RUPerOperation }},
		// Under a very light load no other figure tells a key of two values from one of millions.
		{result.DecidedByHotValue, tieMargin, func(i int) float64 { return max(merits[i].HotShare, evenShare) }},
	} {
		tied = nearLeast(tied, step.figure, step.margin)
		if len(tied) == 1 {
			return tied[0], step.criterion
		}
	}
	return tied[0], result.DecidedByNothing
}

func least(indexes []int, figure func(i int) float64) float64 {
	lowest := math.Inf(1)
	for _, i := range indexes {
		lowest = min(lowest, figure(i))
	}
	return lowest
}

// nearLeast returns the indexes whose figures are within a margin of the least, in their order.
func nearLeast(indexes []int, figure func(i int) float64, margin float64) []int {
	most := least(indexes, figure) * (1 + margin)
	return slices.DeleteFunc(slices.Clone(indexes), func(i int) bool { return figure(i) > most })
}
