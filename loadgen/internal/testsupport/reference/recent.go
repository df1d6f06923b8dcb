package reference

import (
	"math"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

const (
	// recentAges is how many ages, evenly spaced, a recent pick has. Queries that are alike can then share a scan.
	recentAges = 32
	// fewRecent is the most items in a window that are told apart. Even among 100, a value with a quarter of them
	// is off by a sixth of that in the usual draw.
	fewRecent = 200
)

// window is the items that an operation's recent picks choose among in a phase.
type window struct {
	phase     *scenario.Phase
	operation *scenario.Operation
}

// pickRecent makes an item as the phase writes them, since far more are written than a stated per_day keeps.
func (w *world) pickRecent(phase *scenario.Phase, op *scenario.Operation, suits func(int) bool) *item {
	age := op.Pick.Recent.Seconds() * (float64(w.random.IntN(recentAges)) + 0.5) / recentAges
	if op.Kind != scenario.Query {
		age -= w.drawInstant()
	}
	// All designs meet the same operations, so what one's own steps write is not picked.
	flows := w.flowsIn[phase]
	if flows == nil {
		flows = w.listFlows(w.Operations, phase)
		w.flowsIn[phase] = flows
	}
	rate := func(i int) float64 {
		return weightIf(flows[i].effect == adds && suits(flows[i].kind), flows[i].items())
	}
	held := 0.0
	for i := range flows {
		held += rate(i) * w.traffic() * op.Pick.Recent.Seconds()
	}
	if held == 0 {
		kind := w.choose(len(w.Items.Types), func(kind int) float64 {
			return weightIf(suits(kind), w.Items.Types[kind].Share)
		})
		return w.newItem(writerKey{phase, op, kind}, w.now-age, 0, nil)
	}
	oneOfWindow := func() *item {
		return w.inWindow(window{phase, op}, held, func() *item {
			f := &flows[w.choose(len(flows), rate)]
			anchor := w.anchorOf(f)
			it := w.newItem(f.writerKey, w.now-age, f.shared, anchor)
			w.updateSince(it, age, flows)
			it.family = func() []*item { return w.familyOf(it, f, anchor) }
			return it
		})
	}
	it := oneOfWindow()
	fields := w.writerOf(nil, op, it.kind).overridden
	wanted := w.redrawn(it, w.writerOf(phase, op, it.kind), fields)
	// It looks for an item that has the values which its overrides draw. A rare value is left on the first item.
	const tries = 20
	for try := 0; try < tries && fields != 0; try++ {
		if it.isLike(wanted, fields) {
			return it
		}
		it = oneOfWindow()
	}
	return wanted
}

// updateSince gives a new item the size of the last update with one that has picked it, in the seconds of its age.
func (w *world) updateSince(it *item, age float64, flows []flow) {
	latest := 0.0
	for _, update := range flows {
		op := update.operation
		reaches := func(kind int) bool { return op.Reaches(&w.Items, kind) }
		if update.effect != alters || op.Bytes == 0 || op.Pick.Recent == 0 || !reaches(it.kind) {
			continue
		}
		window, held := op.Pick.Recent.Seconds(), 0.0
		for _, f := range flows {
			held += weightIf(f.effect == adds && reaches(f.kind), f.items()*window)
		}
		if at := min(age, window) - w.random.ExpFloat64()*held/update.items(); at > latest {
			latest = at
			it.bytes, it.indexed = op.Shape(&w.Items.Types[it.kind])
		}
	}
}

// inWindow returns one of the so many items that a window holds. Over time each is another, but at one moment a
// few take all the picks.
func (w *world) inWindow(of window, held float64, write func() *item) *item {
	if held > fewRecent {
		return write()
	}
	w.fewFor = max(w.fewFor, of.operation.Pick.Recent)
	if w.windows == nil {
		return write()
	}
	if w.windows[of] == nil {
		w.windows[of] = make([]*item, max(1, int(math.Round(held))))
	}
	slot := &w.windows[of][w.random.IntN(len(w.windows[of]))]
	if *slot == nil {
		*slot = write()
	}
	return *slot
}

// drawInstant sets the times of items apart, since a key may be made of them.
func (w *world) drawInstant() float64 { return w.random.Float64() / 1000 }
