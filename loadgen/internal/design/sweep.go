package design

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// foundOn samples what one of a scenario's queries finds in all of a day's items.
func foundOn(s *scenario.Scenario, operation int, day *traffic.Stored) traffic.Found {
	const samples = 1000
	f := newFinder(s, day, func(int) bool { return true })
	q := &f.queries[operation]
	sweep := &traffic.Sweep{Grows: 1, Limit: float64(q.Query.Limit)}
	for picked := range (q.branches[0].Knows &^ q.branches[0].literal).All() {
		sweep.Grows *= s.Items.Fields[picked].Grows
	}
	plain := len(q.branches) == 1 && len(q.branches[0].Others) == 0
	if plain {
		sweep.Only, sweep.AfterDays = q.branches[0].only(), q.branches[0].afterDays()
	}
	// A value that multiplies is drawn anew, so its size has no say in how often it is picked.
	if plain && sweep.Only == nil && q.branches[0].Window.Path == "" && sweep.Limit == 0 && sweep.Grows == 1 {
		sweep.Empties = q.branches[0].Knows &^ scenario.TypeField.Set()
	}
	var found traffic.Found
	reached := 0.0
	day.Examples(operation, q.Operation, samples, func(op *traffic.Op) {
		matches := f.Results(op)
		found.Results += returned(&q.Query, matches) / samples
		if plain {
			matches = f.reach(q, sweep, op.Now)
		}
		reached += matches / samples
	})
	items := 0.0
	for _, c := range day.Present {
		if q.Reaches(&s.Items, c.Type) {
			items += c.Items
		}
	}
	if items > 0 && q.findsMoreAmongMore(&s.Items) {
		sweep.Share = reached / items
		found.Sweep = sweep
	}
	return found
}

// reach is how many items the last query would have found, if all had the value and the age that its sweep asks for.
func (f *finder) reach(q *query, sweep *traffic.Sweep, now traffic.Millis) (items float64) {
	a := &f.askings[0]
	filter := a.filter(now)
	if sweep.Only != nil {
		swept := sweep.Only.Field.Set()
		filter.Fields &^= swept
		filter.Conditions = filter.Conditions.Without(swept)
	}
	if sweep.AfterDays > 0 {
		filter.Newest, filter.Oldest = 0, stock.Never
	}
	for filter.Type = range f.scenario.Items.Types {
		if f.asksFor(q, a, filter.Type) {
			items += f.stored.Count(&filter).Items
		}
	}
	return items
}

// only returns the first of the branch's tests that lists the values of a field to take or to leave, or nil.
func (b *queryBranch) only() *scenario.Condition {
	for _, binding := range b.Bindings {
		if b.spelt.Has(binding.Field) {
			return &scenario.Condition{Field: binding.Field, OneOf: []cosmos.Value{*binding.Literal}}
		}
	}
	for _, c := range b.Conditions {
		if (c.OneOf == nil) != (c.NoneOf == nil) {
			return &scenario.Condition{Field: c.Field, OneOf: c.OneOf, NoneOf: c.NoneOf}
		}
	}
	return nil
}

// afterDays is the age from which the branch finds all items, or 0.
func (b *queryBranch) afterDays() float64 {
	if to := b.Window.To; b.Window.Open && !to.Picked && to.At.IsZero() {
		return scenario.Days(to.Ago)
	}
	return 0
}

// findsMoreAmongMore reports whether the values that the query asks for stay as few as they are while items arrive.
func (q *query) findsMoreAmongMore(items *scenario.Items) bool {
	multiplies := func(b queryBranch) bool {
		for f := range (b.Knows &^ scenario.TypeField.Set()).All() {
			if field := &items.Fields[f]; field.Kind != scenario.FieldIsDrawn || field.Lifetime > 0 {
				return true
			}
		}
		return b.Seeks && !b.Narrows() || slices.ContainsFunc(items.Types, func(t scenario.Type) bool {
			return t.WithID(b.Knows).Has(scenario.IDField)
		})
	}
	return q.Query.Matches == nil && !slices.ContainsFunc(q.branches, multiplies)
}
