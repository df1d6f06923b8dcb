package reference

import "cosmos-loadgen/loadgen/internal/input/scenario"

// pick returns the item that an operation is about. It has the given fields.
func (w *world) pick(phase *scenario.Phase, op *scenario.Operation, fields scenario.FieldSet) *item {
	suits := func(kind int) bool {
		return op.Type == kind || op.Type == scenario.AnyType && w.Items.Types[kind].Has.Covers(fields)
	}
	if op.Pick.Recent > 0 {
		return w.pickRecent(phase, op, suits)
	}
	drawn, wanted := w.pickDrawn(phase, op, suits)
	if drawn != nil {
		return w.redrawn(drawn, w.writerOf(phase, op, drawn.kind), w.multiplied())
	}
	kind := w.choose(len(w.Items.Types), func(kind int) float64 { return weightIf(suits(kind), w.store.count[kind]) })
	if kind < 0 {
		return w.newItem(writerKey{phase, op, w.drawKind(op)}, w.now-w.drawInstant(), 0, nil)
	}
	items := w.store.byKind[kind]
	it := w.anyOf(items, anything)
	if op.Pick.Zipf > 0 {
		if favourite := items[w.values.rankAt(w.random.Float64(), len(items), op.Pick.Zipf)]; !favourite.gone {
			it = favourite
		}
	}
	by := w.writerOf(phase, op, kind)
	if wanted == nil {
		return w.redrawn(it, by, by.overridden|w.multiplied())
	}
	// To draw again would favour the values that do have items.
	it = it.clone()
	taken := w.copyFields(it, wanted, by.overridden&^w.multiplied())
	w.drawFields(it, by, w.Items.Dependents(by.overridden|w.multiplied())&^taken)
	return it
}

// pickDrawn draws an operation's overridden fields for wanted, and finds a stored item that has those values, if any.
func (w *world) pickDrawn(phase *scenario.Phase, op *scenario.Operation, suits func(int) bool) (found, wanted *item) {
	const tries = 50
	fields := w.writerOf(phase, op, 0).overridden &^ w.multiplied()
	if fields == 0 || op.Pick.Zipf > 0 {
		return nil, nil
	}
	wanted = w.wantedBy(writerKey{phase, op, w.drawKind(op)})
	first := firstOf(fields)
	having, weights := make([][]*item, len(w.Items.Types)), make([]float64, len(w.Items.Types))
	for kind := range having {
		having[kind] = w.store.having(kind, first, wanted.values[first])
		weights[kind] = weightIf(suits(kind), len(having[kind]))
	}
	for range tries {
		kind := w.choose(len(w.Items.Types), func(kind int) float64 { return weights[kind] })
		if kind < 0 {
			break
		}
		if it := having[kind][w.random.IntN(len(having[kind]))]; !it.gone && it.isLike(wanted, fields&^first.Set()) {
			return it, wanted
		}
	}
	return nil, wanted
}

// multiplied returns the fields that have more values than today, which a pick draws from those of its day.
func (w *world) multiplied() (fields scenario.FieldSet) {
	for f := range w.declared().All() {
		if w.Items.Fields[f].Grows > 1 && w.shareOfHorizon() > 0 {
			fields |= f.Set()
		}
	}
	return fields
}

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
