package fit

import (
	"math"
	"sort"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// fitSkew describes a field's counts, the commonest first, by the fewest hot values that leave a Zipf for the rest.
func fitSkew(ranked []counted, rows int) scenario.Skew {
	const mostHot = 5
	var best scenario.Skew
	least := math.Inf(1)
	for hot := 0; hot <= min(mostHot, len(ranked)-1) && least > 1; hot++ {
		skew := fitZipf(ranked[hot:])
		if miss := fitError(skew, ranked[hot:], rows); miss < least {
			least = miss
			best = skew
			best.Distinct += uint64(hot)
			for _, c := range ranked[:hot] {
				best.Hot = append(best.Hot, c.shareOf(float64(rows)))
			}
		}
	}
	return best
}

func total(ranked []counted) float64 {
	return list.Sum(ranked, func(c counted) float64 { return float64(c.count) })
}

func equalPairs(ranked []counted) float64 {
	return list.Sum(ranked, func(c counted) float64 { return float64(c.count) * float64(c.count-1) / 2 })
}

// shareOf is the value's share of so many rows.
func (c counted) shareOf(rows float64) scenario.Share {
	return scenario.Share{Value: c.value, Share: float64(c.count) / rows}
}

// fitError is the worst miss among the commonest values, in units of what chance allows. The first may miss by no more
// than a point in any case, since it decides the verdict.
func fitError(skew scenario.Skew, ranked []counted, rows int) float64 {
	zipf := draw.NewZipf(skew.Distinct, skew.Zipf)
	draws := total(ranked)
	worst := 0.0
	for rank, c := range list.First(ranked, 10) {
		expected := draws * zipf.Probability(uint64(rank))
		allowed := 4*math.Sqrt(expected) + 0.03*expected + 0.0005*float64(rows)
		if rank == 0 {
			allowed = min(allowed, max(0.01*float64(rows), 3))
		}
		worst = max(worst, math.Abs(float64(c.count)-expected)/allowed)
	}
	return worst
}

// fitZipf finds the number of values and the exponent under which so many draws would show as many different values,
// and as many pairs of equal ones. A line through the sorted counts would not do: sorting makes even counts look
// skewed.
func fitZipf(ranked []counted) scenario.Skew {
	const steps, mostExponent = 100, 6
	draws := total(ranked)
	pairs := equalPairs(ranked)
	// Where chance could explain the pairs, the evener fit is taken.
	pairs -= 2 * math.Sqrt(pairs)
	values := func(exponent float64) uint64 { return valuesFor(len(ranked), draws, exponent) }
	exponent := float64(sort.Search(mostExponent*steps, func(step int) bool {
		exponent := float64(step) / steps
		chanceOfPair := sumOverRanks(values(exponent), exponent, func(p float64) float64 { return p * p })
		return draws*(draws-1)/2*chanceOfPair >= pairs
	})) / steps
	return scenario.Skew{Distinct: values(exponent), Zipf: exponent}
}

// valuesFor is how many values there must be for the draws to show so many of them, up to a thousand times as many.
func valuesFor(seen int, draws, exponent float64) uint64 {
	const growth, steps = 1.005, 1385
	at := func(step int) uint64 { return uint64(float64(seen) * math.Pow(growth, float64(step))) }
	return at(sort.Search(steps, func(step int) bool {
		chanceSeen := func(p float64) float64 { return -math.Expm1(draws * math.Log1p(-p)) }
		return sumOverRanks(at(step), exponent, chanceSeen) >= float64(seen)-0.5
	}))
}

// sumOverRanks sums a function of each rank's probability. Later ranks go in groups, over which it hardly changes.
func sumOverRanks(n uint64, exponent float64, of func(probability float64) float64) (sum float64) {
	type group struct{ size, weight float64 }
	var groups []group
	weights := 0.0
	for rank := uint64(0); rank < n; {
		size := min(1+rank/16, n-rank)
		g := group{float64(size), math.Pow(float64(rank)+float64(size+1)/2, -exponent)}
		groups = append(groups, g)
		weights += g.size * g.weight
		rank += size
	}
	for _, g := range groups {
		sum += g.size * of(g.weight/weights)
	}
	return sum
}
