package traffic

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// eraEnds cut the time to the horizon into eras, which are short at first, when the data changes fastest.
var eraEnds = []float64{1.0 / 128, 1.0 / 32, 1.0 / 16, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1}

// addEras adds a cohort of new items, which w may be nil for. Where later ones look otherwise, because values multiply
// or the items that they are added to change, it adds one for each era.
func (b *builder) addEras(cohort Cohort, l look, w *typed) {
	ends, horizon := []float64{1}, b.own.Growth.HorizonDays
	followsData := w != nil && (w.fanning != nil || w.feeds != 0 || w.joinsFavourites())
	if b.data.Multiplies() || len(b.parentViews(w, 1)) > 1 || followsData {
		ends = eraEnds
	}
	start := 0.0
	var largest *Item
	for _, end := range ends {
		era, middle := cohort, (start+end)/2
		era.From, era.To = horizon*start, horizon*end
		if end == 1 {
			era.To = stock.Never
		}
		for _, parents := range b.parentViews(w, middle) {
			key := b.dataKey.For(forArrivingItems).For(uint64(len(b.data.Cohorts)))
			population := newDeclared(l.view.grown(middle), key, era.Type)
			if parents.view != nil {
				picker := b.rankedOn(w.anchor, middle)
				population.anchors = b.newAnchors(picker, w.same, parents.view.grown(middle))
			}
			if w != nil {
				population.fresh = w.freshField(era.Type)
			}
			own := era
			own.Population, own.anchors, own.view = population, population.anchors, l.view
			conditions := slices.Concat(l.conditions, b.spelt(w))
			if passing, share := population.Where(conditions); len(conditions) > 0 && share > 0 {
				own.Population = passing
			}
			own.PerDay *= parents.share * b.moreResults(w, middle)
			switch {
			case own.PerDay == 0:
			case b.hasRunAway(&era, w, middle):
				largest = cmp.Or(largest, new(own.Sample(0, b.start)))
				own.Population, own.anchors = newOffspring(own.Population, largest, w), nil
				b.data.Cohorts = append(b.data.Cohorts, &own)
			default:
				b.data.Cohorts = append(b.data.Cohorts, b.byResults(&own, w, middle)...)
			}
		}
		start = end
	}
}

// parentViews says what the items that a flow adds to look like, a part of the way to the horizon. It has one entry
// without a view where there are none.
func (b *builder) parentViews(w *typed, part float64) []look {
	if w == nil || w.anchor == nil {
		return []look{{share: 1}}
	}
	views := []look{{view: w.anchor.view}}
	follows := w.anchor.picksAny() && w.anchor.view.pinned == 0
	b.looksAhead = b.looksAhead || follows && b.overridesInserts(w.anchor)
	total := 0.0
	for i := 0; follows && b.draft != nil && i < len(b.draft.Cohorts); i++ {
		c, day := b.draft.Cohorts[i], part*b.own.Growth.HorizonDays
		if !w.anchor.reaches(c.Type) {
			continue
		}
		own := look{view: cmp.Or(c.view, w.anchor.view), share: c.itemsOn(day)}
		total += own.share
		// Overrides of other fields make no difference to what is added.
		if own.view.pinned&w.same == 0 {
			own.view = w.anchor.view
		}
		if at := slices.IndexFunc(views, func(v look) bool { return v.view == own.view }); at >= 0 {
			views[at].share += own.share
		} else {
			views = append(views, own)
		}
	}
	if total == 0 {
		return []look{{view: w.anchor.view, share: 1}}
	}
	for i := range views {
		views[i].share /= total
	}
	return views
}

// overridesInserts reports whether any new item that a recipe can pick is written under overrides.
func (b *builder) overridesInserts(picker *recipe) bool {
	overrides := func(r recipe) bool { return picker.reachesAny(&r) && r.Inserts() > 0 && r.view.pinned != 0 }
	return slices.ContainsFunc(b.recipes, func(phase []recipe) bool { return slices.ContainsFunc(phase, overrides) })
}

// reachesAny reports whether the recipe can pick an item of a type that another writes.
func (r *recipe) reachesAny(writer *recipe) bool {
	return slices.ContainsFunc(writer.types, func(t typeChoice) bool { return r.reaches(t.index) })
}
