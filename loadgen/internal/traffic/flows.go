package traffic

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// flow is one way in which the load inserts, updates or deletes items.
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
	effect effect
	// sweeping is set for a step that takes each result away from a query that finds more among more items.
	sweeping sweeping
	// fanning is set for an insert for each result of such a query.
	fanning *Sweep
	// feeds is set for an insert for each result of a query that will find the new item too, by these fields.
	feeds scenario.FieldSet
}

// freshField is the field of a natural id of which each new item of a type has a value of its own, or NoField.
func (w *way) freshField(itemType int) scenario.FieldID {
	for _, t := range w.recipe.types {
		if t.index == itemType && !w.same.Has(t.fresh) {
			return t.fresh
		}
	}
	return scenario.NoField
}

type effect uint8

const (
	inserts effect = iota
	updates
	deletes
)

// effectsOf is how many items an operation inserts, updates and deletes, its steps aside.
func effectsOf(op *scenario.Operation) (items [deletes + 1]float64) {
	items[inserts] = op.Inserts()
	switch {
	case op.Kind == scenario.Delete:
		items[deletes] = 1
	case isUpdate(op.Kind):
		items[updates] = 1 - op.Inserts()
	}
	return items
}

// phaseFlow is a flow's part in one phase.
type phaseFlow struct {
	way
	count float64
}

// flowFinder follows a phase's operations, through their batches and steps, to the items that they add and remove.
type flowFinder struct {
	*builder
	// operations are the scenario's, as a design may have changed them.
	operations []scenario.Operation
	phase      int
	found      []phaseFlow
}

// flowsOf returns those of the measured phases.
func (b *builder) flowsOf(operations []scenario.Operation) []flow {
	var flows []flow
	places := map[way]int{}
	for phase := range b.scenario.Phases {
		finder := &flowFinder{builder: b, operations: operations, phase: phase}
		for _, found := range finder.find() {
			if _, seen := places[found.way]; !seen {
				places[found.way] = len(flows)
				flows = append(flows, flow{found.way, make([]float64, len(b.scenario.Phases))})
			}
			flows[places[found.way]].counts[phase] += found.count
		}
	}
	return flows
}

func (f *flowFinder) find() []phaseFlow {
	phase := &f.scenario.Phases[f.phase]
	if phase.Warmup {
		return nil
	}
	seconds := phase.Duration.Seconds()
	for i := range f.operations {
		f.follow(i, f.operations[i].Share*(phase.Rate+phase.To)/2*seconds, way{})
	}
	for _, extra := range phase.Plus {
		f.follow(extra.Operation, extra.Rate*seconds, way{})
	}
	return followRecent(f.found)
}

// follow adds so many of an operation. Where it is a step, its item can take fields from the anchor of after.
func (f *flowFinder) follow(operation int, times float64, after way) {
	if times == 0 {
		return
	}
	r := &f.recipes[f.phase][operation]
	own := way{recipe: r, sweeping: after.sweeping}
	if shared := after.same & r.inherits(&f.operations[operation]); shared != 0 {
		own.anchor, own.same = after.anchor, shared
		if after.fanning != nil && shared.Covers(after.fanning.Picks) {
			own.fanning = after.fanning
		}
		if shared.Covers(after.feeds) && after.anchor.reachesAny(r) {
			own.feeds = after.feeds
		}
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
	if own.anchor == nil {
		own.anchor = r
		if len(r.steps) > 0 {
			own.anchor = &r.steps[0]
		}
		own.same = own.anchor.has
	}
	for _, step := range f.operations[operation].Then {
		repeats := float64(step.Times)
		own.sweeping, own.fanning, own.feeds = sweeping{}, nil, 0
		if step.Times == 0 && f.changesData(step.Operation) {
			found := f.repeats(operation, &f.operations[step.Operation])
			repeats = found.Results
			if f.operations[step.Operation].Inserts() > 0 {
				own.fanning = found.Sweep
				if r.picksBySize(found.AllOf) {
					own.feeds = found.AllOf
				}
			}
			if found.Sweep.isDoneBy(&f.operations[step.Operation]) {
				// A sweep that finds nothing today may do so later.
				const hardlyAny = 1e-12
				repeats = max(repeats, hardlyAny)
				own.sweeping = sweeping{found.Sweep, r, repeats}
			}
		}
		f.follow(step.Operation, times*repeats, own)
	}
}

// changesData reports whether an operation, or any that it leads to, writes.
func (f *flowFinder) changesData(operation int) bool {
	op := &f.operations[operation]
	return op.Writes() ||
		slices.ContainsFunc(op.Then, func(step scenario.Step) bool { return f.changesData(step.Operation) })
}

func (f *flowFinder) add(w way, times float64) {
	each := effectsOf(w.recipe.Operation)
	for w.effect = inserts; w.effect <= deletes; w.effect++ {
		if count := times * each[w.effect]; count > 0 {
			f.found = append(f.found, phaseFlow{w, count})
		}
	}
}

// followRecent replaces each anchor that is a recent item by the flows that write such items.
func followRecent(flows []phaseFlow) []phaseFlow {
	followsRecent := func(in phaseFlow) bool {
		return in.anchor != nil && in.anchor.Pick.Recent > 0 && !in.anchor.overridden
	}
	var followed []phaseFlow
	for _, in := range flows {
		var writers []phaseFlow
		total := 0.0
		for _, writer := range flows {
			if !followsRecent(in) || followsRecent(writer) || writer.effect != inserts {
				continue
			}
			for _, t := range writer.recipe.types {
				if in.anchor.reaches(t.index) {
					own := in
					own.anchor, own.count = writer.recipe, writer.count*t.share
					writers = append(writers, own)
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
