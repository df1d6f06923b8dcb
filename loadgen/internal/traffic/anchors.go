package traffic

import (
	"slices"
	"sync"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// followedPicks is how many of the most picked items have their values followed exactly.
const followedPicks = 64

// anchors are the items from which the new ones of a batch or a step take some fields, as comments take their post's.
type anchors struct {
	*declared
	generator *generator
	recipe    *recipe
	same      scenario.FieldSet
	// shared adds to same what follows from it.
	shared scenario.FieldSet
	// hotItems are the most picked items under Zipf's law, and rest is the share of the picks that go to others.
	hotItems []hotItem
	rest     float64
	// kept are the shared fields that a hot item has for good, since no override draws them anew.
	kept scenario.FieldSet
	// common are the anchors whose ids stand out, where picks have no favourites.
	common []hotItem
	// drawn are the fields that a pick draws anew.
	drawn scenario.FieldSet
	// spells holds those of their cohort, once they have been needed.
	spells     []spell
	findSpells sync.Once
}

type hotItem struct {
	item  Item
	share float64
}

// newAnchors returns those that a recipe picks, among items whose fields are as in a view.
func (g *generator) newAnchors(r *recipe, same scenario.FieldSet, v *view) *anchors {
	items := &g.scenario.Items
	same = items.Enclosing(same) &^ scenario.TypeField.Set() &^ scenario.IDField.Set()
	a := &anchors{
		declared:  newDeclared(v, 0, r.types[0].index),
		generator: g,
		recipe:    r,
		same:      same,
		shared:    items.Determined(same),
		rest:      1,
		drawn:     r.view.pinned | v.growing,
	}
	if a.areNew() && same.Has(r.types[0].fresh) {
		a.fresh = r.types[0].fresh
	}
	if r.Pick.Zipf == 0 {
		a.common = a.findCommon()
		return a
	}
	a.kept = a.shared &^ items.Dependents(r.view.pinned)
	for _, t := range r.types {
		for rank := range uint64(followedPicks) {
			share := t.share * t.stored.Probability(rank)
			a.hotItems = append(a.hotItems, hotItem{g.storedItem(r.view, t.index, rank, 0, g.start), share})
			a.rest = max(0, a.rest-share)
		}
	}
	return a
}

// join gives a new item an anchor. The likeliest item gets the likeliest one.
func (a *anchors) join(item *Item) {
	key := item.key.For(forPick)
	anchor := *item
	anchor.view = a.view
	anchor.key = key
	anchor.pins = key
	anchor.identity = key
	if a.fresh != scenario.NoField {
		anchor.fresh, anchor.serial = a.fresh, uint64(key)>>16
	}
	if a.hotItems != nil {
		t := a.recipe.chooseType(key.For(forType))
		rank := uint64(0)
		if !item.likeliest {
			rank = t.stored.Rank(key.For(forPick))
		}
		anchor = a.generator.storedItem(a.view, t.index, rank, key.For(forPins), a.generator.start)
		anchor.hotPick = true
	} else if a.common != nil {
		isCommon := a.settle(&anchor) > 0
		anchor.hotPick = isCommon
	}
	item.anchor = &anchor
	item.same = a.same
}

// skews returns the view in which the anchors differ from other items, or nil where they do not. a may be nil.
func (a *anchors) skews() *view {
	if a == nil || a.hotItems == nil && a.view.overridden() == 0 {
		return nil
	}
	return a.view.today()
}

// keptShare is the share of the picks that agree with item on fields, which must be among the kept ones.
func (a *anchors) keptShare(item *Item, fields scenario.FieldSet) float64 {
	share := a.rest * a.joint(item, fields)
	for i := range a.hotItems {
		if agree(&a.hotItems[i].item, item, fields) {
			share += a.hotItems[i].share
		}
	}
	return share
}

func agree(a, b *Item, fields scenario.FieldSet) bool {
	return !anyField(fields, func(f scenario.FieldID) bool { return a.drawCell(f) != b.drawCell(f) })
}

// A parent whose natural id is hot is one item, so all its children take the same value of each other field.

// findCommon returns the anchors whose ids are picked far more often than the others', with their shares.
func (a *anchors) findCommon() (common []hotItem) {
	if a.areNew() || !a.recipe.returnsTo() || a.view.free[a.itemType] == 0 {
		return nil
	}
	for i := range uint64(2 / hotItemShare) {
		item := a.Sample(i, a.generator.start)
		share := a.settle(&item)
		isKnown := func(known hotItem) bool { return known.item.identity == item.identity }
		switch {
		case share == 0 && i == 0:
			return nil // not even the likeliest is common
		case share > 0 && !slices.ContainsFunc(common, isKnown):
			common = append(common, hotItem{item, share})
		}
	}
	return common
}

// settle makes an anchor with a common id the item that picks meet, and returns its share. It returns 0 for any other.
func (a *anchors) settle(anchor *Item) float64 {
	items := a.view.items
	itemType := &items.Types[a.itemType]
	fields := anchor.Enclosing((a.view.overridden() | items.Identity(itemType)) & itemType.Has)
	share := anchor.Likelihood(anchor, fields)
	if share < max(hotItemShare, 2/a.existingParents()) || anchor.LifetimeAmong(fields, scenario.AllFields) > 0 {
		return 0
	}
	anchor.itemType = a.itemType
	a.generator.makeOneOfFew(anchor, fields, 0, a.generator.start)
	return share
}

// settledShare is the share of the picks that agree with item on the fields.
func (a *anchors) settledShare(item *Item, fields scenario.FieldSet) float64 {
	share := a.joint(item, fields)
	for i := range a.common {
		parent := &a.common[i]
		settled := fields &^ parent.item.same
		if settled == 0 || !agree(&parent.item, item, fields&^settled) {
			continue
		}
		// The share has counted its picks as if each drew those fields.
		share -= parent.share * a.joint(item, settled)
		if agree(&parent.item, item, settled) {
			share += parent.share
		}
	}
	return min(max(0, share), 1)
}
