package traffic

import (
	"iter"
	"math"
	"slices"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// A child that takes a date, or a value that retires, from any stored parent goes to a value that new parents have left
// behind. That value goes on filling for as long as its parents are picked.

// Generation is the items that are written between two days.
type Generation struct{ From, To float64 }

// Backdated returns the fields that the cohort's items take from parents of any age.
func (c *Cohort) Backdated() scenario.FieldSet {
	a := c.anchors
	if a == nil || !a.recipe.picksAny() || a.recipe.Kind == scenario.Query {
		return 0
	}
	return a.shared &^ a.recipe.Changes
}

// LifetimeAmong is how long the item's values of some fields are in use together; 0 is for ever. Of those fields, and
// those that they lie within, only the counted ones take part.
func (it *Item) LifetimeAmong(fields, counted scenario.FieldSet) time.Duration {
	return it.shortestLife(it.view.items.Enclosing(fields&it.view.items.Types[it.itemType].Has) & counted)
}

// OfOneParent reports whether the cohort's items with the item's values all have the same parent.
func (c *Cohort) OfOneParent(item *Item, fields scenario.FieldSet) bool {
	return c.anchors.dividesAmong(item, fields)
}

// Generations returns some of so many days each, among which is the one that gets most children. Early ones collect for
// longest, and later ones are larger if the traffic grows.
func (d *Data) Generations(days float64) (all []Generation) {
	const laterOnes = 8
	starts := []float64{-min(days, scenario.Days(d.scenario.Items.Age)), -days / 2, 0}
	for i := 1.0; i < laterOnes && d.scenario.Growth.Traffic > 1; i++ {
		starts = append(starts, (d.scenario.Growth.HorizonDays-days)*i/laterOnes)
	}
	for _, start := range slices.Compact(starts) {
		all = append(all, Generation{start, start + days})
	}
	return all
}

// Of returns the part of a timing that falls in the generation.
func (g Generation) Of(t Timing) Timing {
	t.From, t.To = max(t.From, g.From), min(t.To, g.To)
	return t
}

// ChildrenOf yields the share of a cohort's items whose parents are of a generation, through the times at which they
// are written.
func (d *Data) ChildrenOf(g Generation, children *Cohort) iter.Seq2[Timing, float64] {
	const century, firstPart = 36_500, 1.0 / 4
	return func(yield func(Timing, float64) bool) {
		// The share changes fastest at first.
		parents, start := d.whole.parents(children), max(0, g.From)
		from, span := start, firstPart*min(g.To-g.From, children.HorizonDays/16)
		for ; from < children.To; span *= math.Sqrt2 {
			timing := Generation{from, start + span}.Of(children.Timing)
			from = start + span
			if timing.From >= timing.To {
				continue
			}
			share := g.shareOf(parents, timing)
			if from > century {
				timing.To, from = children.To, stock.Never
			}
			if share > 0 && !yield(timing, share) {
				return
			}
		}
	}
}

// shareOf is the mean share that the generation has of some stored parents.
func (g Generation) shareOf(parents []*Cohort, during Timing) (share float64) {
	const points = 4
	for point := 0.5; point < points; point++ {
		day := during.From + (during.To-during.From)*point/points
		own := list.Sum(parents, func(c *Cohort) float64 { return c.PerDay * c.Left(day, g.From, g.To) })
		share += own / max(1, itemsOn(parents, day)) / points
	}
	return share
}
