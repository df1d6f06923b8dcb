package traffic

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// No two items have one natural id. So a new item needs an id of its own, and a value has no more items than ids.

// freeFields returns the fields that tell a type's items apart, less those that follow from the others.
func freeFields(items *scenario.Items, itemType int) scenario.FieldSet {
	free := items.Identity(&items.Types[itemType])
	for f := range free.All() {
		if items.Determined(free &^ f.Set()).Has(f) {
			free &^= f.Set()
		}
	}
	return free
}

func several(fields scenario.FieldSet) bool { return fields&(fields-1) != 0 }

// freshField is the field in which a new item has a value of its own. Where several tell items apart, each keeps its
// skew, and that field is the id itself. An id that holds a unique field, a sequence or a time needs none.
func freshField(items *scenario.Items, itemType int, same scenario.FieldSet) scenario.FieldID {
	fresh, free := scenario.NoField, freeFields(items, itemType)
	own := items.Types[itemType].ID.Fields() &^ items.Determined(same)
	for f := range free.All() {
		switch {
		case items.Fields[f].Kind == scenario.FieldIsDrawn:
			fresh = f
		case own.Has(f):
			return scenario.NoField
		}
	}
	if several(free) {
		return scenario.IDField
	}
	return fresh
}

// isFresh reports whether the item has a value of f that no other has. Values that often come together are one id,
// which is long taken, so a new item gives up the rarest of them.
func (it *Item) isFresh(f scenario.FieldID) bool {
	const often = 0.001
	if it.fresh != scenario.IDField || f == scenario.IDField {
		return f == it.fresh
	}
	free := it.view.free[it.itemType]
	if !free.Has(f) || it.likeliest {
		return false
	}
	drawn := *it
	drawn.fresh = scenario.NoField
	rarest, least, together := scenario.NoField, math.Inf(1), 1.0
	for own := range free.All() {
		share := drawn.Likelihood(&drawn, own.Set())
		together *= share
		if share <= least && !it.same.Has(own) {
			rarest, least = own, share
		}
	}
	return together > often && f == rarest
}

// idRoom is how many items of a type the ids allow: with one value of some fields, and in all.
type idRoom struct {
	itemType int
	fields   scenario.FieldSet
	own, all float64
	// ownGrows and allGrows multiply them by the horizon.
	ownGrows, allGrows float64
	// holdsNew says that new items take the declared values too, and bring none of their own.
	holdsNew bool
}

// roomFor returns that of the item's values of some fields. It reports false where the ids do not bound them.
func (d *Data) roomFor(itemType int, item *Item, fields scenario.FieldSet) (room idRoom, bounded bool) {
	items := &d.scenario.Items
	if d.generator == nil || !d.generator.base.sharesIDs(itemType) {
		return room, false
	}
	v := d.generator.base
	spanned := items.Enclosing(v.free[itemType])
	known := items.Determined(items.Types[itemType].WithID(fields & items.Types[itemType].Has))
	room = idRoom{
		itemType: itemType, fields: known & spanned, holdsNew: several(v.free[itemType]),
		own: 1, all: 1, ownGrows: 1, allGrows: 1,
	}
	if room.fields == 0 || room.fields == spanned {
		return room, false
	}
	for f := range spanned.All() {
		field := v.fields[f]
		if field.Kind != scenario.FieldIsDrawn || field.Lifetime > 0 {
			return room, false
		}
		room.all *= v.meanValues(f)
		room.allGrows *= field.Grows
		switch {
		case known.Has(f):
			continue
		case known.Has(field.Within):
			room.own *= v.valuesIn(f, item.drawCell(field.Within))
		default:
			room.own *= v.meanValues(f)
		}
		room.ownGrows *= field.Grows
	}
	return room, true
}

// sharesIDs reports whether a type's id spans several fields, so that a value of one has some of the ids.
func (v *view) sharesIDs(itemType int) bool { return several(v.items.Enclosing(v.free[itemType])) }

// valuesIn is how many values a field has today, under any overrides, within one value of its parent.
func (v *view) valuesIn(f scenario.FieldID, parent cell) float64 {
	field := v.fields[f]
	values := float64(field.stride) / field.Grows
	if len(field.DistinctFor) > 0 {
		values = float64(field.Skew.Distinct)
	}
	for _, special := range field.DistinctFor {
		if parent.kind == namedCell && v.fields[field.Within].Named[parent.rank] == special.Parent {
			values = float64(special.Distinct)
		}
	}
	values = max(values, float64(len(field.Named)))
	if v.optional.Has(f) {
		values++
	}
	return values
}

// meanValues is the mean of valuesIn over the parent's values.
func (v *view) meanValues(f scenario.FieldID) float64 {
	field, values := v.fields[f], v.valuesIn(f, cell{})
	for _, special := range field.DistinctFor {
		values += (float64(special.Distinct) - float64(field.Skew.Distinct)) / v.valuesIn(field.Within, cell{})
	}
	return values
}

// holds reports whether a cohort's items take up the room.
func (r *idRoom) holds(c *Cohort) bool { return c.Type == r.itemType && (r.holdsNew || c.Exists()) }

// fitting is the part that the ids allow of the items that a value's share would give it, among so many in all. Items
// beyond all the ids must have values that the scenario does not count, so they keep their shares.
func (r *idRoom) fitting(own, all, partOfHorizon float64) float64 {
	if own == 0 {
		return 1
	}
	beyond := max(0, all-r.all*math.Pow(r.allGrows, partOfHorizon))
	return min(1, r.own*math.Pow(r.ownGrows, partOfHorizon)/own+beyond/all)
}

func (d *Data) partOfHorizonOn(day float64) float64 {
	if !d.Changes() {
		return 0
	}
	return min(1, day/d.scenario.Growth.HorizonDays)
}

// fittingOn is fitting for the day's items.
func (s *Stored) fittingOn(room *idRoom, item *Item) float64 {
	find := func() float64 {
		own, all := 0.0, 0.0
		for _, c := range s.wholeDay.Present {
			if room.holds(c.Cohort) {
				own += c.Items * c.shareOf(c.Population, item, room.fields)
				all += c.Items
			}
		}
		return room.fitting(own, all, s.partOfHorizonOn(s.Day))
	}
	sharing := Filter{Type: room.itemType, Item: item, Fields: room.fields, Oldest: stock.Never}
	if common, worthKeeping := s.asCommon(&sharing); worthKeeping {
		return s.fittings.Get(common, find)
	}
	return find()
}

// Crowd is the items of one type that share some values, and with them a limited number of ids.
type Crowd struct {
	room     idRoom
	data     *Data
	own, all []*Cohort
}

// CrowdOf returns the one that a cohort's items with the item's values belong to, or nil. It looks among those that
// are known for these values first.
func (d *Data) CrowdOf(of *Cohort, item *Item, fields scenario.FieldSet, known []*Crowd) *Crowd {
	if at := slices.IndexFunc(known, func(c *Crowd) bool { return c.room.holds(of) }); at >= 0 {
		return known[at]
	}
	room, bounded := d.roomFor(of.Type, item, fields)
	if !bounded || !room.holds(of) {
		return nil
	}
	crowd := &Crowd{room: room, data: d}
	for _, c := range d.whole.Cohorts {
		if !room.holds(c) {
			continue
		}
		crowd.all = append(crowd.all, c)
		for timing, share := range d.Shares(c, item, room.fields) {
			crowd.own = append(crowd.own, &Cohort{Timing: timing, PerDay: c.PerDay * share})
		}
	}
	return crowd
}

// Fitting is the part of the crowd that the ids allow on a day. c may be nil.
func (c *Crowd) Fitting(day float64) float64 {
	if c == nil {
		return 1
	}
	return c.room.fitting(itemsOn(c.own, day), itemsOn(c.all, day), c.data.partOfHorizonOn(day))
}

func itemsOn(cohorts []*Cohort, day float64) float64 {
	return list.Sum(cohorts, func(c *Cohort) float64 { return c.itemsOn(day) })
}

// Fits reports whether the ids have room for a sampled item among those with its values of the fields.
func (s *Stored) Fits(item *Item, fields scenario.FieldSet) bool {
	room, bounded := s.roomFor(item.itemType, item, fields)
	bringsItsOwn := item.fresh != scenario.NoField && !room.holdsNew
	return !bounded || bringsItsOwn || item.key.For(forCount).Unit() < s.fittingOn(&room, item)
}
