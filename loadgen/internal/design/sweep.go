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
	const samples = 4000
	f := newFinder(s, day, new(Container))
	q := &f.queries[operation]
	first := &q.branches[0]
	sweep := &traffic.Sweep{Limit: float64(q.Query.Limit)}
	sweep.Picks = first.Knows &^ first.literal &^ scenario.TypeField.Set()
	plain := len(q.branches) == 1 && len(first.Others) == 0
	if plain {
		sweep.Only, sweep.AfterDays = first.only(), first.afterDays()
	}
	var found traffic.Found
	if plain && first.Window.Path == "" && sweep.Limit == 0 && q.Query.Matches == nil && !q.Query.Aggregate {
		found.AllOf = sweep.Picks
	}
	sweep.Empties = found.AllOf != 0 && sweep.Only == nil
	reached, ofValues := 0.0, 0.0
	day.Examples(operation, q.Operation, samples, func(op *traffic.Op) {
		matches := f.Results(op)
		a := &f.askings[0]
		found.Results += returned(&q.Query, matches) / samples
		if plain {
			matches = f.passing(day, q, a, sweptFilter(a, sweep, op))
		}
		reached += matches
		ofValues += f.passing(day, q, a, traffic.Filter{Item: &a.item, Fields: sweep.Picks, Oldest: stock.Never})
	})
	if q.findsMoreAmongMore(&s.Items) {
		sweep.Share = 1
		if ofValues > 0 {
			sweep.Share = reached / ofValues
		}
		found.Sweep = sweep
	}
	return found
}

// sweptFilter is a branch's filter, as if all items had the value and the age that its sweep asks for.
func sweptFilter(a *asking, sweep *traffic.Sweep, op *traffic.Op) traffic.Filter {
	filter := a.filter(op)
	if sweep.Only != nil {
		swept := sweep.Only.Field.Set()
		filter.Fields &^= swept
		filter.Conditions = filter.Conditions.Without(swept)
	}
	if sweep.AfterDays > 0 {
		filter.Newest, filter.Oldest = 0, stock.Never
	}
	return filter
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
			return items.Identifies(&t, b.Knows)
		})
	}
	return q.Query.Matches == nil && !slices.ContainsFunc(q.branches, multiplies)
}
