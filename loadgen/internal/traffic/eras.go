package traffic

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// eraEnds cut the time to the horizon into eras, which are short at first, when the data changes fastest.
var eraEnds = []float64{1.0 / 128, 1.0 / 32, 1.0 / 16, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1}

// addEras adds a cohort of new items, which w may be nil for. Where later ones look otherwise, because values multiply
// or the items that they are added to change, it adds one for each era.
func (b *builder) addEras(cohort Cohort, l look, w *typed) {
	ends, horizon := []float64{1}, b.own.Growth.HorizonDays
	if b.data.Multiplies() || len(b.parentViews(w, 1)) > 1 || w != nil && (w.fanning != nil || w.joinsFavourites()) {
		ends = eraEnds
	}
	start := 0.0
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
			conditions := slices.Concat(l.conditions, b.spelt(w), b.runaway(&era, population, w, middle))
			if passing, share := population.Where(conditions); len(conditions) > 0 && share > 0 {
				own.Population = passing
			}
			own.PerDay *= parents.share * b.moreResults(w, middle)
			if own.PerDay > 0 {
				b.data.Cohorts = append(b.data.Cohorts, b.byResults(&own, w, middle)...)
			}
		}
		start = end
	}
}

// spelt returns what the items that a flow adds to a query's results take from its filter.
func (b *builder) spelt(w *typed) scenario.Conditions {
	if w == nil || w.anchor == nil || w.anchor.Kind != scenario.Query {
		return nil
	}
	branches := w.anchor.Branches(&b.own.Items)
	// Those of one alternative differ only in their values.
	if len(branches) == 0 || branches[len(branches)-1].Alternative != branches[0].Alternative {
		return nil
	}
	conditions := slices.Clone(branches[0].Conditions)
	for f := range branches[0].Knows.All() {
		if values := literalsOf(branches, f); values != nil {
			conditions = append(conditions, scenario.Condition{Field: f, OneOf: values})
		}
	}
	return conditions.Without(^w.same)
}

// literalsOf returns the values of a field that some branches spell, or nil unless each spells one.
func literalsOf(branches []scenario.Branch, f scenario.FieldID) (values []cosmos.Value) {
	spells := func(b scenario.Binding) bool { return b.Field == f && b.Literal != nil }
	for _, branch := range branches {
		at := slices.IndexFunc(branch.Bindings, spells)
		if at < 0 {
			return nil
		}
		if value := *branch.Bindings[at].Literal; !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// moreResults is how many times as many items a flow writes for each query, a part of the way to the horizon, as it
// does at the typical part.
func (b *builder) moreResults(w *typed, part float64) float64 {
	if w == nil || w.fanning == nil || w.feeds || b.draft == nil {
		return 1
	}
	query := w.anchor.index
	return b.foundOn(query, part).Results / max(b.foundOn(query, b.typicalPart()).Results, rounding)
}

// byResults parts a cohort that gets an item for each result of a query. A value then has the more of them, the more
// often it is asked for and the more the query finds of it.
func (b *builder) byResults(c *Cohort, w *typed, part float64) []*Cohort {
	const samples = 32
	if w == nil || w.fanning == nil || w.fanning.Picks == 0 {
		return []*Cohort{c}
	}
	day := b.dayAt(part)
	var bands []scenario.Conditions
	for f := range b.own.Items.Enclosing(w.fanning.Picks).All() {
		if own := partsOfField([]*view{b.base, w.anchor.view}, f, mostBands); len(own) > len(bands) {
			bands = own
		}
	}
	var parts []*Cohort
	total := 0.0
	for _, conditions := range bands {
		if own := c.where(conditions); own != nil {
			results := 0.0
			for i := range uint64(samples) {
				results += w.fanning.resultsOf(day, w.anchor, new(own.Sample(i+1, 0)))
			}
			own.PerDay *= results
			parts, total = append(parts, own), total+own.PerDay
		}
	}
	for _, own := range parts {
		own.PerDay *= c.PerDay / total
	}
	return parts
}

// runaway keeps a day's new items to one value, where a query adds an item for each that it finds. A value then grows
// as the square of its size, so the largest takes all from about when those items outnumber the rest.
func (b *builder) runaway(c *Cohort, population *declared, w *typed, part float64) (one scenario.Conditions) {
	if w == nil || !w.feeds || b.draft == nil {
		return nil
	}
	if day := b.dayAt(part); w.perDay*c.DaysWorth(day.Day) < min(b.own.Items.Existing, day.Items) {
		return nil
	}
	largest := population.Sample(0, 0)
	for f := range w.fanning.Picks.All() {
		one = append(one, scenario.Condition{Field: f, OneOf: []cosmos.Value{largest.Value(f)}})
	}
	return one
}

// viewShare is the share of some items whose fields are as in a view.
type viewShare struct {
	view  *view
	share float64
}

// parentViews says what the items that a flow adds to look like, a part of the way to the horizon. It has one entry
// without a view where there are none.
func (b *builder) parentViews(w *typed, part float64) []viewShare {
	if w == nil || w.anchor == nil {
		return []viewShare{{share: 1}}
	}
	views := []viewShare{{w.anchor.view, 0}}
	follows := w.anchor.picksAny() && w.anchor.view.pinned == 0
	b.looksAhead = b.looksAhead || follows && b.overridesInserts(w.anchor)
	total := 0.0
	for i := 0; follows && b.draft != nil && i < len(b.draft.Cohorts); i++ {
		c, day := b.draft.Cohorts[i], part*b.own.Growth.HorizonDays
		if !w.anchor.reaches(c.Type) {
			continue
		}
		own := viewShare{cmp.Or(c.view, w.anchor.view), c.PerDay * c.Left(day, -stock.Never, day)}
		total += own.share
		// Overrides of other fields make no difference to what is added.
		if own.view.pinned&w.same == 0 {
			own.view = w.anchor.view
		}
		if at := slices.IndexFunc(views, func(v viewShare) bool { return v.view == own.view }); at >= 0 {
			views[at].share += own.share
		} else {
			views = append(views, own)
		}
	}
	if total == 0 {
		return []viewShare{{w.anchor.view, 1}}
	}
	for i := range views {
		views[i].share /= total
	}
	return views
}

// overridesInserts reports whether any new item that a recipe can pick is written under overrides.
func (b *builder) overridesInserts(picker *recipe) bool {
	for _, recipes := range b.recipes {
		if slices.ContainsFunc(recipes, func(r recipe) bool {
			return picker.reachesAny(&r) && r.Inserts() > 0 && r.view.pinned != 0
		}) {
			return true
		}
	}
	return false
}

// reachesAny reports whether the recipe can pick an item of a type that another writes.
func (r *recipe) reachesAny(writer *recipe) bool {
	return slices.ContainsFunc(writer.types, func(t typeChoice) bool { return r.reaches(t.index) })
}
