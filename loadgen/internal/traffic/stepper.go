package traffic

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// Stepper makes the operations that follow another. Each goroutine needs its own.
type Stepper struct{ stream *stream }

// NewStepper returns the stepper of a generated scenario, on the day's data.
func (s *Stored) NewStepper() *Stepper {
	g := *s.generator
	g.recipes = s.recipes()
	return &Stepper{&stream{generator: &g, day: s.wholeDay}}
}

// Result returns the n-th item that a query found: a stored one that passes one of its branches.
func (s *Stepper) Result(query *Op, branch *scenario.Branch, n uint64) (item Item) {
	const mostTries = 100
	found := new(query.Actions[0].Item.Bound(branch.Bindings))
	r := &s.stream.recipes[query.Phase][query.Operation]
	key := found.identity.For(query.Seq).For(n)
	fails := func(c scenario.Condition) bool { return !c.Allows(item.Value(c.Field)) }
	for try := range uint64(mostTries) {
		rank := r.types[0].stored.Rank(key)
		item = s.stream.storedItem(found.view, found.itemType, rank, key.For(forPins), s.stream.start)
		item.share(found, branch.Knows)
		if !slices.ContainsFunc(branch.Conditions, fails) {
			break
		}
		key = key.For(try)
	}
	item.writtenBy = found.writtenBy
	return item
}

// Step fills in op as the n-th step of a parent. Its item takes from the given one, which is the parent's or a
// result, what it needs to be found: its id's fields, or those that its caller knows. The rest is picked.
func (s *Stepper) Step(op, parent *Op, from *Item, spec *scenario.Operation, operation int, n uint64) {
	*op = Op{
		Seq: parent.Seq, At: parent.At, Now: parent.Now, Phase: parent.Phase, Operation: operation, Actions: op.Actions,
	}
	// New items are numbered apart from those of the stream itself.
	const stepSerials = 1 << 40
	s.stream.seq = stepSerials + parent.Seq*scenario.MaxRequests + n
	r := &s.stream.recipes[op.Phase][operation]
	s.stream.act(op, r, from.identity.For(parent.Seq).For(n))
	shared := r.inherits(spec) & s.stream.scenario.Items.Types[from.itemType].Has
	anchor := *from
	for i := range op.Actions {
		action := &op.Actions[i]
		action.Item.share(&anchor, shared)
		action.Item.stored = !action.Inserts
	}
	if r.Kind == scenario.Batch {
		join(op.Actions, r)
	}
}

// share gives the item some fields of another, which must not change afterwards.
func (it *Item) share(anchor *Item, fields scenario.FieldSet) {
	fields = it.view.items.Enclosing(fields) &^ scenario.IDField.Set() &^ scenario.TypeField.Set()
	if it.anchor == nil && it.fixed == nil {
		it.anchor, it.same = anchor, fields
	} else {
		*it = it.Taking(anchor, fields)
	}
	it.identity = it.identity.For(uint64(anchor.identity))
}
