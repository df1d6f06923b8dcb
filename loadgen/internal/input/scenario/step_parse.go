package scenario

import (
	"cmp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/format"
)

// readSteps reads an operation's "then".
func (p *parser) readSteps(n *document.Node, parent *Operation) []Step {
	items := p.list(n)
	if len(items) > maxThen {
		p.fail(n, "%s has %d steps; the most is %d", parent.Name, len(items), maxThen)
		return nil
	}
	if len(items) > 0 {
		p.refuseWithTrace(document.Map().Add("then", n), "then", "each row is one request")
	}
	var steps []Step
	for _, item := range items {
		step, name := Step{Times: 1}, item
		if item.Kind == document.MapKind {
			item = item.Labelled("a step of " + parent.Name)
			p.settings(item, "step")
			name = p.require(item, "do")
			step.Async = p.flag(item.Get("async"))
			step.Times = p.readTimes(item.Get("times"), parent)
		}
		step.Operation = p.oneOf(name, "operation", p.operationNames())
		if step.Operation >= 0 {
			steps = append(steps, step)
		}
	}
	return steps
}

func (p *parser) readTimes(n *document.Node, parent *Operation) int {
	if n == nil || tidy(n.Text) != "results" {
		return int(p.whole(n, 1, 1, MaxStepRepeats))
	}
	if parent.Kind != Query {
		p.fail(n, "times: results goes after a query, and %s is a %s; give a number", parent.Name, parent.Kind)
	}
	return 0
}

// checkSteps refuses steps that go round in a circle, or come to more requests than are modelled.
func (p *parser) checkSteps(n *document.Node, operations []Operation) {
	// requests holds each operation's count once it is known, which spares a walk down every path.
	requests := make([]float64, len(operations))
	var count func(index int, chain []string) bool
	count = func(index int, chain []string) bool {
		op := &operations[index]
		if at := slices.Index(chain, op.Name); at >= 0 {
			circle := strings.Join(append(chain[at:], op.Name), " -> ")
			p.fail(cmp.Or(n.Get(op.Name), n), "the steps form a circle: %s", circle)
			return false
		}
		if requests[index] > 0 {
			return true
		}
		sum := 1.0
		for _, step := range op.Then {
			if !count(step.Operation, append(chain, op.Name)) {
				return false
			}
			sum += float64(cmp.Or(step.Times, min(op.Query.Limit, MaxStepRepeats), 1)) * requests[step.Operation]
		}
		requests[index] = sum
		if sum > MaxRequests {
			p.fail(cmp.Or(n.Get(op.Name), n), "with its steps, %s comes to %s requests; the most is %s",
				op.Name, format.Count(sum), format.Count(MaxRequests))
		}
		return sum <= MaxRequests
	}
	for i := range operations {
		if !count(i, nil) {
			return
		}
	}
}

// stepNames lists the operations that any step names, in the scenario or in one of its designs.
func (p *parser) stepNames() []string {
	all := []*document.Node{p.root.Get("operations")}
	if designs := p.root.Get("designs"); designs != nil {
		for _, design := range designs.Entries {
			all = append(all, design.Value.Get("operations"))
		}
	}
	var names []string
	for _, operations := range slices.DeleteFunc(all, func(n *document.Node) bool { return n == nil }) {
		for _, op := range operations.Entries {
			for _, step := range p.list(op.Value.Get("then")) {
				names = append(names, cmp.Or(step.Get("do"), step).Text)
			}
		}
	}
	return names
}
