package reference

import (
	"math"
	"slices"
	"sort"
	"sync"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// mostRenewals is how many updates an item gets within its TTL, on average. More would save one item in 3,000.
const mostRenewals = 8

// updatesOf is how many times a second a flow updates an item of a type.
func (w *world) updatesOf(f *flow, kind int) float64 {
	if f.effect != alters || f.kind != kind && f.kind != scenario.AnyType {
		return 0
	}
	if f.kind == kind {
		return f.rate
	}
	stored := 0
	for _, count := range w.store.count {
		stored += count
	}
	return f.rate * float64(w.store.count[kind]) / float64(max(1, stored))
}

// renew starts the TTL anew for each item that a flow updates in so many seconds.
func (w *world) renew(f *flow, seconds float64) {
	for kind, itemType := range w.Items.Types {
		// An update that takes an item out of the values that it picks meets it once, soon after it is written.
		once := f.operation.Changes&w.writerOf(f.phase, f.operation, kind).overridden != 0
		if itemType.TTL == 0 || once && f.operation.Pick.Recent == 0 {
			continue
		}
		items := w.store.byKind[kind]
		if window := f.operation.Pick.Recent.Seconds(); window > 0 {
			items = items[sort.Search(len(items), func(i int) bool { return items[i].written >= w.now-window }):]
		}
		rate := min(w.updatesOf(f, kind)*w.traffic(), mostRenewals*float64(len(items))/itemType.TTL.Seconds())
		for range w.round(rate * seconds) {
			if it := w.targetOf(writerKey{f.phase, f.operation, kind}, items); it != nil {
				w.startTTL(it, w.now)
			}
		}
	}
}

// sizedBy returns the fields by which an update with a size picks its item. Any item can come to have those it changes.
func (w *world) sizedBy(f *flow, kind int) claim {
	if f.operation.Bytes == 0 {
		return claim{kind: kind}
	}
	drawn := w.writerOf(f.phase, f.operation, kind).overridden & w.Items.Types[kind].Has
	return claim{kind, drawn &^ w.Items.Dependents(f.operation.Changes)}
}

// drawWanted returns the values that one of a flow's updates asks for.
func (w *world) drawWanted(f *flow, by claim) arguments {
	if by.fields == 0 {
		return arguments{}
	}
	return by.valuesOf(w.wantedBy(writerKey{f.phase, f.operation, by.kind}))
}

// resizeExisting gives a flow's size to the existing items that it picks in so many seconds. New ones have their mark.
func (w *world) resizeExisting(f *flow, seconds float64) {
	const draws = 2000
	if f.effect != alters || f.operation.Bytes == 0 || f.operation.Pick != (scenario.Pick{}) {
		return
	}
	for kind, items := range w.store.byKind {
		all := w.updatesOf(f, kind) * w.traffic() * seconds
		if all == 0 || len(items) == 0 || items[0].written >= 0 {
			continue
		}
		by, updates := w.sizedBy(f, kind), map[arguments]float64{}
		for range draws {
			updates[w.drawWanted(f, by)] += all / draws
		}
		w.resizeAmong(by, updates, f.operation.Bytes)
	}
}

// resizeAmong lets so many updates pick among the items that have each list of values.
func (w *world) resizeAmong(by claim, updates map[arguments]float64, bytes float64) {
	items := w.store.byKind[by.kind]
	stored := sync.OnceValue(func() map[arguments]float64 {
		counts := map[arguments]float64{}
		for _, it := range items {
			counts[by.valuesOf(it)] += weightIf(!it.gone, 1)
		}
		return counts
	})
	for i := 0; i < len(items) && items[i].written < 0; i++ {
		it := items[i]
		if it.gone || it.bytes == bytes {
			continue
		}
		if values := by.valuesOf(it); w.random.Float64() < -math.Expm1(-updates[values]/stored()[values]) {
			w.weigh(it, -1)
			it.bytes = bytes
			w.weigh(it, +1)
		}
	}
}

// debt stands for an operation's updates that wait for a new item with some values.
type debt struct {
	operation *scenario.Operation
	by        claim
	values    arguments
}

// mark leaves a new item as its updates will. Each update reaches one new item, which has the values it asks for.
func (w *world) mark(it *item, insert *flow, flows []flow) {
	const mostEach = 20
	arriving := 0.0
	for i := range flows {
		if f := &flows[i]; f.effect == adds && f.kind == it.kind && f.operation != nil {
			arriving += f.items()
		}
	}
	// The flows of one operation, one for each phase, reach different items.
	var met []*scenario.Operation
	for i := range flows {
		f := &flows[i]
		if f.effect != alters || f.operation.Changes == 0 && f.operation.Bytes == 0 {
			continue
		}
		by := w.sizedBy(f, it.kind)
		for range w.round(min(w.updatesOf(f, it.kind)/arriving, mostEach)) {
			w.owed[debt{f.operation, by, w.drawWanted(f, by)}]++
		}
		if own := (debt{f.operation, by, by.valuesOf(it)}); w.owed[own] > 0 && !slices.Contains(met, f.operation) {
			w.owed[own]--
			met = append(met, f.operation)
			w.alter(it, insert, f.operation)
		}
	}
}

// alter gives an item an update's size, and the fields that it changes as items declares them.
func (w *world) alter(it *item, insert *flow, update *scenario.Operation) {
	if update.Bytes > 0 {
		it.bytes = update.Bytes
	}
	w.change(it, update, update.Changes&w.writerOf(insert.phase, insert.operation, it.kind).overridden)
}

// change draws some fields anew. An update that picks one value leaves the item with another.
func (w *world) change(it *item, update *scenario.Operation, fields scenario.FieldSet) {
	declared := w.writerOf(nil, nil, it.kind)
	w.drawFields(it, declared, w.Items.Dependents(fields))
	for _, override := range update.Overrides {
		if !update.Changes.Has(override.Field) || override.Values == nil || len(*override.Values) != 1 {
			continue
		}
		// A field with no other value keeps it.
		const tries = 100
		left := (*override.Values)[0].Value
		for try := 0; try < tries && it.values[override.Field] == left; try++ {
			w.drawFields(it, declared, w.Items.Dependents(override.Field.Set()))
		}
	}
}

// targetOf returns the one of some items that a write picks, or nil. It has the values that the overrides draw.
func (w *world) targetOf(by writerKey, items []*item) *item {
	fields := w.writerOf(by.phase, by.operation, by.kind).overridden & w.Items.Types[by.kind].Has
	if fields == 0 {
		return w.anyOf(items, anything)
	}
	wanted := w.wantedBy(by)
	if first := firstOf(fields); by.operation.Pick.Recent == 0 {
		items = w.store.having(by.kind, first, wanted.values[first])
	}
	return w.anyOf(items, func(it *item) bool { return it.isLike(wanted, fields) })
}
