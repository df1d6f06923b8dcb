package outcome

import (
	"slices"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// NewOpen returns the tally of a run whose length and operations show only as it goes. It adds them to s.
func NewOpen(s *scenario.Scenario, phase string, layout cosmos.Layout) *Tally {
	t := New(s, traffic.Schedule{{Name: phase, End: time.Second}}, layout)
	t.Windows[0].Minute = 1
	return t
}

// AddOperation gives an open tally one more operation, and returns its index.
func (t *Tally) AddOperation(op scenario.Operation) int {
	t.Scenario.Operations = append(t.Scenario.Operations, op)
	t.Operations = append(t.Operations, OperationTotals{})
	t.Detail.ByOperation = append(t.Detail.ByOperation, nil)
	for i := range t.Windows {
		if w := &t.Windows[i]; w.Partitions != nil {
			w.Operations = append(w.Operations, OperationCounts{})
		}
	}
	return len(t.Operations) - 1
}

// Extend makes an open tally last beyond now. Tickets from before are then void, and Resume makes them anew.
func (t *Tally) Extend(now time.Duration) {
	end := now.Truncate(time.Second) + time.Second
	if end <= t.Schedule[0].End {
		return
	}
	t.Schedule[0].End = end
	if last := &t.Windows[len(t.Windows)-1]; now >= last.Start+time.Minute {
		last.End = last.Start + time.Minute
		next := Window{Minute: int(now/time.Minute) + 1, Span: t.Schedule[0]}
		next.Start = now.Truncate(time.Minute)
		t.Windows = append(t.Windows, next)
	}
	t.Windows[len(t.Windows)-1].End = end
	t.Detail.Timeline.extend(end)
}

// Resume returns the ticket of an operation that was scheduled at a time which the tally has been extended to.
func (t *Tally) Resume(operation int, scheduled time.Duration) Ticket {
	w := t.windowAt(scheduled)
	t.open(w)
	return Ticket{window: w, operation: operation, scheduled: scheduled}
}

// extend adds columns up to end, and joins them in pairs whenever there would be too many.
func (t *Timeline) extend(end time.Duration) {
	t.End = end
	for end > wideColumns*t.Step {
		t.Step *= 2
		t.Requests, t.Throttled = inPairs(t.Requests), inPairs(t.Throttled)
		for i := range t.Demand {
			t.Demand[i] = inPairs(t.Demand[i])
		}
	}
	for time.Duration(len(t.Requests))*t.Step < end {
		t.Requests, t.Throttled = append(t.Requests, 0), append(t.Throttled, 0)
		for i := range t.Demand {
			t.Demand[i] = append(t.Demand[i], 0)
		}
	}
}

func inPairs[N int64 | float64](columns []N) []N {
	return list.Map(slices.Collect(slices.Chunk(columns, 2)), list.Total)
}
