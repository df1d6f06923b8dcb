package traffic

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// The most rows that stand for a trace's items, and about the most bytes that they take.
const (
	sampledRows  = 50_000
	sampledBytes = 32 * cosmos.MB
)

// rowSample keeps a fair sample of the rows that it is offered. The seed takes no part: it is a fact of the data.
type rowSample struct {
	rows    []*row
	offered uint64
}

func newRowSample(size int64) *rowSample { return &rowSample{rows: make([]*row, 0, size)} }

func (s *rowSample) offer(read *row) {
	s.offered++
	if len(s.rows) < cap(s.rows) {
		s.rows = append(s.rows, read)
	} else if place := draw.Key(0).For(s.offered).Below(s.offered); place < uint64(len(s.rows)) {
		s.rows[place] = read
	}
}

// describe learns from a sample of the rows what the items look like: like those that insert, or else like all.
func (r *replay) describe(sample *rowSample) {
	var inserting []*row
	var inserted, all float64
	for i, read := range sample.rows {
		action := r.action(read, r.key.For(forArrivingItems).For(uint64(i)))
		all += action.Bytes
		if action.Inserts {
			inserting = append(inserting, read)
			inserted += action.Bytes
		}
	}
	sampled := float64(len(sample.rows)) / float64(sample.offered)
	inOrder := slices.SortedFunc(slices.Values(sample.rows), byTime)
	r.view.traced = newCounted(r.view, r.key.For(forStoredItems), valuesOf(inOrder), sampled)
	r.view.turnover = newTurnover(r.view.traced.rows)
	r.items = r.view.traced
	if len(inserting) > 0 {
		slices.SortFunc(inserting, byTime)
		r.items = newCounted(r.view, r.key.For(forArrivingItems), valuesOf(inserting), sampled)
		r.insertBytes = inserted / float64(len(inserting))
	}
	if itemType := &r.scenario.Items.Types[0]; itemType.SizedByRows {
		itemType.Bytes = cmp.Or(r.insertBytes, all/float64(len(sample.rows)))
		for _, read := range inserting {
			r.sizes = append(r.sizes, cmp.Or(read.bytes, itemType.Bytes))
		}
	}
}

func valuesOf(rows []*row) [][]cosmos.Value {
	values := make([][]cosmos.Value, len(rows))
	for i, read := range rows {
		values[i] = read.values
	}
	return values
}

// Data has a cohort of the items that exist, and one of those that arrive. Only a stated growth brings any.
func (r *replay) Data(s *scenario.Scenario, _ Results) *Data {
	d := newData(s, nil)
	inserts, deletes := r.changes()
	d.netPerDay = max(0, inserts-deletes) / s.MeasuredDays()
	existing := d.existing(0, new(d.lifeOf(0)), r.items)
	d.Cohorts = []*Cohort{existing}
	if !s.Growth.ProjectsData() {
		return d
	}
	arriving := *existing
	arriving.From, arriving.To = 0, stock.Never
	arriving.PerDay, arriving.Bytes = s.Growth.PerDay, cmp.Or(r.insertBytes, existing.Bytes)
	if inserts > deletes {
		arriving.PerDay *= inserts / (inserts - deletes)
		flows := stock.Flows{DeletesPerDay: arriving.PerDay * deletes / inserts}
		existing.addTo(&flows)
		arriving.addTo(&flows)
		existing.Life = existing.Under(flows)
		arriving.Life = existing.Life
	}
	d.Cohorts = append(d.Cohorts, &arriving)
	return d
}

// changes counts the items that the whole trace inserts, and those that it deletes.
func (r *replay) changes() (inserts, deletes float64) {
	t := r.scenario.Trace
	for i := range r.scenario.Operations {
		op := &r.scenario.Operations[i]
		rows := op.Share * float64(t.Rows)
		if t.Requests != nil {
			rows = t.Requests[i]
		}
		switch op.Kind {
		case scenario.Delete:
			deletes += rows
		case scenario.Batch:
			inserts += rows
		default:
			inserts += rows * op.Inserts()
		}
	}
	return inserts, deletes
}
