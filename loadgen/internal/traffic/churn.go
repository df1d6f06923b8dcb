package traffic

import (
	"time"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// Churn says that some values last, but get their items from values that retire, as a repository does from builds
// and a bucket from the sessions that hash to it. Their share is the mean over time, and one such source comes on top.
type Churn struct {
	// Sources are the fields whose values retire. None means that there is no churn.
	Sources  scenario.FieldSet
	Lifetime time.Duration
	// Fed are the fields whose values come from the sources.
	Fed scenario.FieldSet
	// Odds is the chance that a source's value leads to the item's.
	Odds float64
}

// Churn returns that of the item's values of some fields.
func (it *Item) Churn(fields scenario.FieldSet) Churn {
	churn := Churn{Odds: 1}
	if it.view.retiring == 0 || it.view.following == 0 {
		return churn
	}
	for f := range it.Enclosing(fields & it.view.items.Types[it.itemType].Has).All() {
		field := it.view.fields[f]
		if it.fixedAt(f) == nil && !it.view.follows(f, fields) && churn.addSource(it, field.From, fields) {
			churn.Fed |= it.view.items.Dependents(f.Set())
			churn.Odds *= field.values.probability(it.drawCell(f))
		}
	}
	return churn
}

// AddBuckets adds a field that is hashed beside the whole ones.
func (c *Churn) AddBuckets(item *Item, whole scenario.FieldSet, f scenario.FieldID, buckets int) {
	if item.view.retiring != 0 && !item.Lacks(f.Set()) && c.addSource(item, f, whole) {
		c.Odds /= float64(buckets)
	}
}

// addSource adds f, or the nearest field that it comes from, whose value retires while those of whole stay.
func (c *Churn) addSource(item *Item, f scenario.FieldID, whole scenario.FieldSet) bool {
	for ; f != scenario.NoField; f = item.view.fields[f].From {
		if life := item.lifetimeBeside(f, whole); life > 0 {
			if c.Sources == 0 || life < c.Lifetime {
				c.Lifetime = life
			}
			c.Sources |= f.Set()
			return true
		}
	}
	return false
}

// lifetimeBeside is how long the item's value of f is in use among the items that agree on whole; 0 is all along.
func (it *Item) lifetimeBeside(f scenario.FieldID, whole scenario.FieldSet) time.Duration {
	if it.view.retiring == 0 {
		return 0
	}
	return it.shortestLife(it.Enclosing(f.Set()) &^ it.Enclosing(whole))
}

// shortestLife is the least lifetime of the item's values of just these fields, or 0.
func (it *Item) shortestLife(fields scenario.FieldSet) (shortest time.Duration) {
	for f := range (fields & it.view.retiring).All() {
		life := it.view.fields[f].Lifetime
		if (shortest == 0 || life < shortest) && it.drawCell(f).kind == generatedCell && !it.Stays(f) {
			shortest = life
		}
	}
	return shortest
}
