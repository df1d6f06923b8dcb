package design

import (
	"math"
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const countless = 1 << 40

// resultSet is what a query returns: so many results, among the items that queries for the same values return.
type resultSet struct{ results, among float64 }

// nth tells one of a call's results from the others. Calls begin at different ones, since only a few may be followed.
func (r resultSet) nth(query *traffic.Op, i uint64) uint64 {
	among := uint64(max(1, r.among))
	return (query.Actions[0].Item.Identity().For(query.Seq).For(1).Below(among) + i) % among
}

func (p *Planner) results(op *traffic.Op) resultSet {
	// Results that stay for less than this are not hot for long enough to be throttled.
	const shortStay = 5 * time.Second
	spec := &p.operations[op.Operation]
	matches, newest := 0.0, 0.0
	for index, item := range p.readers(op) {
		if p.counters[index] == nil {
			c := p.containers[index]
			p.counters[index] = newFinder(c.Scenario, c.stored.On(p.stored.Day), c)
		}
		p.counted.Now, p.counted.Operation, p.counted.Phase = op.Now, op.Operation, op.Phase
		p.counted.Actions = append(p.counted.Actions[:0], askingFor(op, item))
		matches += p.counters[index].Results(&p.counted)
		newest += p.counters[index].writtenWithin(&p.counted, shortStay)
	}
	// A fraction of a result is one that some queries find.
	chance := op.Actions[0].Item.Identity().For(op.Seq).Unit()
	found := resultSet{results: math.Floor(returned(&spec.Query, matches) + chance)}
	found.among = max(found.results, newest)
	if p.usesUpResults(spec) {
		found.among = countless
	}
	return found
}

func spellsValues(branch scenario.Branch) bool {
	return len(branch.Conditions) > 0 ||
		slices.ContainsFunc(branch.Bindings, func(b scenario.Binding) bool { return b.Literal != nil })
}

// usesUpResults reports whether a query's steps delete or change what it finds, so that the next finds others.
func (p *Planner) usesUpResults(query *scenario.Operation) bool {
	return slices.ContainsFunc(query.Then, func(step scenario.Step) bool {
		op := &p.operations[step.Operation]
		return op.Writes() && op.Inserts() < 1
	})
}

// writtenWithin is how many of the last query's matches are so new, where the newest displace its other results.
func (f *finder) writtenWithin(op *traffic.Op, span time.Duration) (items float64) {
	q := &f.queries[op.Operation]
	by := q.Query.OrderBy
	byTime := by != scenario.NoField && f.scenario.Items.Fields[by].Kind != scenario.FieldIsDrawn
	if a := &f.askings[0]; a.Window.Path != "" || byTime {
		filter := a.filter(op)
		filter.Oldest = min(filter.Oldest, filter.Newest+scenario.Days(span))
		items = f.passing(f.stored, q, a, filter)
	}
	return items
}
