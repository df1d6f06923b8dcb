package design

import (
	"maps"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// A sorted TOP lies as its matches do, unless the order bears on the key. Then it gathers in the first few values.

// topPart is the part of a call's matches that its TOP takes, where their order bears on the key, and else 0.
func (r *Router) topPart(q *query, call *Call, parts keyParts) float64 {
	// Two values are each asked for all of it, unless one has very few of the matches.
	const fewValues = 2
	field := q.Query.OrderBy
	if field == scenario.NoField || call.Scope == cosmos.ScopeValues && len(call.Targets) <= fewValues {
		return 0
	}
	byAge := r.turns && r.tellsAge(field)
	byValue := (parts.fields() & r.givable &^ r.askings[0].Knows).Has(field)
	if part := call.Query.TopPart(); part < 1 && (byAge || byValue) {
		return roughly(part)
	}
	return 0
}

// tellsAge reports whether a field holds the time at which its item was written.
func (f *finder) tellsAge(field scenario.FieldID) bool {
	changes := func(op scenario.Operation) bool { return op.Changes.Has(field) }
	isTime := f.scenario.Items.Fields[field].Kind == scenario.FieldIsTime
	return isTime && !slices.ContainsFunc(f.scenario.Operations, changes)
}

// sampleTop places the part of some branches' matches that comes first in the query's order.
func (s *spreadSampler) sampleTop(branches []sought, part, samples float64) *cosmos.Spread {
	const mostSamples = 2048
	samples = min(samples, mostSamples)
	if s.tellsAge(s.query.Query.OrderBy) {
		branches = s.firstByAge(branches, part)
	} else {
		branches = s.firstByValue(branches, part, samples)
	}
	top := s.sample(branches, samples).Spread(leastSpreadHits)
	if len(top.Lumps) == 0 {
		return nil
	}
	// What falls evenly is no more than a partition is asked for at first.
	return &cosmos.Spread{Lumps: top.Lumps}
}

// firstByAge narrows the branches' windows to the newest part of their items, or to the oldest.
func (s *spreadSampler) firstByAge(branches []sought, part float64) []sought {
	const halvings = 40
	newestFirst := s.query.Query.Descending
	upTo := func(age float64) []sought {
		narrowed := slices.Clone(branches)
		for i := range narrowed {
			if loads := &narrowed[i].loads; newestFirst {
				loads.Oldest = max(loads.Newest, min(loads.Oldest, age))
			} else {
				loads.Newest = min(loads.Oldest, max(loads.Newest, age))
			}
		}
		return narrowed
	}
	tooFew, enough := 0.0, s.stored.OldestDays()
	if !newestFirst {
		tooFew, enough = enough, tooFew
	}
	wanted := part * s.itemsOf(branches)
	for range halvings {
		if age := (tooFew + enough) / 2; s.itemsOf(upTo(age)) < wanted {
			tooFew = age
		} else {
			enough = age
		}
	}
	return upTo(enough)
}

// firstByValue returns the branches once for each of the first values of the sorted field, weighted by their results.
func (s *spreadSampler) firstByValue(branches []sought, part, samples float64) (first []sought) {
	// A TOP of more values than this has little in any one.
	const mostValues = 32
	field, examples := s.query.Query.OrderBy, s.examplesInOrder(branches, samples)
	left := part * s.itemsOf(branches)
	for i := range examples {
		if left <= 0 {
			break
		}
		if i == mostValues {
			return nil
		}
		for _, b := range branches {
			b.item = b.item.Taking(&examples[i], field.Set())
			b.loads.Fields |= field.Set()
			b.weight = max(0, min(left, s.itemsOf([]sought{b})))
			left -= b.weight
			first = append(first, b)
		}
	}
	return first
}

// examplesInOrder returns an item for each value of the sorted field that a sample of the matches meets.
func (s *spreadSampler) examplesInOrder(branches []sought, samples float64) (examples []traffic.Item) {
	settings := &s.query.Query
	byValue := map[cosmos.Value]traffic.Item{}
	s.meet = func(item *traffic.Item) { byValue[item.Value(settings.OrderBy)] = *item }
	s.sample(branches, samples)
	s.meet = nil
	for _, value := range slices.SortedFunc(maps.Keys(byValue), cosmos.Value.Compare) {
		examples = append(examples, byValue[value])
	}
	if settings.Descending {
		slices.Reverse(examples)
	}
	return examples
}

// itemsOf is how many items some branches load.
func (s *spreadSampler) itemsOf(branches []sought) (items float64) {
	for i := range branches {
		_, own := s.countsOf(&branches[i])
		items += own
	}
	return items
}
