package traffic

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// flow is one way in which the load inserts items, or deletes them.
type flow struct {
	way
	// counts holds its items in each phase.
	counts []float64
}

// way tells flows apart. Phases without overrides share their recipes, and so their flows.
type way struct {
	recipe *recipe
	// anchor is the recipe of the item from which new ones take the fields in same, or nil.
	anchor *recipe
	same   scenario.FieldSet
}

func (w *way) deletes() bool { return w.recipe.Kind == scenario.Delete }

// phaseFlow is a flow's part in one phase.
type phaseFlow struct {
	way
	count float64
}

// flowFinder follows a phase's operations, through their batches and steps, to the items that they add and remove.
type flowFinder struct {
	*generator
	// operations are the scenario's, as a design may have changed them.
	operations []scenario.Operation
	results    func(operation int) float64
	phase      int
	found      []phaseFlow
}

// flowsOf returns those of the measured phases.
func (g *generator) flowsOf(operations []scenario.Operation, results func(operation int) float64) []flow {
	var flows []flow
	places := map[way]int{}
	finder := &flowFinder{generator: g, operations: operations, results: results}
	for phase := range g.scenario.Phases {
		for _, found := range finder.inPhase(phase) {
			if _, seen := places[found.way]; !seen {
				places[found.way] = len(flows)
				flows = append(flows, flow{found.way, make([]float64, len(g.scenario.Phases))})
			}
			flows[places[found.way]].counts[phase] += found.count
		}
	}
	return flows
}

func (f *flowFinder) inPhase(index int) []phaseFlow {
	phase := &f.scenario.Phases[index]
	if phase.Warmup {
		return nil
	}
	f.phase, f.found = index, nil
	seconds := phase.Duration.Seconds()
	for i := range f.operations {
		f.follow(i, f.operations[i].Share*(phase.Rate+phase.To)/2*seconds, nil, 0)
	}
	for _, extra := range phase.Plus {
		f.follow(extra.Operation, extra.Rate*seconds, nil, 0)
	}
	return f.followRecent(f.found)
}

// follow adds so many of an operation. Where it is a step, its item can take the fields in inherited from that of root.
func (f *flowFinder) follow(operation int, times float64, root *recipe, inherited scenario.FieldSet) {
	if times == 0 {
		return
	}
	r := &f.recipes[f.phase][operation]
	own := way{recipe: r}
	if shared := inherited & r.inherits(&f.operations[operation]); root != nil && shared != 0 {
		own.anchor, own.same = root, shared
	}
	f.add(own, times)
	// As in join: the first step whose item may exist already, or else the first.
	first := max(0, slices.IndexFunc(r.steps, func(step recipe) bool { return step.Inserts() < 1 }))
	for i := range r.steps {
		member := way{recipe: &r.steps[i]}
		if i != first {
			member.anchor, member.same = &r.steps[first], r.same
		}
		f.add(member, times)
	}
	root, inherited = own.anchor, own.same
	if root == nil {
		root = r
		if len(r.steps) > 0 {
			root = &r.steps[0]
		}
		inherited = root.has
	}
	for _, step := range f.operations[operation].Then {
		repeats := float64(step.Times)
		if step.Times == 0 && f.changesData(step.Operation) {
			repeats = f.results(operation)
		}
		f.follow(step.Operation, times*repeats, root, inherited)
	}
}

// changesData reports whether an operation, or any that it leads to, inserts or deletes.
func (f *flowFinder) changesData(operation int) bool {
	op := &f.operations[operation]
	return op.Kind == scenario.Delete || op.Inserts() > 0 || slices.ContainsFunc(op.Batch.Steps, f.changesData) ||
		slices.ContainsFunc(op.Then, func(step scenario.Step) bool { return f.changesData(step.Operation) })
}

func (f *flowFinder) add(w way, times float64) {
	if !w.deletes() {
		times *= w.recipe.Inserts()
	}
	if times > 0 {
		f.found = append(f.found, phaseFlow{w, times})
	}
}

// followRecent replaces each anchor that is a recent item by the flows that write such items.
func (f *flowFinder) followRecent(flows []phaseFlow) []phaseFlow {
	followsRecent := func(in phaseFlow) bool {
		return in.anchor != nil && in.anchor.Pick.Recent > 0 && !in.anchor.overridden
	}
	var followed []phaseFlow
	for _, in := range flows {
		var writers []phaseFlow
		total := 0.0
		for _, writer := range flows {
			if !followsRecent(in) || followsRecent(writer) || writer.deletes() {
				continue
			}
			for _, t := range writer.recipe.types {
				if in.anchor.reaches(t.index) {
					writers = append(writers, phaseFlow{way{in.recipe, writer.recipe, in.same}, writer.count * t.share})
					total += writer.count * t.share
				}
			}
		}
		if total == 0 {
			followed = append(followed, in)
		}
		for _, writer := range writers {
			writer.count *= in.count / total
			followed = append(followed, writer)
		}
	}
	return followed
}
