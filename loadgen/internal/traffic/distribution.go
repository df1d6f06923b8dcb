package traffic

import (
	"math"
	"slices"
	"sort"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

type cellKind uint8

const (
	missingCell cellKind = iota
	// namedCell is a value that a row holds, or that the scenario spells out; then its rank is an index into
	// Field.Named.
	namedCell
	generatedCell
	// singleCell is a value that one item, or one batch, has to itself.
	singleCell
)

// cell is a field's value before it is spelt.
type cell struct {
	kind cellKind
	rank uint64
	// number tells a generated or single value from the field's others.
	number uint64
}

// identity is equal for equal values of one field.
func (c cell) identity() uint64 {
	if c.kind == namedCell {
		return ^c.rank
	}
	return c.number<<1 | uint64(min(c.kind, 1))
}

// distribution is a Skew made ready for drawing: first the values with a share of their own, then a Zipf over the rest.
type distribution struct {
	listed []cell
	// upTo is the running sum of the listed values' shares, which ends at listedShare.
	upTo        []float64
	listedShare float64
	rest        float64
	zipf        *draw.Zipf
	// generated is how many of the Zipf's ranks are generated values. Values that are named only elsewhere in the
	// scenario take the ranks after them, so that making one hot does not move the others.
	generated uint64
	trailing  []uint64
	// named is the probability of each of Field.Named.
	named   []float64
	missing float64
}

func newDistribution(field *scenario.Field, skew scenario.Skew) *distribution {
	d := &distribution{named: make([]float64, len(field.Named)), missing: skew.Missing}
	index := make(map[cosmos.Value]uint64, len(field.Named))
	for i, value := range field.Named {
		index[value] = uint64(i)
	}
	d.list(cell{kind: missingCell}, skew.Missing)
	hot := map[uint64]bool{}
	for _, share := range skew.Hot {
		hot[index[share.Value]] = true
		d.list(cell{kind: namedCell, rank: index[share.Value]}, share.Share)
	}
	rest := max(0, skew.Rest())
	if skew.Values != nil {
		d.listAll(skew.Cool(), index, skew.Zipf, rest)
		return d
	}
	others := skew.Distinct - uint64(len(skew.Hot))
	if others == 0 {
		return d
	}
	for i := range uint64(len(field.Named)) {
		if !hot[i] && uint64(len(d.trailing)) < others {
			d.trailing = append(d.trailing, i)
		}
	}
	d.rest = rest
	d.zipf = draw.NewZipf(others, skew.Zipf)
	d.generated = others - uint64(len(d.trailing))
	for i, named := range d.trailing {
		d.named[named] = rest * d.zipf.Probability(d.generated+uint64(i))
	}
	return d
}

// listAll splits a whole among listed values: by their shares if they have any, else by rank.
func (d *distribution) listAll(values []scenario.Share, index map[cosmos.Value]uint64, exponent, whole float64) {
	sum := list.Sum(values, func(value scenario.Share) float64 { return value.Share })
	byRank := draw.NewZipf(uint64(len(values)), exponent)
	for i, value := range values {
		weight := byRank.Probability(uint64(i))
		if sum > 0 {
			weight = value.Share / sum
		}
		d.list(cell{kind: namedCell, rank: index[value.Value]}, whole*weight)
	}
}

func (d *distribution) list(value cell, share float64) {
	if share == 0 {
		return
	}
	if value.kind == namedCell {
		d.named[value.rank] = share
	}
	d.listedShare += share
	d.listed = append(d.listed, value)
	d.upTo = append(d.upTo, d.listedShare)
}

func (d *distribution) sample(key draw.Key) cell {
	if len(d.listed) > 0 {
		if u := key.Unit(); u < d.listedShare || d.zipf == nil {
			return d.listedAt(u)
		}
		key = key.For(1)
	}
	return d.ranked(d.zipf.Rank(key))
}

// at lays the values out from 0 to 1, so that evenly spread points meet each by its share.
func (d *distribution) at(u float64) cell {
	if u < d.listedShare || d.zipf == nil {
		return d.listedAt(u)
	}
	return d.ranked(d.zipf.Rank(draw.KeyAt((u - d.listedShare) / (1 - d.listedShare))))
}

func (d *distribution) listedAt(u float64) cell {
	return d.listed[sort.Search(len(d.listed)-1, func(i int) bool { return u < d.upTo[i] })]
}

func (d *distribution) ranked(rank uint64) cell {
	if rank >= d.generated {
		return cell{kind: namedCell, rank: d.trailing[rank-d.generated]}
	}
	return cell{kind: generatedCell, rank: rank}
}

func (d *distribution) probability(value cell) float64 {
	switch {
	case value.kind == missingCell:
		return d.missing
	case value.kind == namedCell:
		return d.named[value.rank]
	case value.kind == generatedCell && value.rank < d.generated:
		return d.rest * d.zipf.Probability(value.rank)
	default:
		return 0
	}
}

// ofRanks is the probability of the generated values from one rank up to another.
func (d *distribution) ofRanks(from, to uint64) float64 {
	if to = min(to, d.generated); from >= to {
		return 0
	}
	return d.rest * (d.zipf.Below(to) - d.zipf.Below(from))
}

// distinctIn is how many different values so many draws meet.
func (d *distribution) distinctIn(draws float64) (values float64) {
	for _, value := range d.listed {
		values -= math.Expm1(-draws * d.probability(value))
	}
	// The ranks of one band are about equally likely.
	for from, to := uint64(0), uint64(1); from < d.generated; from, to = to, min(to+to/2+1, d.generated) {
		ranks := float64(to - from)
		values -= ranks * math.Expm1(-draws*d.rest*d.zipf.Probability((from+to)/2))
	}
	return values
}

// likely returns the listed values and up to the given number of the likeliest others.
func (d *distribution) likely(others uint64) []cell {
	cells := slices.Clone(d.listed)
	for rank := range min(others, d.generated+uint64(len(d.trailing))) {
		cells = append(cells, d.ranked(rank))
	}
	return cells
}

func (d *distribution) likeliest() cell {
	return slices.MaxFunc(d.likely(1), func(a, b cell) int {
		return int(1e15 * (d.probability(a) - d.probability(b)))
	})
}

// commonest is the share of the likeliest value.
func (d *distribution) commonest() float64 { return list.Most(d.likely(1), d.probability) }
