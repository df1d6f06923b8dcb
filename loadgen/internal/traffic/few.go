package traffic

import (
	"cmp"
	"math"
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// hotItemShare is the share of an operation's picks from which an item must be the same one each time.
const hotItemShare = 1.0 / 256

// widenPicks sees that the few items which exist of a type are not hot, where the load at once writes many more. Picks
// then fall among as many as it writes in a minute. Where there are none and it writes none, no item stands out.
func (g *generator) widenPicks() {
	const minutesADay = 24 * 60
	isFew := func(items float64) bool { return items*hotItemShare < 1 }
	if !slices.ContainsFunc(g.pickable, isFew) {
		return
	}
	for t, perDay := range g.dataOfToday().insertsPerDay {
		switch {
		case g.scenario.Items.Existing == 0 && perDay == 0:
			g.pickable[t] = countlessItems
		case isFew(g.pickable[t]):
			g.pickable[t] = max(g.pickable[t], perDay/minutesADay)
		}
	}
	g.recipes = g.recipesFrom(g.base)
}

// amongFew makes a picked item one of the few that have its values of some fields, where each of those is hot. Its id,
// its time and its other fields then no longer vary from pick to pick, so no key can spread it.
func (s *stream) amongFew(item *Item, op *Op, fields scenario.FieldSet, key draw.Key) {
	itemType := &s.scenario.Items.Types[item.itemType]
	fields = (fields | itemType.ID.Fields()) & itemType.Has &^ scenario.TypeField.Set()
	neverHot := func(f scenario.FieldID) bool { return item.view.fields[f].commonest < hotItemShare }
	if fields == 0 || !item.stored || anyField(fields, neverHot) {
		return
	}
	fields = item.Enclosing(fields) &^ scenario.TypeField.Set()
	picks := item.Likelihood(item, fields)
	if picks < hotItemShare {
		return
	}
	items := s.itemsLike(item, fields)
	if picks < hotItemShare*items {
		return
	}
	s.makeOneOfFew(item, fields, key.For(forPins).For(forPick).Below(uint64(items)), s.origin(op))
}

// makeOneOfFew makes an item the n-th of those that have its values of some fields.
func (g *generator) makeOneOfFew(item *Item, fields scenario.FieldSet, n uint64, now Millis) {
	own := g.dataKey.For(forStoredItems).For(uint64(item.itemType)).For(uint64(item.Signature(fields))).For(n)
	*item = Item{
		view: item.view, key: own, pins: own, identity: own, serial: uint64(own) >> 32, itemType: item.itemType,
		anchor: new(*item), same: g.scenario.Items.Determined(fields) &^ scenario.IDField.Set(),
		fresh: scenario.NoField, stored: true, writtenBy: item.writtenBy,
	}
	item.written = g.storedTime(item, now)
}

// itemsLike is how many stored items agree with one on some fields. It is infinite where their number is our guess.
func (s *stream) itemsLike(item *Item, fields scenario.FieldSet) float64 {
	items, itemType := &s.scenario.Items, item.itemType
	count := s.pickable[itemType] * s.existing[itemType].Probability(item, fields)
	switch day := cmp.Or(s.day, s.imported); {
	case items.Identifies(&items.Types[itemType], fields):
		return 1
	case !items.Counted:
		return math.Inf(1)
	case day != nil && day.hasNewItems():
		count = day.Count(&Filter{Type: itemType, Item: item, Fields: fields, Oldest: stock.Never}).Items
	}
	return max(1, math.Round(count))
}

// returnsTo reports whether the recipe may pick any one item again and again.
func (r *recipe) returnsTo() bool {
	return r.Pick == scenario.Pick{} && r.Kind != scenario.Delete && r.Kind != scenario.Query
}
