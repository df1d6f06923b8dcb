package reference

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// rewritten holds, for some stored items, a twin with the time at which the load has just written it.
type rewritten map[*item]*item

// hourAsAsked is the last hour of a phase, as a filter on some fields sees it.
type hourAsAsked struct {
	phase  *scenario.Phase
	fields scenario.FieldSet
}

// lastHour plays the writes of the last hour, from the newest on, as a phase's filter on some fields finds them.
func (c *caller) lastHour(phase *scenario.Phase, asked scenario.FieldSet) rewritten {
	flows := c.busiestFlows(phase)
	hour := hourAsAsked{phase, asked & c.overriddenByInserts(flows)}
	if known, found := c.rewritten[hour]; found || c.rows != nil {
		return known
	}
	twins := rewritten{}
	c.rewritten[hour] = twins
	c.rewriteNewest(twins, flows, hour.fields)
	for i := range flows {
		if f := &flows[i]; f.effect == alters && f.operation.Changes&c.timeFields() != 0 {
			c.rewriteUpdated(twins, f)
		}
	}
	return twins
}

// busiestFlows are those of the steady phase that writes most, among those with a phase's skews if any of them does.
func (w *world) busiestFlows(phase *scenario.Phase) []flow {
	var busiest [2][]flow
	var most [2]float64
	phases, _ := measured(w.Scenario)
	for _, other := range phases {
		flows, writes := w.listFlows(w.operations, other), 0.0
		for i := range flows {
			writes += weightIf(flows[i].effect != removes && !other.Spike, flows[i].items())
		}
		if own := int(weightIf(w.alike(other) == phase, 1)); writes > most[own] {
			busiest[own], most[own] = flows, writes
		}
	}
	if busiest[1] == nil {
		return busiest[0]
	}
	return busiest[1]
}

func (w *world) timeFields() (fields scenario.FieldSet) {
	for f := range w.declared().All() {
		if field := &w.Items.Fields[f]; field.Kind == scenario.FieldIsTime || field.Lifetime > 0 {
			fields |= f.Set()
		}
	}
	return fields
}

func (w *world) overriddenByInserts(flows []flow) (fields scenario.FieldSet) {
	for _, f := range flows {
		if f.effect == adds {
			fields |= w.writerOf(f.phase, f.operation, f.kind).overridden
		}
	}
	return fields
}

// rewriteNewest takes for each insert the next newest stored item that has its values of the asked fields, since those
// that exist include them. So a filter finds no more of a value than are stored.
func (w *world) rewriteNewest(twins rewritten, flows []flow, asked scenario.FieldSet) {
	// After so many inserts in a row for which no item is left, the rest would find hardly any.
	const mostInVain = 2000
	rate := func(i int) float64 { return weightIf(flows[i].effect == adds, flows[i].items()) }
	inserts := 0.0
	for i := range flows {
		inserts += rate(i) * secondsAnHour
	}
	if w.Growth != nil && w.Growth.Basis == scenario.Stated {
		inserts = min(inserts, w.Growth.PerDay)
	}
	inserts *= w.traffic()
	stored := slices.DeleteFunc(slices.Concat(w.store.byKind...), isGone)
	slices.SortStableFunc(stored, func(a, b *item) int { return cmp.Compare(b.written, a.written) })
	unclaimed, unasked := map[claim]map[arguments][]*item{}, w.overriddenByInserts(flows)&^asked
	for n, inVain := 0.5, 0; n < inserts && inVain < mostInVain; n++ {
		f, at := &flows[w.choose(len(flows), rate)], w.now-secondsAnHour*n/inserts
		wanted, by := w.newItem(f.writerKey, at, 0, nil), claim{f.kind, asked}
		if unclaimed[by] == nil {
			unclaimed[by] = by.group(stored)
		}
		alike := unclaimed[by][by.valuesOf(wanted)]
		if len(alike) == 0 {
			inVain++
			continue
		}
		unclaimed[by][by.valuesOf(wanted)], inVain = alike[1:], 0
		twins[alike[0]] = w.twinAt(alike[0], at)
		w.copyFields(twins[alike[0]], wanted, unasked)
	}
}

// claim is the items that an insert can be: those of its type, with its values of some fields.
type claim struct {
	kind   int
	fields scenario.FieldSet
}

func (c claim) valuesOf(it *item) (values arguments) {
	i := 0
	for f := range c.fields.All() {
		values[i] = it.values[f]
		i++
	}
	return values
}

func (c claim) group(items []*item) map[arguments][]*item {
	groups := map[arguments][]*item{}
	for _, it := range items {
		if it.kind == c.kind {
			groups[c.valuesOf(it)] = append(groups[c.valuesOf(it)], it)
		}
	}
	return groups
}

func (w *world) rewriteUpdated(twins rewritten, f *flow) {
	for kind, items := range w.store.byKind {
		updates := w.updatesOf(f, kind) * w.traffic() * secondsAnHour
		for n := 0.5; n < updates; n++ {
			at := w.now - secondsAnHour*n/updates
			it := w.targetOf(writerKey{f.phase, f.operation, kind}, items)
			if it != nil && (twins[it] == nil || twins[it].written < at) {
				twins[it] = w.twinAt(it, at)
			}
		}
	}
}

func (w *world) twinAt(it *item, at float64) *item {
	twin := it.clone()
	twin.written = at
	w.drawFields(twin, w.writerOf(nil, nil, it.kind), w.timeFields())
	return twin
}
