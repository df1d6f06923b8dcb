package design

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// notFoundEarlier is the share of an asking's items, which are so many in the data, that no earlier one finds too.
func (f *finder) notFoundEarlier(data *traffic.Stored, q *query, index int, op *traffic.Op, items float64) float64 {
	if !q.overlaps || items == 0 {
		return 1
	}
	a, left, inShape := &f.askings[index], 1.0, 0.0
	for i := range index {
		earlier := &f.askings[i]
		// Branches of one shape have different values, so no item is in two of them.
		if i > 0 && earlier.shape != f.askings[i-1].shape {
			left, inShape = left*max(0, 1-inShape), 0
		}
		if earlier.shape != a.shape && (len(earlier.Others) == 0 || slices.Equal(earlier.Others, a.Others)) {
			inShape += f.countBoth(data, q, a, earlier, op) / items
		}
	}
	return left * max(0, 1-inShape)
}

// countBoth is how many items pass two askings.
func (f *finder) countBoth(data *traffic.Stored, q *query, a, other *asking, op *traffic.Op) (both float64) {
	items := &f.scenario.Items
	common := items.Determined(a.Knows) & items.Determined(other.Knows)
	if a.item.Signature(common) != other.item.Signature(common) {
		return 0
	}
	own, theirs := a.filter(op), other.filter(op)
	filter := traffic.Filter{
		Item: new(a.item.Taking(&other.item, other.Knows&^a.Knows)), Fields: a.Knows | other.Knows,
		Conditions: q.bothConditions(a.queryBranch, other.queryBranch), Differs: a.Differs | other.Differs,
		Newest: max(own.Newest, theirs.Newest), Oldest: min(own.Oldest, theirs.Oldest),
	}
	for t := range items.Types {
		if f.asksFor(q, a, t) && f.asksFor(q, other, t) {
			filter.Type = t
			both += data.Count(&filter).Items
		}
	}
	if a.findsPicked && other.findsPicked {
		return max(both, 1)
	}
	return both
}

func (q *query) bothConditions(a, b *queryBranch) scenario.Conditions {
	pair := [2]uint64{a.shape, b.shape}
	if _, known := q.both[pair]; !known {
		q.both[pair] = slices.Concat(a.conditions, b.conditions)
	}
	return q.both[pair]
}
