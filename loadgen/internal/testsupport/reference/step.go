package reference

import "cosmos-loadgen/loadgen/internal/input/scenario"

// fromParent returns the fields that a step's item takes from the item of the operation that it follows.
func (w *world) fromParent(step *scenario.Operation) scenario.FieldSet {
	if step.Kind != scenario.Create {
		known := step.Knows
		if step.Type != scenario.AnyType {
			known |= w.Items.Types[step.Type].ID.Fields()
		}
		return w.Items.Determined(known & w.declared())
	}
	var own scenario.FieldSet
	for kind := range w.Items.Types {
		if step.Type == scenario.AnyType || step.Type == kind {
			own |= w.Items.Types[kind].ID.Fields()
		}
	}
	for _, override := range step.Overrides {
		own |= override.Field.Set()
	}
	for f := range w.declared().All() {
		if w.Items.Fields[f].Kind == scenario.FieldIsTime {
			own |= f.Set()
		}
	}
	return w.declared() &^ w.Items.Dependents(own)
}

// stepOf returns what the flows of a step have in common, given the flow of the operation that it follows.
func (w *world) stepOf(parent *scenario.Operation, step scenario.Step, base flow) flow {
	op, results := &w.operations[step.Operation], w.found[parent].mean
	next := flow{writerKey: writerKey{phase: base.phase}, rate: base.rate, anchor: parent, shared: w.fromParent(op)}
	switch {
	case step.Times > 0:
		next.rate *= float64(step.Times)
	case op.Kind == scenario.Delete:
		next.clears, next.results = true, results
	default:
		next.rate *= results
	}
	return next
}

// found is a sample of what a query finds. It stands in for running the query before each item that a step adds.
type found struct {
	answers []answer
	// mean is the mean count of results, and most the largest.
	mean, most float64
}

func (c *caller) sampleResults() {
	const trialCalls = 2000
	for i := range c.operations {
		op := &c.operations[i]
		if op.Kind != scenario.Query || len(op.Then) == 0 {
			continue
		}
		var sample found
		for range trialCalls {
			a := c.findOnce(&c.Phases[0], op)
			sample.answers = append(sample.answers, a)
			sample.mean += a.results(&op.Query) / trialCalls
			sample.most = max(sample.most, a.results(&op.Query))
		}
		c.found[op] = sample
		clear(c.flowsIn)
	}
}

func (c *caller) findOnce(phase *scenario.Phase, op *scenario.Operation) answer {
	return c.find(c.questionOf(op, func(fields scenario.FieldSet) *item { return c.pick(phase, op, fields) }))
}

// anyResult returns an item that a query's step follows, or nil.
func (w *world) anyResult(query *scenario.Operation) *item {
	sample := w.found[query]
	for sample.most > 0 {
		a := &sample.answers[w.random.IntN(len(sample.answers))]
		// A step for each result follows a query with many results more often.
		if query.Then[0].Times == 0 && w.random.Float64()*sample.most >= a.results(&query.Query) {
			continue
		}
		if len(a.matches) > 0 {
			return a.matches[w.random.IntN(len(a.matches))]
		}
		break
	}
	return nil
}

// clearResults runs a flow's query, and deletes what it returns.
func (w *world) clearResults(f *flow) {
	a := w.newCaller().findOnce(f.phase, f.anchor)
	if !a.stored {
		return
	}
	for _, it := range a.matches[:min(len(a.matches), w.round(a.results(&f.anchor.Query)))] {
		w.remove(it)
	}
}
