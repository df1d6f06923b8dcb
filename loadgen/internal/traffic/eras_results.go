package traffic

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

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
		values = append(values, *branch.Bindings[at].Literal)
	}
	return list.Distinct(values)
}

// moreResults is how many times as many items a flow writes for each query, a part of the way to the horizon, as it
// does at the typical part.
func (b *builder) moreResults(w *typed, part float64) float64 {
	if w == nil || w.fanning == nil || w.feeds != 0 || b.draft == nil {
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
