package traffic

import (
	"math"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// A query that adds an item for each that it finds doubles the value that it asks for, and then asks for that twice as
// often. So one value runs away, and takes all those items.

// hasRunAway reports whether that has happened to a flow's items, a part of the way to the horizon.
func (b *builder) hasRunAway(c *Cohort, w *typed, part float64) bool {
	if w == nil || w.feeds == 0 || b.draft == nil {
		return false
	}
	day := b.dayAt(part)
	stored := min(b.own.Items.Existing, day.Items)
	// The more values there are, the sooner one has a lucky start. This fits the least of so many sums of waits that
	// halve, for up to a million.
	const headStart = 1.75
	values := stored / max(1, b.foundOn(w.anchor.index, 0).Results)
	return w.perDay*c.DaysWorth(day.Day) >= stored*headStart/max(headStart, math.Log(values))
}

// offspring is the Population of items that all have one parent's values of some fields.
type offspring struct {
	Population
	parent *Item
	same   scenario.FieldSet
}

// newOffspring returns a flow's items once the parent's value has run away.
func newOffspring(others Population, parent *Item, w *typed) *offspring {
	same := w.feeds
	// A value that was the parent's alone brings all its other fields along.
	if others.Probability(parent, same) == 0 {
		same = w.same
	}
	same = parent.view.items.Determined(parent.Enclosing(same)) &^ scenario.TypeField.Set() &^ scenario.IDField.Set()
	return &offspring{others, parent, same}
}

func (o *offspring) Sample(i uint64, written Millis) Item {
	return o.Population.Sample(i, written).Taking(o.parent, o.same)
}

func (o *offspring) Probability(item *Item, fields scenario.FieldSet) float64 {
	if !agree(item, o.parent, fields&o.same) {
		return 0
	}
	return o.Population.Probability(item, fields&^o.same)
}

func (o *offspring) BucketShare(item *Item, whole scenario.FieldSet, f scenario.FieldID, buckets int) float64 {
	switch {
	case !o.same.Has(f):
		return o.Population.BucketShare(item, whole&^o.same, f, buckets)
	case item.bucket(f, item.cell(f), buckets) == o.parent.bucket(f, o.parent.cell(f), buckets):
		return 1
	default:
		return 0
	}
}

func (o *offspring) Where(conditions scenario.Conditions) (Population, float64) {
	others, share := o.Population.Where(conditions.Without(o.same))
	for _, c := range conditions.Without(^o.same) {
		if !c.Allows(o.parent.Value(c.Field)) {
			share = 0
		}
	}
	return &offspring{others, o.parent, o.same}, share
}
