package traffic

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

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
	if share < max(hotItemShare, 2/a.existingParents()) || anchor.Lifetime(fields) > 0 {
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
