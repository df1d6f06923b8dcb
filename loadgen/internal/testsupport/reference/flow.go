package reference

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// effect is what a flow does to the stored items.
type effect uint8

const (
	adds effect = iota
	removes
	alters
)

// flow is one way in which items of one type arrive, change or leave. An update may be of any type.
type flow struct {
	writerKey
	effect effect
	// rate is how often it happens in a second.
	rate float64
	// If the load repeats, it happens only from one part of each repeat to another. Both are 0 if it is always.
	from, to float64
	// due is the part of a time that has yet to happen.
	due float64
	// A new item takes its shared fields from the item of anchor or, without one, from its batch's first.
	shared scenario.FieldSet
	anchor *scenario.Operation
	// clears marks a flow that deletes all the results of its anchor each time, and results is their mean count.
	clears  bool
	results float64
}

// items is how many arrive, change or leave in a second.
func (f *flow) items() float64 {
	if batch := f.operation.Batch; f.operation.Kind == scenario.Batch {
		return f.rate * float64(batch.Least+batch.Most) / 2
	}
	if f.clears {
		return f.rate * f.results
	}
	return f.rate
}

func (w *world) anchorOf(f *flow) *item {
	switch {
	case f.anchor == nil:
		return nil
	case f.anchor.Kind == scenario.Query:
		return w.anyResult(f.anchor)
	case f.anchor.Kind == scenario.Create || f.anchor.Pick.Recent > 0:
		// A recent pick would come back here for its item.
		return w.newItem(writerKey{f.phase, f.anchor, w.drawKind(f.anchor)}, w.now, 0, nil)
	}
	return w.pick(f.phase, f.anchor, 0)
}

// rateOf is how often a phase calls an operation in a second, when the phase's own rate is as given.
func rateOf(operations []scenario.Operation, index int, phase *scenario.Phase, rate float64) float64 {
	rate *= operations[index].Share
	for _, extra := range phase.Plus {
		if extra.Operation == index {
			rate += extra.Rate
		}
	}
	return rate
}

func (w *world) listFlows(operations []scenario.Operation, phase *scenario.Phase) []flow {
	var flows []flow
	for i := range operations {
		base := flow{rate: rateOf(operations, i, phase, (phase.Rate+phase.To)/2)}
		base.phase = w.alike(phase)
		flows = append(flows, w.flowsOf(operations, i, base)...)
	}
	return slices.DeleteFunc(flows, func(f flow) bool { return f.rate == 0 })
}

// flowsOf lists the flows of an operation, its batch's members and its steps.
func (w *world) flowsOf(operations []scenario.Operation, index int, base flow) []flow {
	op := &operations[index]
	var flows []flow
	own := base
	own.operation = op
	switch {
	case op.Kind == scenario.Create:
		flows = w.byKind(own)
	case op.Kind == scenario.Delete:
		own.effect = removes
		flows = w.byKind(own)
	case op.Kind == scenario.Upsert || op.Kind == scenario.Replace || op.Kind == scenario.Patch:
		update := own
		update.effect, update.kind = alters, op.Type
		update.rate *= 1 - op.New
		own.rate *= op.New
		flows = append(w.byKind(own), update)
	case op.Kind == scenario.Batch && op.Batch.Steps == nil:
		own.shared = w.Items.Determined(op.Batch.Same)
		flows = w.byKind(own)
	case op.Kind == scenario.Batch:
		own.shared = w.Items.Determined(op.Batch.Same)
		own.anchor = firstOnExisting(operations, op)
		for _, member := range op.Batch.Steps {
			flows = append(flows, w.flowsOf(operations, member, own)...)
		}
	}
	for _, step := range op.Then {
		next := w.stepOf(&w.operations[index], step, base)
		flows = append(flows, w.flowsOf(operations, step.Operation, next)...)
	}
	return flows
}

// firstOnExisting returns the first member of a batch whose item exists already, or nil.
func firstOnExisting(operations []scenario.Operation, batch *scenario.Operation) *scenario.Operation {
	for _, member := range batch.Batch.Steps {
		if operations[member].Kind != scenario.Create {
			return &operations[member]
		}
	}
	return nil
}

func (w *world) byKind(f flow) []flow {
	if f.operation.Type != scenario.AnyType {
		f.kind = f.operation.Type
		return []flow{f}
	}
	flows := make([]flow, len(w.Items.Types))
	for kind, itemType := range w.Items.Types {
		flows[kind] = f
		flows[kind].kind = kind
		flows[kind].rate *= itemType.Share
	}
	return flows
}

// alike returns the first phase that draws fields as the given one does.
func (w *world) alike(phase *scenario.Phase) *scenario.Phase {
	first := slices.IndexFunc(w.Phases, func(other scenario.Phase) bool { return other.HasSkewsOf(phase) })
	return &w.Phases[first]
}

// measured lists the phases that are no warm-up.
func measured(s *scenario.Scenario) (phases []*scenario.Phase, seconds float64) {
	for i := range s.Phases {
		if phase := &s.Phases[i]; !phase.Warmup {
			phases = append(phases, phase)
			seconds += phase.Duration.Seconds()
		}
	}
	return phases, seconds
}
