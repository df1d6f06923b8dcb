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
	sampled := float64(len(sample.rows)) / float64(sample.offered)
	rows := slices.SortedFunc(slices.Values(sample.rows), byTime)
	itemType := &r.scenario.Items.Types[0]
	if itemType.SizedByRows {
		inserting := whereInserting(rows, r.actionsOf(rows))
		r.sizes = cmp.Or(newStatedSizes(inserting), newStatedSizes(rows))
	}
	actions := r.actionsOf(rows)
	sized := make([]sizedRow, len(rows))
	for i, read := range rows {
		sized[i] = sizedRow{read.values, actions[i].Bytes}
	}
	r.view.traced = newCounted(r.view, r.key.For(forStoredItems), sized, sampled)
	r.view.turnover = newTurnover(sized)
	r.items = r.view.traced
	if inserted := whereInserting(sized, actions); len(inserted) > 0 {
		r.items = newCounted(r.view, r.key.For(forArrivingItems), inserted, sampled)
		r.insertBytes = r.items.sum.mean()
	}
	if itemType.SizedByRows {
		itemType.Bytes = r.items.sum.mean()
	}
	r.renewals = r.findRenewals(rows, actions, sampled)
}

func (r *replay) actionsOf(rows []*row) []Action {
	actions := make([]Action, len(rows))
	for i, read := range rows {
		actions[i] = r.action(read, r.key.For(forArrivingItems).For(uint64(i)))
	}
	return actions
}

// whereInserting keeps the rows whose actions insert.
func whereInserting[Row any](rows []Row, actions []Action) (inserting []Row) {
	for i := range actions {
		if actions[i].Inserts {
			inserting = append(inserting, rows[i])
		}
	}
	return inserting
}

// Data has a cohort of the items that exist, and one of those that arrive. Only a stated growth brings any.
func (r *replay) Data(s *scenario.Scenario, _ Results) *Data {
	d := newData(s, nil)
	inserts, updates, deletes := r.changes()
	d.netPerDay = max(0, inserts-deletes) / s.MeasuredDays()
	existing := d.existing(0, new(d.lifeOf(0)), r.items)
	d.Cohorts = []*Cohort{existing}
	if !s.Growth.ProjectsData() {
		return d
	}
	arriving := *existing
	arriving.From, arriving.To = 0, stock.Never
	arriving.PerDay, arriving.Bytes = s.Growth.PerDay, cmp.Or(r.insertBytes, existing.Bytes)
	var flows stock.Flows
	if inserts > deletes {
		arriving.PerDay *= inserts / (inserts - deletes)
		flows.DeletesPerDay = arriving.PerDay * deletes / inserts
	}
	existing.addTo(&flows)
	arriving.addTo(&flows)
	// Updates keep in step with the inserts, if there are any.
	updatesPerDay := updates / s.MeasuredDays()
	if inserts > 0 {
		updatesPerDay = arriving.PerDay * updates / inserts
	}
	existing.Life = r.renewals.renew(existing.Life, flows, updatesPerDay).Under(flows)
	arriving.Life = existing.Life
	d.Cohorts = append(d.Cohorts, &arriving)
	return d
}

// changes counts the items that the whole trace inserts, updates and deletes.
func (r *replay) changes() (inserts, updates, deletes float64) {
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
		if isUpdate(op.Kind) {
			updates += rows * (1 - op.Inserts())
		}
	}
	return inserts, updates, deletes
}
