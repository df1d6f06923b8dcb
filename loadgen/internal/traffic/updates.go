package traffic

import (
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// ofAnyAge reports whether an old item is as likely to be the flow's as a new one.
func (w *way) ofAnyAge() bool {
	return w.recipe.Pick == scenario.Pick{} && (w.anchor == nil || w.anchor.picksAny())
}

func (r *recipe) picksAny() bool { return r.Pick == scenario.Pick{} && r.Inserts() == 0 }

// renewals returns the updates that start a type's time to live anew.
func (b *builder) renewals(itemType int, updating []typed) (all []picking) {
	for _, u := range updating {
		// An update that takes an item out of the values that it picks meets each one once, soon after it is written.
		again := u.ofAnyAge() && b.own.Operations[u.recipe.index].Changes&u.recipe.view.pinned == 0
		if b.own.Items.Types[itemType].TTL > 0 && (again || u.recipe.Pick.Recent > 0) {
			all = append(all, pickingOf(u))
		}
	}
	return all
}

// renew gives a stratum the updates that start its items' time to live anew.
func (st *strata) renew(s *stratum, renewals []picking) {
	const halfWay = 0.5
	var ofAny, recent, withinDays float64
	for _, u := range renewals {
		perDay := u.perDay * st.pickShare(u.view, u.drawn, s, halfWay)
		if u.recentDays == 0 {
			ofAny += perDay
		} else if perDay > 0 {
			recent += perDay
			withinDays += (u.recentDays - withinDays) * perDay / recent
		}
	}
	all := stock.Flows{ExistingPerDay: s.ExistingPerDay, ExistingDays: s.ExistingDays}
	all.InsertsPerDay = s.Eras[len(s.Eras)/2].InsertsPerDay
	s.Undeleted, s.RenewalsPerDay = s.cohorts[0].RewrittenWithin(all, recent, withinDays), ofAny
}

// look is the values that a share of some items have in the end: those of a view that pass some conditions.
type look struct {
	view       *view
	conditions scenario.Conditions
	share      float64
	// afterDays is their mean age when an update gives them those.
	afterDays float64
}

// addInserts adds a flow's items as a type's updates leave them. allPerDay is all of the type's inserts.
func (b *builder) addInserts(in typed, old *Cohort, updating []typed, allPerDay float64) {
	s := b.own
	// The favourites of Zipf's law are too few to change a cohort.
	updating = list.Where(updating, func(u typed) bool { return u.recipe.Pick.Zipf == 0 })
	looks := b.looks(in, updating, allPerDay)
	for _, writer := range b.lastWriters(in, updating, allPerDay) {
		for _, own := range b.looksOf(writer, in, looks) {
			cohort := Cohort{Type: old.Type, PerDay: writer.perDay * own.share, writer: writer.recipe.index}
			cohort.Life = old.Life
			cohort.Bytes, _ = s.Operations[cohort.writer].Shape(&s.Items.Types[old.Type])
			cohort.bursts = in.bursts
			if cohort.PerDay == 0 {
				continue
			}
			if waiting := cohort; own.afterDays > 0 {
				waiting.LeaveAt, cohort.ArriveAt = own.afterDays, own.afterDays
				b.addEras(waiting, look{view: in.recipe.view}, &in)
			}
			b.addEras(cohort, own, &in)
		}
	}
}

// looksOf takes one writer's items out of the looks that are left of a flow's. An update that gives items their size
// leaves its other marks on the same ones.
func (b *builder) looksOf(writer, in typed, left []look) []look {
	kept, changed := &left[0], &left[1]
	wanted := writer.perDay / in.perDay
	changes := b.own.Operations[writer.recipe.index].Changes
	ofChanged := wanted * changed.share / (kept.share + changed.share)
	if changes&in.recipe.view.pinned != 0 {
		ofChanged = min(wanted, changed.share)
	}
	if !(wanted > 0 && ofChanged >= 0) {
		return nil
	}
	own := []look{*kept, *changed}
	own[0].share, own[1].share = 1-ofChanged/wanted, ofChanged/wanted
	kept.share, changed.share = max(0, kept.share-wanted+ofChanged), changed.share-ofChanged
	return own
}

// lastWriters divides a flow's items by the operation that gives them their size.
func (b *builder) lastWriters(in typed, updating []typed, allPerDay float64) []typed {
	resizing := list.Where(updating, b.resizes)
	resized := perDayOf(resizing)
	each := in.perDay / max(allPerDay, resized)
	writers := list.Map(resizing, func(u typed) typed { return typed{flow: u.flow, perDay: u.perDay * each} })
	return append(writers, typed{flow: in.flow, perDay: max(0, allPerDay-resized) * each})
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
		changed.afterDays = max(changed.afterDays, scenario.Days(u.recipe.Pick.Recent)/2)
		changed.share = min(1, changed.share+u.perDay/allPerDay)
		// An update takes items out of the values that it picks, if there is one for each that an item goes through.
		for f := range (own & u.recipe.view.pinned).All() {
			skew, left := &u.recipe.view.fields[f].skew, scenario.Condition{Field: f}
			left.Present = skew.Missing == 1
			left.NoneOf = list.Map(skew.Values, func(listed scenario.Share) cosmos.Value { return listed.Value })
			stages := float64(len(left.NoneOf))
			if left.Present || stages == 1 || stages > 1 && u.perDay >= stages*allPerDay*(1-rounding) {
				changed.conditions = append(changed.conditions, left)
			}
		}
	}
	changed.view = in.recipe.view.without(fields)
	return []look{{view: in.recipe.view, share: 1 - changed.share}, changed}
}
