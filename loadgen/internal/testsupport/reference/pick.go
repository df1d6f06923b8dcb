package reference

import (
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// recentAges is how many ages, evenly spaced, a recent pick has. Queries that are alike can then share a scan.
const recentAges = 32

// pick returns the item that an operation is about. It has the given fields.
func (w *world) pick(phase *scenario.Phase, op *scenario.Operation, fields scenario.FieldSet) *item {
	suits := func(kind int) bool {
		return op.Type == kind || op.Type == scenario.AnyType && w.Items.Types[kind].Has.Covers(fields)
	}
	if op.Pick.Recent > 0 {
		return w.pickRecent(phase, op, suits)
	}
	kind := w.choose(len(w.Items.Types), func(kind int) float64 { return weightIf(suits(kind), w.store.count[kind]) })
	if kind < 0 {
		return w.newItem(writerKey{phase, op, w.drawKind(op)}, w.now, 0, nil)
	}
	items := w.store.byKind[kind]
	it := w.anyOf(items, anything)
	if op.Pick.Zipf > 0 {
		if favourite := items[w.values.rankAt(w.random.Float64(), len(items), op.Pick.Zipf)]; !favourite.gone {
			it = favourite
		}
	}
	by := w.writerOf(phase, op, kind)
	return w.redrawn(it, by, by.overridden)
}

// pickRecent makes an item as the phase writes them, since far more are written than a stated per_day keeps.
func (w *world) pickRecent(phase *scenario.Phase, op *scenario.Operation, suits func(int) bool) *item {
	age := op.Pick.Recent.Seconds() * (float64(w.random.IntN(recentAges)) + 0.5) / recentAges
	if op.Kind != scenario.Query {
		age -= w.instant()
	}
	flows := w.flowsIn(phase)
	chosen := w.choose(len(flows), func(i int) float64 {
		return weightIf(suits(flows[i].kind) && flows[i].effect == adds, flows[i].items())
	})
	if chosen < 0 {
		kind := w.choose(len(w.Items.Types), func(kind int) float64 {
			return weightIf(suits(kind), w.Items.Types[kind].Share)
		})
		return w.newItem(writerKey{phase, op, kind}, w.now-age, 0, nil)
	}
	f := &flows[chosen]
	it := w.newItem(f.writerKey, w.now-age, f.shared, w.anchorOf(f))
	return w.redrawn(it, w.writerOf(phase, op, it.kind), w.writerOf(nil, op, it.kind).overridden)
}

// instant sets the times of items apart, since a key may be made of them.
func (w *world) instant() float64 { return w.random.Float64() / 1000 }

func (w *world) redrawn(it *item, by *writer, fields scenario.FieldSet) *item {
	if fields == 0 {
		return it
	}
	it = it.clone()
	w.drawFields(it, by, w.Items.Dependents(fields))
	return it
}

// pickBeside picks an item that shares some fields with another.
func (w *world) pickBeside(phase *scenario.Phase, op *scenario.Operation, shared scenario.FieldSet, other *item) *item {
	it := w.pick(phase, op, 0)
	if other == nil || shared == 0 {
		return it
	}
	it = it.clone()
	taken := w.copyFields(it, other, shared)
	w.drawFields(it, w.writerOf(phase, op, it.kind), w.Items.Dependents(taken)&^taken)
	return it
}

func weightIf[T int | float64](counts bool, weight T) float64 {
	if counts {
		return float64(weight)
	}
	return 0
}
