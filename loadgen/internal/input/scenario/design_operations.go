package scenario

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/setting"
)

// readChangedOperations reads each operation that a design names again, with the design's settings on top.
func (p *parser) readChangedOperations(d *Design, n *document.Node) {
	s, written := p.scenario, p.root.Get("operations")
	for _, e := range p.entries(n, maxOperations) {
		index := p.oneOf(e.Key, "operation", p.operationNames())
		for _, changed := range p.entries(e.Value, document.MaxNodes) {
			if setting.In("operation").Get(changed.Key.Text).OfStream {
				p.fail(changed.Key, "a design cannot change %q: every design meets the same operations",
					changed.Key.Text)
				index = -1
			}
		}
		if index < 0 || e.Value.Kind != document.MapKind {
			continue
		}
		under := written.Get(e.Key.Text)
		if e.Value.Get("sql") != nil {
			under = under.Without(replacedBySQL...)
		}
		merged := e.Value.Over(under)
		op := p.readOperation(e.Key.Text, merged)
		if was := s.Operations[index].Type; was != AnyType && op.Type != AnyType && op.Type != was {
			p.fail(e.Value, "a design's SQL cannot change the type of %s", op.Name)
		}
		op.Batch = s.Operations[index].Batch
		op.Then = p.readSteps(merged.Get("then"), &op)
		d.Operations[index] = op
	}
	if n != nil {
		p.checkSteps(n, d.over(s.Operations))
	}
}

func (d *Design) over(operations []Operation) []Operation {
	operations = slices.Clone(operations)
	for i, changed := range d.Operations {
		operations[i] = changed
	}
	return operations
}

// checkReadsIn sees that the container that an operation names is there, and holds what it reads.
func (p *parser) checkReadsIn(name string, d *Design, changed *document.Node) {
	items := &p.scenario.Items
	for _, op := range d.over(p.scenario.Operations) {
		if op.In == "" {
			continue
		}
		at := cmp.Or(changed.Get(op.Name).Get("in"), p.root.Get("operations").Get(op.Name).Get("in"))
		index := d.Find(op.In)
		if index == NoContainer {
			names := list.Map(d.Containers, func(c NamedContainer) string { return c.Key.Name })
			p.fail(at, "%s has no container named %q; %s", name, op.In, Suggest(op.In, names))
			continue
		}
		holds := false
		for t := range items.Types {
			holds = holds || op.Reaches(items, t) && d.Containers[index].Types[t]
		}
		if !holds {
			p.fail(at, "%s reads in %s, which holds none of its items", op.Name, op.In)
		}
	}
}
