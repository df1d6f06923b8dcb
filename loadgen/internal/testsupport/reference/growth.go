package reference

import (
	"math"
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// shareOfHorizon is how much of the way to the horizon has gone by.
func (w *world) shareOfHorizon() float64 {
	if w.Growth == nil {
		return 0
	}
	return min(1, w.now/secondsADay/w.Growth.HorizonDays)
}

// traffic is the multiple of today's that there is now.
func (w *world) traffic() float64 {
	switch {
	case w.Growth == nil:
		return 1
	case w.frozen:
		return w.Growth.Traffic
	}
	return math.Pow(w.Growth.Traffic, w.shareOfHorizon())
}

// growToHorizon writes, deletes and expires items hour by hour.
func (w *world) growToHorizon() error {
	if w.Growth.Basis == scenario.Unknown {
		// The data stays as it is, and so must its age.
		w.frozen = true
		return nil
	}
	flows := w.lastingFlows()
	due := make([]float64, len(flows))
	for i := range due {
		due[i] = w.random.Float64()
	}
	mostWritten := w.written + mostItems
	for hour := range int(math.Round(w.Growth.HorizonDays * 24)) {
		w.now += secondsAnHour / 2
		for i := range flows {
			for due[i] += flows[i].rate * secondsAnHour * w.traffic(); due[i] >= 1; due[i]-- {
				w.happen(&flows[i])
				if w.written > mostWritten {
					return ErrTooLarge
				}
			}
		}
		w.now += secondsAnHour / 2
		w.expire()
		if hour%24 == 23 {
			w.endDay()
		}
	}
	w.store.sweep()
	return nil
}

func (w *world) endDay() {
	for _, c := range w.containers {
		c.endDay()
	}
}

func (w *world) happen(f *flow) {
	written := w.now + (w.random.Float64()-0.5)*secondsAnHour
	switch {
	case f.operation == nil:
		w.insert(w.likeExisting(f.kind, written))
	case f.deletes():
		w.deleteOne(f)
	default:
		other := w.anchorOf(f)
		for range w.batchSize(f.operation) {
			it := w.newItem(f.writerKey, written, f.shared, other)
			w.insert(it)
			other = it
		}
	}
}

func (w *world) batchSize(op *scenario.Operation) int {
	if op.Kind != scenario.Batch {
		return 1
	}
	return op.Batch.Least + w.random.IntN(op.Batch.Most-op.Batch.Least+1)
}

func (w *world) deleteOne(f *flow) {
	items := w.store.byKind[f.kind]
	fits := anything
	if fields := w.writerOf(f.phase, f.operation, f.kind).overridden & w.Items.Types[f.kind].Has; fields != 0 {
		wanted := w.newItem(f.writerKey, w.now, 0, nil)
		all := slices.Collect(fields.All())
		items = w.store.having(f.kind, all[0], wanted.values[all[0]])
		fits = func(it *item) bool {
			return !slices.ContainsFunc(all, func(f scenario.FieldID) bool { return it.values[f] != wanted.values[f] })
		}
	}
	if it := w.anyOf(items, fits); it != nil {
		w.remove(it)
	}
}

// lastingFlows lists the flows at the rates that they keep from day to day.
func (w *world) lastingFlows() []flow {
	if w.Growth.Basis == scenario.FromLoad {
		return w.meanFlows(w.operations, true)
	}
	withSpikes := w.totalOf(w.meanFlows(w.Operations, false)).inserts == 0
	// The scenario's own operations set the scale, so that a design's steps come on top.
	total := w.totalOf(w.meanFlows(w.Operations, withSpikes))
	stated := w.Growth.PerDay / secondsADay
	if total.inserts == 0 {
		var flows []flow
		for kind, itemType := range w.Items.Types {
			flows = append(flows, flow{writerKey: writerKey{kind: kind}, rate: stated * itemType.Share})
		}
		return flows
	}
	flows := w.meanFlows(w.operations, withSpikes)
	for i := range flows {
		f := &flows[i]
		switch {
		case total.gain == 0 && f.deletes():
			f.rate = 0
		case total.gain == 0:
			f.rate *= stated / total.inserts
		case f.deletes():
			f.rate *= stated / total.gain * min(1, total.insertsOf[f.kind]/total.deletesOf[f.kind])
		default:
			f.rate *= stated / total.gain
		}
	}
	return flows
}

// meanFlows lists the flows of the measured phases, each at its mean rate over all of them.
func (w *world) meanFlows(operations []scenario.Operation, withSpikes bool) []flow {
	var flows []flow
	phases, seconds := measured(w.Scenario)
	for _, phase := range phases {
		if phase.Spike && !withSpikes {
			continue
		}
		for _, f := range w.listFlows(operations, phase) {
			f.rate *= phase.Duration.Seconds() / seconds
			flows = append(flows, f)
		}
	}
	return flows
}

// total is items a second. gain is what is left of the inserts after deletes, where no type counts as less than 0.
type total struct {
	insertsOf, deletesOf []float64
	inserts, gain        float64
}

func (w *world) totalOf(flows []flow) total {
	t := total{insertsOf: make([]float64, len(w.Items.Types)), deletesOf: make([]float64, len(w.Items.Types))}
	for _, f := range flows {
		if f.deletes() {
			t.deletesOf[f.kind] += f.items()
		} else {
			t.insertsOf[f.kind] += f.items()
		}
	}
	for kind, inserts := range t.insertsOf {
		t.inserts += inserts
		t.gain += max(0, inserts-t.deletesOf[kind])
	}
	return t
}
