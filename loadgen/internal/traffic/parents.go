package traffic

import (
	"iter"
	"math"
	"math/bits"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// Items that are added to others, as comments are to posts, divide among their parents: the more, the fewer each gets.

// dividesAmong reports whether the item's values of some fields are those of one parent among many that are picked
// alike. A value that the scenario names, or that an override draws, keeps its share.
func (a *anchors) dividesAmong(item *Item, fields scenario.FieldSet) bool {
	if a == nil || a.hotItems != nil {
		return false
	}
	fields &= a.shared
	for f := range fields.All() {
		if a.view.fields[f].Kind == scenario.FieldIsUnique {
			return item.drawCell(f).kind != missingCell
		}
	}
	id := a.view.items.Identity(&a.view.items.Types[a.itemType])
	if id == 0 || !a.view.items.Determined(fields).Covers(id) || id&a.drawn != 0 {
		return false
	}
	return anyField(id, func(f scenario.FieldID) bool { return item.drawCell(f).kind != namedCell })
}

// parents returns the cohorts that a cohort's items are added to.
func (d *Data) parents(of *Cohort) []*Cohort {
	return list.Where(d.Cohorts, func(c *Cohort) bool { return c.anchors == nil && of.anchors.recipe.reaches(c.Type) })
}

// areNew reports whether each parent gets its children as it is written, or soon after, and none later.
func (a *anchors) areNew() bool { return a.recipe.Inserts() >= 1 }

// parentsOf counts those that a day's items were added to, which may have gone since.
func (d *Data) parentsOf(children *Cohort, day float64) (count float64) {
	first := max(0, day-children.TTLDays)
	for _, c := range d.parents(children) {
		if children.anchors.areNew() {
			count += c.PerDay * children.Life.Left(day, max(0, c.From), c.To)
			continue
		}
		count += c.itemsOn(first)
		if from, to := max(first, c.From), min(day, c.To); from < to {
			count += c.PerDay * (c.DaysWorth(to) - c.DaysWorth(from))
		}
	}
	return max(1, count)
}

// existingParents is how many there are today.
func (a *anchors) existingParents() float64 {
	items := a.view.items
	existing := func(t typeChoice) float64 { return items.Existing * items.Types[t.index].Share }
	return max(1, list.Sum(a.recipe.types, existing))
}

// ofOneParent is the share of a cohort's items with the item's values, times the parents that they divide among.
func (a *anchors) ofOneParent(population Population, item *Item, fields scenario.FieldSet) float64 {
	if fields.Has(a.fresh) && item.drawCell(a.fresh).kind != singleCell {
		return 0
	}
	if share := population.Probability(item, fields); share > 0 {
		return share * a.existingParents()
	}
	return population.Probability(item, fields&^a.shared)
}

// shareOf is the share of some of the cohort's items that agree with item on the fields.
func (c *StoredCohort) shareOf(population Population, item *Item, fields scenario.FieldSet) float64 {
	if !c.anchors.dividesAmong(item, fields) {
		return population.Probability(item, fields)
	}
	return min(1, c.anchors.ofOneParent(population, item, fields)/c.parents)
}

// Shares yields the share of a cohort's items that have the item's values, through the times at which they are written.
// Where the values are one parent's, it is that of a parent that exists today, which collects most. Where sweeps empty
// values, it is that of the one that they spare longest.
func (d *Data) Shares(c *Cohort, item *Item, fields scenario.FieldSet) iter.Seq2[Timing, float64] {
	return func(yield func(Timing, float64) bool) {
		whole := c.Timing
		if c.emptying.covers(fields) {
			whole.Life = c.emptying.spared
		}
		if !c.anchors.dividesAmong(item, fields) {
			yield(whole, c.Probability(item, fields))
			return
		}
		ofOne := c.anchors.ofOneParent(c.Population, item, fields)
		for _, spell := range d.whole.spellsOf(c) {
			timing := Timing{Life: whole.Life, From: max(c.From, spell.from), To: min(c.To, spell.to)}
			if timing.From < timing.To && !yield(timing, min(1, ofOne*spell.share)) {
				return
			}
		}
	}
}

// spell is a stretch of days, and the share of the picks that one of today's parents gets in it.
type spell struct{ from, to, share float64 }

// spellsOf returns those of a cohort that is added to others.
func (d *Data) spellsOf(children *Cohort) []spell {
	a := children.anchors
	a.findSpells.Do(func() {
		if a.areNew() {
			a.spells = d.spellsOfNew(children)
		} else {
			a.spells = d.spellsOfStored(children)
		}
	})
	return a.spells
}

func (d *Data) spellsOfStored(children *Cohort) (all []spell) {
	const first, longer, count = 1.0 / 64, 2, 9
	from, to := 0.0, first*children.HorizonDays
	for i := range count {
		own := spell{from, to, d.pickShare(children, from, to)}
		if i == count-1 {
			own.to = stock.Never
		}
		if last := len(all) - 1; last >= 0 && math.Abs(all[last].share-own.share) <= own.share/100 {
			all[last].to = own.to
		} else {
			all = append(all, own)
		}
		from, to = to, longer*to
	}
	return all
}

// spellsOfNew gives the first new parent all the children that come before the second. One at the horizon makes up for
// those that have left by then.
func (d *Data) spellsOfNew(children *Cohort) []spell {
	perDay, horizon := 0.0, children.HorizonDays
	for _, c := range d.parents(children) {
		if c.From == 0 {
			perDay += c.PerDay
		}
	}
	gap := min(1/perDay, stock.Never)
	spells := []spell{{0, gap, 1}}
	if gap < horizon/2 {
		gone := children.DaysWorth(gap) - children.Life.Left(horizon, 0, gap)
		spells = append(spells, spell{horizon - gap, horizon, gone / children.Life.Left(horizon, horizon-gap, horizon)})
	}
	return spells
}

func (d *Data) pickShare(children *Cohort, from, to float64) (share float64) {
	const points = 8
	parents := d.parents(children)
	for point := 0.5; point < points; point++ {
		day, survives := from+(to-from)*point/points, 0.0
		for _, c := range parents {
			if c.Exists() {
				survives = max(survives, c.Life.Left(day, c.From, 0)/-c.From)
			}
		}
		share += survives / max(1, itemsOn(parents, day)) / points
	}
	return share
}

// WithDaysParent returns one of the cohort's samples, which have today's parents, with one of the day's instead.
func (c *StoredCohort) WithDaysParent(item Item) Item {
	a := c.anchors
	if a == nil || a.areNew() || a.existingParents() >= countlessItems {
		return item
	}
	key, free := item.key.For(forWritten), a.view.free[a.itemType]&a.same
	if free == 0 || !a.dividesAmong(&item, a.shared) || key.Unit() < c.ofTodaysParents() {
		return item
	}
	parent := *item.anchor
	parent.same &^= free
	parent.fresh = scenario.FieldID(bits.TrailingZeros64(uint64(free)))
	parent.serial = key.For(forPick).Below(uint64(max(1, c.parents-a.existingParents())))
	item.anchor = &parent
	return item
}

// todaysParentsShare is the share of a day's items, in a cohort with stored parents, whose parents exist today.
func (d *Data) todaysParentsShare(c *Cohort, day float64) (share float64) {
	for _, spell := range d.whole.spellsOf(c) {
		share += spell.share * c.Left(day, spell.from, min(day, spell.to))
	}
	return share * c.anchors.existingParents() / c.Left(day, -stock.Never, day)
}
