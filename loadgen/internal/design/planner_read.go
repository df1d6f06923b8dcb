package design

import (
	"iter"
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

func (p *Planner) read(op *traffic.Op, async bool) {
	for index, item := range p.readers(op) {
		if p.routers[index] == nil {
			continue
		}
		action := askingFor(op, item)
		role := Asked
		if action.Kind == scenario.Read && !p.holds(index, &item) {
			role = Probe
		}
		p.add(index, p.request(op, index, role, async, action), (*Router).Route)
	}
}

// askingFor returns an operation's action with an item that readers has yielded.
func askingFor(op *traffic.Op, item traffic.Item) traffic.Action {
	action := op.Actions[0]
	action.Item, action.StandsIn = item, item.Type() != action.Item.Type()
	return action
}

// readers yields the containers that a read or a query goes to, each with its item as one of a type that it holds.
func (p *Planner) readers(op *traffic.Op) iter.Seq2[int, traffic.Item] {
	return func(yield func(int, traffic.Item) bool) {
		in := p.readsIn[op.Operation]
		if p.operations[op.Operation].In != "" && !p.answers(in, op) {
			in = scenario.NoContainer
		}
		for index := range p.Containers {
			if in != index && (in != scenario.NoContainer || !p.Containers[index].Owns()) {
				continue
			}
			if asked, ok := p.askedIn(index, op); ok && !yield(index, asked) {
				return
			}
		}
	}
}

// answers reports whether a container has what a read asks for. One that holds only some items may not.
func (p *Planner) answers(index int, op *traffic.Op) bool {
	asked, ok := p.askedIn(index, op)
	return ok && !slices.ContainsFunc(p.branches[op.Operation], func(branch scenario.Branch) bool {
		return !p.holds(index, new(asked.Bound(branch.Bindings)))
	})
}

// askedIn reports whether a caller must ask a container for an item, as far as it knows where that lies.
func (p *Planner) askedIn(index int, op *traffic.Op) (traffic.Item, bool) {
	spec, item := &p.operations[op.Operation], &op.Actions[0].Item
	items, c := &p.written.Items, &p.Containers[index]
	for i := range p.branches[op.Operation] {
		asked, bound := &p.branches[op.Operation][i], item
		if len(asked.Bindings) > 0 {
			p.bound = item.Bound(asked.Bindings)
			bound = &p.bound
		}
		for offset := range items.Types {
			t := (bound.Type() + offset) % len(items.Types)
			if !c.Types[t] || offset > 0 && (spec.Kind != scenario.Query || !asksFor(spec, asked, items, bound, t)) {
				continue
			}
			retyped, itemType := bound.As(t), &items.Types[t]
			// A user lies within one tenant, but its name does not tell the caller which.
			knows := itemType.WithID(asked.Knows) | ^itemType.Has
			if !c.Owns() || p.couldOwn(index, &retyped, knows) {
				return item.As(t), true
			}
		}
	}
	return traffic.Item{}, false
}

// couldOwn reports whether a container could be an item's owner, for a caller who knows only some of its fields.
func (p *Planner) couldOwn(index int, item *traffic.Item, knows scenario.FieldSet) bool {
	sure := func(c *scenario.NamedContainer) bool { return c.Only == nil || knows.Has(c.Only.Field) }
	for i := range index {
		if earlier := &p.Containers[i]; earlier.Owns() && sure(earlier) && matches(earlier, item) {
			return false
		}
	}
	c := &p.Containers[index]
	return !sure(c) || matches(c, item)
}
