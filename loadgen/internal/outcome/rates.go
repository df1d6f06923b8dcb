package outcome

import (
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Rates is a stretch of load as the judge takes it: what came to each partition and of each operation, in so many
// seconds.
type Rates struct {
	// Phase is an index into the schedule. Minute counts from 1, and is 0 for a whole phase.
	Phase, Minute int
	traffic.Span
	Seconds float64
	// Counted marks the counts of one run, which chance has a hand in. The others are long-run means.
	Counted    bool
	Layout     cosmos.Layout
	Partitions []PartitionRates
	Operations []OperationRates
	// Lag is the furthest that a copy falls behind.
	Lag time.Duration
}

// PartitionRates leaves out the operations that a partition is not judged on.
type PartitionRates struct {
	Requests, Throttled, DemandRU float64
	// SquaredRU is the variance of a DemandRU that was counted.
	SquaredRU float64
}

// Add adds an operation's part, as far as it counts.
func (p *PartitionRates) Add(op *scenario.Operation, requests, throttled, demandRU float64) {
	if op.CountsForPartition() {
		p.Requests += requests
		p.Throttled += throttled
	}
	if !op.Exempt {
		p.DemandRU += demandRU
	}
}

// OperationRates is one operation's part.
type OperationRates struct {
	Operations, Failed  float64
	Requests, Throttled float64
	// Slow are the successes over the operation's p99 limit. P99 may be called if they are over 1% of them.
	Slow float64
	P99  func() time.Duration
}

// Rates yields each window in which an operation fell.
func (t *Tally) Rates(yield func(*Rates) bool) {
	for i := range t.Windows {
		if w := &t.Windows[i]; w.Partitions != nil && !yield(w.rates(t.Layout)) {
			return
		}
	}
}

// MinutesAndPhases is Rates, and after the minutes of each phase that has several, their sum.
func (t *Tally) MinutesAndPhases(yield func(*Rates) bool) {
	var all []*Rates
	for r := range t.Rates {
		if r.Minute == 0 {
			all = append(all, r)
			continue
		}
		if len(all) == 0 || all[len(all)-1].Phase != r.Phase {
			all = append(all, t.noRates(r.Phase))
		}
		sum := len(all) - 1
		all[sum].add(r)
		all = slices.Insert(all, sum, r)
	}
	slices.Values(all)(yield)
}

func (t *Tally) noRates(phase int) *Rates {
	return &Rates{
		Phase: phase, Span: t.Schedule[phase], Counted: true, Layout: t.Layout,
		Partitions: make([]PartitionRates, len(t.Partitions)), Operations: make([]OperationRates, len(t.Operations)),
	}
}

// add leaves out the lag, which is no sum. An operation keeps the p99 of its slowest minute.
func (r *Rates) add(minute *Rates) {
	r.Seconds += minute.Seconds
	for i, p := range minute.Partitions {
		sum := &r.Partitions[i]
		sum.Requests += p.Requests
		sum.Throttled += p.Throttled
		sum.DemandRU += p.DemandRU
		sum.SquaredRU += p.SquaredRU
	}
	for i, op := range minute.Operations {
		sum := &r.Operations[i]
		sum.Operations += op.Operations
		sum.Failed += op.Failed
		sum.Requests += op.Requests
		sum.Throttled += op.Throttled
		sum.Slow += op.Slow
		if op.Slow > 0.01*(op.Operations-op.Failed) && (sum.P99 == nil || op.P99() > sum.P99()) {
			sum.P99 = op.P99
		}
	}
}

func (w *Window) rates(layout cosmos.Layout) *Rates {
	r := &Rates{Phase: w.Phase, Minute: w.Minute, Span: w.Span, Seconds: w.Seconds(), Counted: true, Layout: layout}
	r.Lag = w.Lag
	for _, p := range w.Partitions {
		r.Partitions = append(r.Partitions, PartitionRates{
			Requests: float64(p.Requests), Throttled: float64(p.Throttled),
			DemandRU: p.DemandRU, SquaredRU: p.SquaredRU,
		})
	}
	for _, op := range w.Operations {
		rates := OperationRates{
			Operations: float64(op.Operations), Failed: float64(op.Failed),
			Requests: float64(op.Requests), Throttled: float64(op.Throttled),
		}
		if op.Slow != nil {
			rates.Slow = float64(op.Slow.TotalCount())
			rates.P99 = func() time.Duration {
				micros := op.Slow.ValueAtPercentile(100 - (rates.Operations-rates.Failed)/rates.Slow)
				return time.Duration(micros) * time.Microsecond
			}
		}
		r.Operations = append(r.Operations, rates)
	}
	return r
}
