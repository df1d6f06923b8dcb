package traffic

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// picksAny reports whether every stored item is as likely to be the flow's.
func (w *way) picksAny() bool {
	return w.recipe.Pick == scenario.Pick{} && !w.recipe.overridden && (w.anchor == nil || w.anchor.picksAny())
}

func (r *recipe) picksAny() bool { return r.Pick == scenario.Pick{} && r.Inserts() == 0 }

// look is the values that a share of a flow's items have in the end: those of a view that pass some conditions.
type look struct {
	view       *view
	conditions scenario.Conditions
	share      float64
}

// addInserts adds a flow's items as a type's updates leave them. allPerDay is all of the type's inserts.
func (b *builder) addInserts(in typed, old *Cohort, updating []typed, allPerDay float64) {
	s := b.own
	// The favourites of Zipf's law are too few to change a cohort.
	updating = slices.DeleteFunc(slices.Clone(updating), func(u typed) bool { return u.recipe.Pick.Zipf > 0 })
	for _, writer := range b.lastWriters(in, updating, allPerDay) {
		for _, own := range b.looks(in, updating, allPerDay) {
			cohort := Cohort{Type: old.Type, PerDay: writer.perDay * own.share, writer: writer.recipe.index}
			cohort.Life = old.Life
			cohort.Bytes, _ = s.Operations[cohort.writer].Shape(&s.Items.Types[old.Type])
			if s.Growth.Basis == scenario.FromLoad {
				cohort.bursts = newBursts(s.Phases, in.counts)
			}
			if cohort.PerDay > 0 {
				b.addEras(cohort, own, &in.way)
			}
		}
	}
}

// lastWriters divides a flow's items by the operation that gives them their size.
func (b *builder) lastWriters(in typed, updating []typed, allPerDay float64) []typed {
	resizes := func(u typed) bool { return b.own.Operations[u.recipe.index].Bytes > 0 }
	resized := perDayOf(updating, resizes)
	each := in.perDay / max(allPerDay, resized)
	writers := []typed{{in.flow, max(0, allPerDay-resized) * each}}
	for _, u := range updating {
		if resizes(u) {
			writers = append(writers, typed{u.flow, u.perDay * each})
		}
	}
	return writers
}

// looks divides a flow's items into those that keep its overrides, and those that updates change to declared values.
func (b *builder) looks(in typed, updating []typed, allPerDay float64) []look {
	var fields scenario.FieldSet
	var changed look
	for _, u := range updating {
		own := b.own.Operations[u.recipe.index].Changes & in.recipe.view.pinned
		if own == 0 {
			continue
		}
		fields |= own
		changed.share = min(1, changed.share+u.perDay/allPerDay)
		// An update that picks the items with one value takes them out of it.
		for f := range (own & u.recipe.view.pinned).All() {
			if listed := u.recipe.view.fields[f].skew.Values; len(listed) == 1 {
				left := scenario.Condition{Field: f, NoneOf: []cosmos.Value{listed[0].Value}}
				changed.conditions = append(changed.conditions, left)
			}
		}
	}
	changed.view = in.recipe.view.without(fields, b.base)
	return []look{{view: in.recipe.view, share: 1 - changed.share}, changed}
}
