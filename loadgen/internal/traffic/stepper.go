package traffic

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// Stepper makes the operations that follow another. Each goroutine needs its own.
type Stepper struct{ stream *stream }

// NewStepper returns the stepper of a generated scenario, on the day's data.
func (s *Stored) NewStepper() *Stepper {
	g := *s.generator
	g.recipes = s.recipes()
	return &Stepper{&stream{generator: &g, day: s.wholeDay}}
}

// Result returns an item that a query found: a stored one that passes one of its branches. Queries for the same values
// get the same item for the same n.
func (s *Stepper) Result(query *Op, branch *scenario.Branch, n uint64) (item Item) {
	const mostTries = 100
	found := new(query.Actions[0].Item.Bound(branch.Bindings))
	r := &s.stream.recipes[query.Phase][query.Operation]
	key := found.Signature(branch.Knows).For(uint64(query.Operation)).For(n)
	fails := func(c scenario.Condition) bool { return !c.Allows(item.Value(c.Field)) }
	justWritten := key.For(forInsert).Unit() < s.justWritten(query, branch, found)
	for try := range uint64(mostTries) {
		if justWritten {
			rank := r.types[0].stored.Rank(key)
			item = s.stream.storedItem(found.view, found.itemType, rank, key.For(forPins), s.stream.start)
		} else {
			item = s.anyStored(r, found.itemType, key)
		}
		item.share(found, branch.Knows)
		if !slices.ContainsFunc(branch.Conditions, fails) {
			break
		}
		key = key.For(try)
	}
	item.writtenBy = found.writtenBy
	return item
}

// justWritten is the share of a branch's matches that the load has just written, where those have skews of their own.
func (s *Stepper) justWritten(query *Op, branch *scenario.Branch, found *Item) float64 {
	day := s.stream.day
	if day == nil || branch.Window.Path == "" || found.view.overridden() == 0 {
		return 0
	}
	from, to := found.Window(&branch.Window, query.Now, day.Day)
	share, _ := day.JustWritten(Filter{
		Type: found.itemType, Item: found, Fields: branch.Knows, Phase: query.Phase,
		Newest: query.Now.DaysSince(to), Oldest: query.Now.DaysSince(from),
	})
	return share
}

// anyStored returns one of the day's items of a type. Overrides say what a query asks for, and not what those have.
func (s *Stepper) anyStored(query *recipe, itemType int, key draw.Key) Item {
	if day := s.stream.day; day != nil && day.hasNewItems() {
		const fewCohorts = 16
		weights := day.weigh(make([]float64, fewCohorts), func(c *Cohort) bool { return c.Type == itemType })
		if chosen := weighted(weights, key.For(forType).Unit()); chosen >= 0 {
			c := day.Present[chosen]
			return c.pick(uint64(key)<<32, s.stream.start.DaysEarlier(c.AgeAt(key.For(forWritten).Unit())))
		}
	}
	rank := query.types[0].stored.Rank(key)
	return s.stream.storedItem(s.stream.base, itemType, rank, key.For(forPins), s.stream.start)
}

// Step fills in op as the n-th step of a parent. Its item takes from the given one, which is the parent's or a
// result, what it needs to be found: its id's fields, or those that its caller knows. The rest is picked. A
// step that is alone in following that item may be about it.
func (s *Stepper) Step(op, parent *Op, from *Item, spec *scenario.Operation, operation int, n uint64, alone bool) {
	*op = Op{
		Seq: parent.Seq, At: parent.At, Now: parent.Now, Phase: parent.Phase, Operation: operation, Actions: op.Actions,
	}
	// New items are numbered apart from those of the stream itself.
	const stepSerials = 1 << 40
	s.stream.seq = stepSerials + parent.Seq*scenario.MaxRequests + n
	r := &s.stream.recipes[op.Phase][operation]
	key := from.identity.For(parent.Seq).For(n)
	s.stream.act(op, r, key)
	shared := r.inherits(spec) & s.stream.scenario.Items.Types[from.itemType].Has
	anchor := *from
	if alone && followsItem(r, from) {
		action := &op.Actions[0]
		action.Item = *from
		action.Bytes, action.Indexed = from.Shape(s.stream.scenario, r.Operation)
		return
	}
	for i := range op.Actions {
		action := &op.Actions[i]
		action.Item.share(&anchor, shared)
		action.Item.stored = !action.Inserts
		if shared != 0 && r.returnsTo() && r.Kind != scenario.Batch {
			s.stream.amongFew(&action.Item, op, shared, key)
		}
	}
	if r.Kind == scenario.Batch {
		join(op.Actions, r)
	}
}

// followsItem reports whether a step is about the very item before it, as a replace after a read is.
func followsItem(step *recipe, from *Item) bool {
	same := step.Type == from.itemType || len(step.view.items.Types) == 1
	return same && from.stored && step.returnsTo() && step.Inserts() == 0 && len(step.steps) == 0 && !step.overridden
}

// share gives the item some fields of another, which must not change afterwards.
func (it *Item) share(anchor *Item, fields scenario.FieldSet) {
	fields = it.view.items.Enclosing(fields) &^ scenario.IDField.Set() &^ scenario.TypeField.Set()
	if fields == 0 {
		return
	}
	if it.anchor == nil && it.fixed == nil {
		it.anchor, it.same = anchor, fields
	} else {
		*it = it.Taking(anchor, fields)
	}
	it.identity = it.identity.For(uint64(it.Signature(fields)))
}
