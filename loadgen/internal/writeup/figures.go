package writeup

import (
	"maps"

	"github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// Figures sums up an outcome, which must not be a brief one.
func Figures(o *outcome.Outcome) result.Figures {
	detail, total := o.Detail, o.Total()
	f := result.Figures{
		Operations:        total.Operations,
		FailedOperations:  total.Failed,
		MissedOperations:  total.Missed,
		Requests:          total.Requests,
		ThrottledRequests: total.Throttled,
		DemandRU:          outcome.Round(o.DemandRU(), 2),
		Errors:            maps.Clone(o.Errors),
		FailedLatency:     latency(detail.Failures),
		ServiceTime:       latency(detail.Service),
		Timeline:          timeline(o),
		ByPhase:           phaseFigures(o),
		Utilization:       utilization(o),
		Covered:           covered(o),
	}
	addOperations(&f, o)
	if detail.Lag != nil {
		f.Lag = new(latency(detail.Lag))
	}
	if len(o.Containers) > 1 {
		f.Partitions = []result.Partition{}
		f.HotValues = []result.HotValue{}
		return f
	}
	f.Budget = outcome.Round(o.Layout.MeanBudget(), 3)
	f.HotValues = hotValues(o)
	f.Peak = peak(o.Layout, o.Windows)
	addPartitions(&f, o)
	return f
}

func utilization(o *outcome.Outcome) float64 {
	seconds := o.Measured().Seconds()
	provisioned := list.Sum(o.Layouts(), func(layout cosmos.Layout) float64 { return layout.Provisioned() * seconds })
	return outcome.Round(result.Ratio(o.Detail.ServedRU, provisioned), 6)
}

// addOperations adds each operation that ran, and the figures that are sums over them.
func addOperations(f *result.Figures, o *outcome.Outcome) {
	var fanOut int64
	successes := outcome.NewHistogram()
	for i, totals := range o.Operations {
		counts := o.CountsOf(i)
		op := &o.Scenario.Operations[i]
		histogram := o.Detail.ByOperation[i]
		if counts.Operations == 0 {
			continue
		}
		f.RU += totals.RU
		fanOut += totals.FanOut
		if histogram != nil {
			successes.Merge(histogram)
		}
		f.ByOperation = append(f.ByOperation, result.OperationFigures{
			Name: op.Name, Kind: string(op.WrittenKind()), Route: totals.Route,
			Operations: counts.Operations, FailedOperations: counts.Failed,
			Requests: counts.Requests, ThrottledRequests: counts.Throttled,
			RU: outcome.Round(totals.RU, 2), DemandRU: outcome.Round(totals.DemandRU, 2),
			Visits:  outcome.Round(float64(totals.Visits)/float64(counts.Operations), 2),
			Latency: latency(histogram),
		})
	}
	f.RU = outcome.Round(f.RU, 2)
	f.Latency = latency(successes)
	f.FanOutShare = outcome.Round(min(1, float64(fanOut)/float64(max(1, f.Operations))), 6)
}

func phaseFigures(o *outcome.Outcome) []result.PhaseFigures {
	counts := make([]outcome.Counts, len(o.Schedule))
	for _, w := range o.Windows {
		for _, op := range w.Operations {
			counts[w.Phase].Add(op.Counts)
		}
	}
	var phases []result.PhaseFigures
	for i, span := range o.Schedule {
		if span.Warmup {
			continue
		}
		phases = append(phases, result.PhaseFigures{
			Name: span.Name, StartSeconds: span.Start.Seconds(), EndSeconds: span.End.Seconds(),
			Operations: counts[i].Operations, FailedOperations: counts[i].Failed,
			Requests: counts[i].Requests, ThrottledRequests: counts[i].Throttled,
			Latency: latency(o.Detail.ByPhase[i]),
		})
	}
	return phases
}

func hotValues(o *outcome.Outcome) []result.HotValue {
	hottest := []result.HotValue{}
	for _, hot := range o.Detail.HotValues() {
		hottest = append(hottest, result.HotValue{
			Value: result.ValuesOf(hot.Value...), EPK: cosmos.EffectiveKey(hot.Value...),
			Partition: o.Layout.Ranges.Find(hot.Position), Share: outcome.Round(hot.Share, 6),
		})
	}
	return hottest
}

// latency sums up a histogram, which may be nil.
func latency(h *hdrhistogram.Histogram) result.Latency {
	if h == nil || h.TotalCount() == 0 {
		return result.Latency{}
	}
	at := func(percentile float64) float64 { return outcome.Millis(h.ValueAtPercentile(percentile)) }
	return result.Latency{P50: at(50), P99: at(99), P999: at(99.9), Max: at(100), Histogram: string(outcome.Encode(h))}
}
