package design

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// finder asks the stored data what queries find. It reuses buffers, so each goroutine needs its own.
type finder struct {
	scenario  *scenario.Scenario
	stored    *traffic.Stored
	holdsType func(int) bool
	// queries holds one for each operation, which is empty unless that is a query.
	queries []query
	// askings are the branches of the last query, and asked their signatures.
	askings []asking
	asked   map[draw.Key]bool
	// loaded holds what each asking loads of each type.
	loaded []float64
}

func newFinder(s *scenario.Scenario, stored *traffic.Stored, holdsType func(int) bool) *finder {
	f := &finder{
		scenario: s, stored: stored, holdsType: holdsType, queries: make([]query, len(s.Operations)),
		askings: traffic.Scratch[asking](), asked: map[draw.Key]bool{}, loaded: traffic.Scratch[float64](),
	}
	for i := range s.Operations {
		if op := &s.Operations[i]; op.Kind == scenario.Query {
			f.queries[i] = newQuery(s, op)
		}
	}
	return f
}

// asking is one branch of a query with its values, which item holds, and its window.
type asking struct {
	*queryBranch
	item     traffic.Item
	from, to traffic.Millis
	// findsPicked marks one that the item from which it takes its values passes.
	findsPicked bool
	// loads is the part of its filter that decides what it loads, and items how many that is.
	loads traffic.Filter
	items float64
	scans bool
}

// ask fills in f.askings for a query that takes its parameters from an item. Branches that come to the same count once.
func (f *finder) ask(branches []queryBranch, picked *traffic.Item, now traffic.Millis) {
	f.askings = f.askings[:0]
	if len(branches) > 1 {
		clear(f.asked)
	}
	for i := range branches {
		f.askings = append(f.askings, asking{queryBranch: &branches[i], item: *picked})
		a := &f.askings[len(f.askings)-1]
		if len(a.Bindings) > 0 {
			a.item = picked.Bound(a.Bindings)
		}
		if len(branches) > 1 {
			signature := a.item.Signature(a.Knows).For(a.shape)
			if f.asked[signature] {
				f.askings = f.askings[:len(f.askings)-1]
				continue
			}
			f.asked[signature] = true
		}
		a.from, a.to = picked.Window(&a.Window, now, f.stored.Day)
		a.findsPicked = f.passes(picked, a)
	}
}

func (f *finder) passes(picked *traffic.Item, a *asking) bool {
	inWindow := a.Window.Path == "" || f.scenario.Trace != nil || a.from <= picked.Written() && picked.Written() <= a.to
	if !inWindow || a.Differs != 0 || a.spelt != 0 && picked.Signature(a.spelt) != a.item.Signature(a.spelt) {
		return false
	}
	for i := range a.conditions {
		if c := &a.conditions[i]; !c.Allows(a.item.Value(c.Field)) {
			return false
		}
	}
	return true
}

// finding is what a query comes to.
type finding struct {
	// results pass its filter, and loaded are read to find them. bytes is the mean size of those that are loaded.
	results, loaded, bytes float64
	// scans marks a query with a filter that the index cannot serve.
	scans bool
}

func (f *finding) discarded() float64 {
	if f.loaded <= f.results {
		return 0
	}
	return 1 - f.results/f.loaded
}

// Results is how many stored items pass a query's whole filter.
func (f *finder) Results(op *traffic.Op) float64 {
	q := &f.queries[op.Operation]
	f.ask(q.branches, &op.Actions[0].Item, op.Now)
	return f.find(q, nil, op).results
}

// returned is how many of so many results the caller gets.
func returned(q *scenario.QuerySettings, results float64) float64 {
	if q.Aggregate {
		return 1
	}
	return min(max(0, results-float64(q.Offset)), cmp.Or(float64(q.Limit), results))
}

// find adds up f.askings, which name some levels of the key.
func (f *finder) find(q *query, named []scenario.Level, op *traffic.Op) finding {
	var total finding
	var results, loaded traffic.Amount
	types := len(f.scenario.Items.Types)
	f.loaded = slices.Grow(f.loaded[:0], len(f.askings)*types)[:len(f.askings)*types]
	clear(f.loaded)
	for i := range f.askings {
		a, byType := &f.askings[i], f.loaded[i*types:(i+1)*types]
		a.loads = a.filter(op.Now)
		modelled := f.count(q, a, op, byType)
		passing := modelled.Times(othersPass(q, a, modelled.Items) * f.notFoundEarlier(q, i, op, modelled.Items))
		results.Add(passing)
		read, scans := f.scan(q, a, named, op, byType)
		switch {
		case !scans:
			read = passing
		case a.othersServed > 0 && modelled.Items > 0:
			read = read.Times(passing.Items / modelled.Items)
		}
		total.scans = total.scans || scans
		a.items = read.Items
		loaded.Add(read)
	}
	total.results, total.loaded, total.bytes = results.Items, loaded.Items, op.Actions[0].Bytes
	// A trace's row, like an operation, may say how large its items are.
	if loaded.Items > 0 && q.Bytes == 0 && (f.scenario.Trace == nil || f.scenario.Trace.Size == scenario.NoColumn) {
		total.bytes = loaded.Bytes / loaded.Items
	}
	// One pass serves all the alternatives.
	if len(f.askings) > 1 {
		total.loaded = min(total.loaded, max(1, f.stored.Items))
	}
	if q.Query.Matches != nil {
		total.results = *q.Query.Matches
	}
	if !total.scans || total.loaded < total.results {
		total.loaded = total.results
	}
	return total
}

// filter is all of a branch that the declared fields can answer.
func (a *asking) filter(now traffic.Millis) traffic.Filter {
	filter := traffic.Filter{
		Item: &a.item, Fields: a.Knows, Conditions: a.conditions, Differs: a.Differs, Oldest: stock.Never,
	}
	if a.Window.Path != "" {
		filter.Newest, filter.Oldest = now.DaysSince(a.to), now.DaysSince(a.from)
	}
	return filter
}

// scan narrows a.loads to what the key and the index can tell, and weighs that. It reports false where they tell all.
func (f *finder) scan(
	q *query, a *asking, named []scenario.Level, op *traffic.Op, byType []float64,
) (loaded traffic.Amount, scans bool) {
	unindexed := f.scenario.Container.Indexing.Unindexed
	unserved, dated := a.Knows&unindexed, false
	// A filter on the key narrows the query to its logical partitions, whatever the index holds.
	if unserved != 0 || !a.windowServed {
		parts := partsOf(named, &a.item)
		unserved &^= parts.whole
		dated = parts.blurred.Has(a.Window.Timed())
	}
	if unserved == 0 && a.windowServed && a.othersServed == len(a.Others) && len(a.served) == len(a.conditions) {
		return loaded, false
	}
	// The values of one IN are all looked for in the same pass.
	if slices.ContainsFunc(a.Bindings, func(b scenario.Binding) bool { return b.Further && unserved.Has(b.Field) }) {
		return loaded, true
	}
	a.loads.Fields, a.loads.Conditions, a.loads.Differs = a.Knows&^unserved, a.served, a.Differs&^unindexed
	if !a.windowServed && !dated {
		a.loads.Newest, a.loads.Oldest = 0, stock.Never
	}
	a.scans = true
	return f.count(q, a, op, byType), true
}

// othersPass is the share of so many items that are assumed to pass the filters that the scenario does not model.
func othersPass(q *query, a *asking, items float64) float64 {
	// Nobody sorts, counts or pages through one item.
	several := q.Query.Aggregate || q.work.Sorted || q.Query.Limit > 1
	switch {
	case len(a.Others) == 0 || items <= 1:
		return 1
	case a.Seeks && !(several && a.Narrows()):
		return 1 / items
	case a.Seeks || q.Query.Aggregate || q.Query.Limit > 0:
		return max(scenario.OthersPass, 1/items)
	default:
		return max(min(scenario.OthersPass, scenario.OthersFind/items), 1/items)
	}
}

// loadsType reports whether an asking loads items of a type. A scan cannot tell the types apart before it has.
func (f *finder) loadsType(q *query, a *asking, t int) bool {
	items := &f.scenario.Items
	blind := a.scans && !a.loads.Fields.Has(scenario.TypeField) && items.Types[t].Has.Covers(a.loads.Fields)
	return blind || asksFor(q.Operation, &a.Branch, items, &a.item, t)
}

// count weighs the stored items that pass a.loads, and notes each type's in byType.
func (f *finder) count(q *query, a *asking, op *traffic.Op, byType []float64) (sum traffic.Amount) {
	filter := a.loads
	if from, to, ends := a.item.InUse(filter.Fields); ends {
		filter.Newest, filter.Oldest = max(filter.Newest, op.Now.DaysSince(to)), min(filter.Oldest, op.Now.DaysSince(from))
	}
	for t := range f.scenario.Items.Types {
		if !f.loadsType(q, a, t) {
			continue
		}
		filter.Type = t
		found, itemType := f.stored.Count(&filter), &f.scenario.Items.Types[t]
		switch least := a.callers[t].leastMatches; {
		case t == a.item.Type():
			if a.findsPicked && found.Items < least {
				found.Add(traffic.Amount{Items: 1, Bytes: op.Actions[0].Bytes}.Times(least - found.Items))
			}
		case f.holdsType(t) && !filter.Fields.Has(scenario.IDField) &&
			itemType.WithID(filter.Fields).Has(scenario.IDField):
			// The fields make up this type's id, so one such item goes with the picked one.
			found = traffic.Amount{Items: 1, Bytes: itemType.Bytes}
		}
		byType[t] = found.Items
		sum.Add(found)
	}
	return sum
}

// notFoundEarlier is the share of an asking's items, which are so many, that no alternative before it finds too.
func (f *finder) notFoundEarlier(q *query, index int, op *traffic.Op, items float64) float64 {
	if !q.overlaps || items == 0 {
		return 1
	}
	a, left, inShape := &f.askings[index], 1.0, 0.0
	for i := range index {
		earlier := &f.askings[i]
		// Branches of one shape have different values, so no item is in two of them.
		if i > 0 && earlier.shape != f.askings[i-1].shape {
			left, inShape = left*max(0, 1-inShape), 0
		}
		if earlier.shape != a.shape && len(earlier.Others) == 0 {
			inShape += f.countBoth(q, a, earlier, op) / items
		}
	}
	return left * max(0, 1-inShape)
}

// countBoth is how many items pass two askings.
func (f *finder) countBoth(q *query, a, other *asking, op *traffic.Op) (both float64) {
	items := &f.scenario.Items
	common := items.Determined(a.Knows) & items.Determined(other.Knows)
	if a.item.Signature(common) != other.item.Signature(common) {
		return 0
	}
	own, theirs := a.filter(op.Now), other.filter(op.Now)
	filter := traffic.Filter{
		Item: new(a.item.Taking(&other.item, other.Knows&^a.Knows)), Fields: a.Knows | other.Knows,
		Conditions: q.bothConditions(a.queryBranch, other.queryBranch), Differs: a.Differs | other.Differs,
		Newest: max(own.Newest, theirs.Newest), Oldest: min(own.Oldest, theirs.Oldest),
	}
	for t := range items.Types {
		if asksFor(q.Operation, &a.Branch, items, &a.item, t) && asksFor(q.Operation, &other.Branch, items, &other.item, t) {
			filter.Type = t
			both += f.stored.Count(&filter).Items
		}
	}
	if a.findsPicked && other.findsPicked {
		return max(both, 1)
	}
	return both
}
