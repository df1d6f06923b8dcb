// Package judge turns figures into reasons and a verdict. Its functions are pure.
//
// Averages hide outages: quiet minutes dilute a spike, and cool partitions dilute a hot one. So each limit is held to
// in every window of time, at every partition or operation.
package judge

import (
	"math"
	"time"

	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/reports"
)

// Load returns the limits that a run broke: of each kind, the worst breach in each phase.
func Load(t *measure.Tally) []reports.Reason {
	var found findings
	for i := range t.Windows {
		w := &t.Windows[i]
		judgePartitions(&found, t, w)
		for op := range w.Operations {
			judgeOperation(&found, t, w, op)
		}
	}
	return found.reasons
}

// Batches returns the batches that a run could not keep in one logical partition.
func Batches(t *measure.Tally) []reports.Reason {
	var reasons []reports.Reason
	for i, totals := range t.Operations {
		if op := &t.Scenario.Operations[i]; totals.Split > 0 {
			reasons = append(reasons, reports.Reason{
				Code: reports.ReasonSplitBatch, Operation: op.Name, Fields: t.Scenario.Items.Names(op.Batch.Same),
				Value: measure.Round(float64(totals.Split)/float64(max(totals.Split, t.CountsOf(i).Operations)), 6),
			})
		}
	}
	return reasons
}

func judgePartitions(found *findings, t *measure.Tally, w *measure.Window) {
	// Budgets come by the whole second, so a shorter window still has one second's.
	limit, budget, seconds := t.Scenario.Limits.Throttled, t.Layout.PartitionBudget(), max(1, (w.End-w.Start).Seconds())
	for i, load := range w.Partitions {
		if exceeds(load.Throttled, load.Requests, limit) {
			found.add(w, reports.Reason{
				Code: reports.ReasonThrottled, Partition: new(i), Value: share(load.Throttled, load.Requests), Limit: limit,
			})
		}
	}
	for i, load := range w.Partitions {
		if demand := load.DemandRU / seconds; demand > budget && !w.Spike {
			found.add(w, reports.Reason{
				Code: reports.ReasonOverBudget, Partition: new(i), Value: measure.Round(demand, 1), Limit: measure.Round(budget, 1),
			})
		}
	}
}

func judgeOperation(found *findings, t *measure.Tally, w *measure.Window, index int) {
	op, counts := &t.Scenario.Operations[index], &w.Operations[index]
	if op.Exempt {
		return
	}
	breach := func(code reports.ReasonCode, value, limit float64) {
		found.add(w, reports.Reason{Code: code, Operation: op.Name, Value: value, Limit: limit})
	}
	if op.OwnThrottleLimit && exceeds(counts.Throttled, counts.Requests, op.Limits.Throttled) {
		breach(reports.ReasonThrottled, share(counts.Throttled, counts.Requests), op.Limits.Throttled)
	}
	if exceeds(counts.Failed, counts.Operations, op.Limits.Failed) {
		breach(reports.ReasonFailed, share(counts.Failed, counts.Operations), op.Limits.Failed)
	}
	// The p99 is over its limit just when over 1% of the successes are, and then it lies among those.
	if successes := counts.Operations - counts.Failed; counts.Slow != nil && exceeds(counts.Slow.TotalCount(), successes, 0.01) {
		p99 := counts.Slow.ValueAtPercentile(100 - float64(successes)/float64(counts.Slow.TotalCount()))
		breach(reports.ReasonLatency, measure.Millis(p99), float64(op.Limits.P99)/float64(time.Millisecond))
	}
}

func share(part, whole int64) float64 { return measure.Round(float64(part)/float64(whole), 6) }

// exceeds reports whether there are samples enough to say that a share is over its limit: at least three bad ones,
// and the lower end of the one-sided 95% Wilson interval above the limit. A limit of zero allows none.
func exceeds(bad, all int64, limit float64) bool {
	const z = 1.645
	if limit == 0 || bad < 3 {
		return limit == 0 && bad > 0
	}
	n, p := float64(all), float64(bad)/float64(all)
	return (p+z*z/(2*n)-z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)))/(1+z*z/n) > limit
}

// findings keeps the worst breach of each kind in each phase.
type findings struct {
	reasons []reports.Reason
	groups  map[group]*groupState
}

type group struct {
	phase     int
	code      reports.ReasonCode
	operation string
}

type groupState struct {
	index      int
	partitions map[int]bool
}

func (f *findings) add(w *measure.Window, reason reports.Reason) {
	reason.Phase, reason.Minute = w.Name, w.Minute
	if f.groups == nil {
		f.groups = map[group]*groupState{}
	}
	key := group{w.Phase, reason.Code, reason.Operation}
	state := f.groups[key]
	if state == nil {
		state = &groupState{index: len(f.reasons), partitions: map[int]bool{}}
		f.groups[key], f.reasons = state, append(f.reasons, reason)
	}
	worst := &f.reasons[state.index]
	if reason.Value > worst.Value {
		*worst = reason
	}
	if reason.Partition != nil {
		state.partitions[*reason.Partition] = true
		worst.OtherPartitions = len(state.partitions) - 1
	}
}
