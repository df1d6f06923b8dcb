package traffic

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// addUpdated adds a type's new items, and parts those that exist, as its updates leave them. Updates with a size may
// favour some values, so each band of values is resized on its own.
func (b *builder) addUpdated(old *Cohort, all stock.Flows, inserting, updating []typed) {
	var existing []*Cohort
	for _, conditions := range b.resizedBands(old, inserting, updating) {
		flows, ownUpdates := b.bandOf(conditions, old, all, inserting, updating)
		first := len(b.data.Cohorts)
		for _, in := range inserting {
			b.addInserts(in, old, ownUpdates, flows.InsertsPerDay)
		}
		arriving := cohortsWhere(b.data.Cohorts[first:], conditions)
		b.data.Cohorts = append(b.data.Cohorts[:first], arriving...)
		if part := old.where(conditions); part != nil {
			existing = append(existing, part)
			b.resizeExisting(part, flows, ownUpdates)
		}
	}
	at := slices.Index(b.data.Cohorts, old)
	b.data.Cohorts = slices.Replace(b.data.Cohorts, at, at+1, existing...)
}

// resizedBands parts a type's items by the fields that its updates with a size draw, and that no update changes.
func (b *builder) resizedBands(old *Cohort, inserting, updating []typed) []scenario.Conditions {
	var changed scenario.FieldSet
	for _, u := range updating {
		changed |= b.own.Items.Dependents(b.own.Operations[u.recipe.index].Changes)
	}
	var pickings []picking
	for _, u := range updating {
		if p := pickingOf(u); b.resizes(u) && u.recipe.Pick.Zipf == 0 {
			p.drawn &^= changed
			pickings = append(pickings, p)
		}
	}
	written := list.Map(inserting, func(in typed) *view { return in.recipe.view })
	return (&strata{items: &b.own.Items, itemType: old.Type}).parting(b.base, written, pickings)
}

// bandOf returns those of a type's items that pass some conditions, and the updates that they get.
func (b *builder) bandOf(
	conditions scenario.Conditions, old *Cohort, all stock.Flows, inserting, updating []typed,
) (own stock.Flows, ownUpdates []typed) {
	const halfWay = 0.5
	if len(conditions) == 0 {
		return all, updating
	}
	shareIn := func(v *view) float64 {
		_, share := newDeclared(v.grown(halfWay), 0, old.Type).Where(conditions)
		// Values that multiply may reach the band only later.
		return max(share, rounding)
	}
	_, ofOld := old.Where(conditions)
	own = all
	own.ExistingPerDay *= ofOld
	own.InsertsPerDay = (all.InsertsPerDay - perDayOf(inserting)) * shareIn(b.base)
	for _, in := range inserting {
		own.InsertsPerDay += in.perDay * shareIn(in.recipe.view)
	}
	for _, u := range updating {
		switch p := pickingOf(u); {
		case b.own.Items.Enclosing(p.drawn)&conditions.Fields() != 0:
			u.perDay *= shareIn(p.view)
		case all.InsertsPerDay > 0:
			u.perDay *= own.InsertsPerDay / all.InsertsPerDay
		default:
			u.perDay *= ofOld
		}
		if u.perDay > 0 {
			ownUpdates = append(ownUpdates, u)
		}
	}
	return own, ownUpdates
}

func (b *builder) resizes(u typed) bool { return b.own.Operations[u.recipe.index].Bytes > 0 }

// resizeExisting moves the existing items of a type, as updates meet them, to cohorts of those updates' sizes.
func (b *builder) resizeExisting(old *Cohort, all stock.Flows, updating []typed) {
	resizing := list.Where(updating, func(u typed) bool { return u.ofAnyAge() && b.resizes(u) })
	perDay := perDayOf(resizing)
	if perDay == 0 || old.PerDay == 0 {
		return
	}
	for _, u := range resizing {
		resized := *old
		resized.writer = u.recipe.index
		resized.Bytes, _ = b.own.Operations[resized.writer].Shape(&b.own.Items.Types[old.Type])
		resized.Part = stock.Updated(all, perDay, u.perDay/perDay)
		b.data.Cohorts = append(b.data.Cohorts, &resized)
	}
	old.Part = stock.NotUpdated(all, perDay)
}
