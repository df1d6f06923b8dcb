package design

import (
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// finder asks the stored data what queries find. It reuses buffers, so each goroutine needs its own.
type finder struct {
	scenario *scenario.Scenario
	stored   *traffic.Stored
	// container is the zero one for all of a design's items.
	container *Container
	// queries holds one for each operation, which is empty unless that is a query.
	queries []query
	// askings are the branches of the last query, and asked their signatures.
	askings []asking
	asked   map[draw.Key]bool
	// loaded holds the work that each asking does for each type.
	loaded []float64
}

func newFinder(s *scenario.Scenario, stored *traffic.Stored, container *Container) *finder {
	f := &finder{
		scenario: s, stored: stored, container: container, queries: make([]query, len(s.Operations)),
		askings: traffic.Scratch[asking](), asked: map[draw.Key]bool{}, loaded: traffic.Scratch[float64](),
	}
	for i := range s.Operations {
		if op := &s.Operations[i]; op.Kind == scenario.Query {
			f.queries[i] = newQuery(s, stored.Data, op)
		}
	}
	return f
}

// asking is one branch of a query with its values, which item holds, and its window.
type asking struct {
	*queryBranch
	item     traffic.Item
	from, to traffic.Millis
	// passed marks one that the item from which it takes its values passes, and findsPicked that this lies here.
	passed, findsPicked bool
	// modelled is what its declared fields find, of which no earlier branch finds the share fresh.
	modelled traffic.Amount
	fresh    float64
	// loads is the part of its filter that decides what it loads, and items how many that is.
	loads traffic.Filter
	items float64
	scans bool
}

// ask fills in f.askings for a query that takes its parameters from an item. Branches that come to the same count once.
func (f *finder) ask(branches []queryBranch, action *traffic.Action, now traffic.Millis) {
	picked := &action.Item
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
		a.passed = f.passes(picked, a) && f.container.Holds(picked)
		a.findsPicked = a.passed && !action.StandsIn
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

// passing is how many of some data's items pass a filter, of the types that a branch asks for.
func (f *finder) passing(data *traffic.Stored, q *query, a *asking, filter traffic.Filter) (items float64) {
	for filter.Type = range f.scenario.Items.Types {
		if f.asksFor(q, a, filter.Type) {
			items += data.Count(&filter).Items
		}
	}
	return items
}
