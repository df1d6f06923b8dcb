package reference

import (
	"math"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// store holds the items. One that is gone stays in the lists until they are swept.
type store struct {
	// byKind lists each type's items from the oldest on, and count says how many of them are not gone.
	byKind [][]*item
	count  []int
	// byValue lists the items that have a value, for the fields that have been asked for.
	byValue map[indexKey][]*item
	indexed scenario.FieldSet
	// expiries lists, for each type, when TTLs end, from the first on. An update leaves a stale entry behind.
	expiries [][]expiry

	countEver int
	bytesEver float64
}

type expiry struct {
	item *item
	at   float64
}

type indexKey struct {
	kind int
	fieldValue
}

func newStore(kinds int) store {
	return store{
		byKind: make([][]*item, kinds), count: make([]int, kinds), byValue: map[indexKey][]*item{},
		expiries: make([][]expiry, kinds),
	}
}

func (s *store) index(it *item, fields scenario.FieldSet) {
	for f := range fields.All() {
		key := indexKey{it.kind, fieldValue{f, it.values[f]}}
		s.byValue[key] = append(s.byValue[key], it)
	}
}

// having lists the items of a type that have a value.
func (s *store) having(kind int, f scenario.FieldID, value cosmos.Value) []*item {
	if !s.indexed.Has(f) {
		s.indexed |= f.Set()
		for _, it := range slices.Concat(s.byKind...) {
			s.index(it, f.Set())
		}
	}
	return s.byValue[indexKey{kind, fieldValue{f, value}}]
}

func isGone(it *item) bool { return it.gone }

func (s *store) sweep() {
	for kind, items := range s.byKind {
		s.byKind[kind] = slices.DeleteFunc(items, isGone)
	}
	for key, items := range s.byValue {
		s.byValue[key] = slices.DeleteFunc(items, isGone)
	}
}

func (w *world) insert(it *item) {
	w.store.byKind[it.kind] = append(w.store.byKind[it.kind], it)
	w.store.count[it.kind]++
	w.store.countEver++
	w.store.bytesEver += it.bytes
	w.store.index(it, w.store.indexed)
	w.weigh(it, +1)
	w.startTTL(it, it.written)
}

func (w *world) startTTL(it *item, at float64) {
	if ttl := w.Items.Types[it.kind].TTL; ttl > 0 {
		it.expires = at + ttl.Seconds()
		w.store.expiries[it.kind] = append(w.store.expiries[it.kind], expiry{it, it.expires})
	}
}

func (w *world) remove(it *item) {
	it.gone = true
	w.store.count[it.kind]--
	w.weigh(it, -1)
}

// weigh adds an item's bytes to each container that holds it, or takes them away.
func (w *world) weigh(it *item, sign float64) {
	for _, c := range w.containers {
		if w.holds(c, it) {
			c.add(w.positionOf(it, c, realClock), sign*c.bytesOf(it))
		}
	}
}

func (w *world) storeExisting() {
	for kind, itemType := range w.Items.Types {
		age := w.Items.Age
		if itemType.TTL > 0 {
			age = min(age, itemType.TTL)
		}
		count := math.Round(w.Items.Existing * itemType.Share)
		for i := range int(count) {
			written := -age.Seconds() * (1 - (float64(i)+0.5)/count)
			w.insert(w.likeExisting(kind, written))
		}
	}
}

func (w *world) likeExisting(kind int, written float64) *item {
	if w.rows != nil {
		return w.likeNextRow(written)
	}
	return w.withFreeID(func() *item { return w.newItem(writerKey{kind: kind}, written, 0, nil) })
}

func (w *world) expire() {
	for kind, due := range w.store.expiries {
		for ; len(due) > 0 && due[0].at <= w.now; due = due[1:] {
			if it := due[0].item; !it.gone && it.expires == due[0].at {
				w.remove(it)
			}
		}
		w.store.expiries[kind] = due
		// anyOf is slow where most of a list is gone.
		if len(w.store.byKind[kind]) > 2*w.store.count[kind] {
			w.store.sweep()
		}
	}
}

// anyOf returns one of the stored items that fit, each as likely as another, or nil.
func (w *world) anyOf(items []*item, fits func(*item) bool) *item {
	const blindTries = 50
	for try := 0; try < blindTries && len(items) > 0; try++ {
		if it := items[w.random.IntN(len(items))]; !it.gone && fits(it) {
			return it
		}
	}
	var fitting []*item
	for _, it := range items {
		if !it.gone && fits(it) {
			fitting = append(fitting, it)
		}
	}
	if len(fitting) == 0 {
		return nil
	}
	return fitting[w.random.IntN(len(fitting))]
}

func anything(*item) bool { return true }
