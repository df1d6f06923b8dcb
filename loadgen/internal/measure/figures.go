package measure

import (
	"maps"
	"slices"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/reports"
)

// Figures sums up a tally that New made, for a run that lasted so long.
func (t *Tally) Figures(elapsed time.Duration) reports.Figures {
	d := t.detail
	f := reports.Figures{
		Budget:        Round(t.Layout.PartitionBudget(), 3),
		Errors:        maps.Clone(t.Errors),
		FailedLatency: SumUp(d.failures),
		ServiceTime:   SumUp(d.service),
		HotValues:     d.hot.report(t.Layout.Ranges),
		Timeline:      d.timeline.report(t.Layout.PartitionBudget()),
		ByPhase:       t.phaseFigures(),
	}
	var all Counts
	var fanOut int64
	successes := NewHistogram()
	for i, totals := range t.Operations {
		counts, op := t.CountsOf(i), &t.Scenario.Operations[i]
		if counts.Operations == 0 {
			continue
		}
		all.Add(counts)
		f.RU, f.DemandRU, fanOut = f.RU+totals.RU, f.DemandRU+totals.DemandRU, fanOut+totals.FanOut
		if d.byOperation[i] != nil {
			successes.Merge(d.byOperation[i])
		}
		f.ByOperation = append(f.ByOperation, reports.OperationFigures{
			Name: op.Name, Kind: string(op.Kind), Route: totals.Route,
			Operations: counts.Operations, FailedOperations: counts.Failed, Requests: counts.Requests, ThrottledRequests: counts.Throttled,
			RU: Round(totals.RU, 2), DemandRU: Round(totals.DemandRU, 2),
			Visits: Round(float64(totals.Visits)/float64(counts.Operations), 2), Latency: SumUp(d.byOperation[i]),
		})
	}
	f.Operations, f.FailedOperations, f.MissedOperations = all.Operations, all.Failed, all.Missed
	f.Requests, f.ThrottledRequests = all.Requests, all.Throttled
	f.RU, f.DemandRU, f.Latency = Round(f.RU, 2), Round(f.DemandRU, 2), SumUp(successes)
	f.FanOutShare = Round(min(1, float64(fanOut)/float64(max(1, all.Operations))), 6)
	if seconds := t.MeasuredBy(elapsed).Seconds(); seconds > 0 {
		f.Utilization = Round(d.servedRU/(t.Layout.Provisioned()*seconds), 6)
	}
	for i, partition := range t.Partitions {
		partition.RU, partition.Width = Round(partition.RU, 2), Round(t.Layout.Ranges.Width(i), 6)
		f.Partitions = append(f.Partitions, partition)
	}
	return f
}

// MeasuredBy is how much of a run that lasted so long lay in measured phases.
func (t *Tally) MeasuredBy(elapsed time.Duration) time.Duration {
	var sum time.Duration
	for i := range t.Windows {
		sum += max(0, min(elapsed, t.Windows[i].End)-t.Windows[i].Start)
	}
	return sum
}

func (t *Tally) phaseFigures() []reports.PhaseFigures {
	counts := make([]Counts, len(t.schedule))
	for i := range t.Windows {
		for _, op := range t.Windows[i].Operations {
			counts[t.Windows[i].Phase].Add(op.Counts)
		}
	}
	var phases []reports.PhaseFigures
	for i, span := range t.schedule {
		if c := counts[i]; !span.Warmup {
			phases = append(phases, reports.PhaseFigures{
				Name: span.Name, StartSeconds: span.Start.Seconds(), EndSeconds: span.End.Seconds(),
				Operations: c.Operations, FailedOperations: c.Failed, Requests: c.Requests, ThrottledRequests: c.Throttled,
				Latency: SumUp(t.detail.byPhase[i]),
			})
		}
	}
	return phases
}

// SumUp puts a latency histogram, which may be nil, in the result file's form.
func SumUp(h *hdrhistogram.Histogram) reports.Latency {
	if h == nil || h.TotalCount() == 0 {
		return reports.Latency{}
	}
	return reports.Latency{
		P50: Millis(h.ValueAtPercentile(50)), P99: Millis(h.ValueAtPercentile(99)), P999: Millis(h.ValueAtPercentile(99.9)),
		Max: Millis(h.Max()), Histogram: string(Encode(h)),
	}
}

// Millis converts a histogram's value.
func Millis(micros int64) float64 { return float64(micros) / 1000 }

var routesByWidth = []reports.Route{
	reports.RoutePoint, reports.RouteBatch, reports.RouteSingle, reports.RoutePrefix, reports.RouteValues,
	reports.RouteAll, reports.RouteLookup, reports.RouteSplit,
}

func wider(a, b reports.Route) reports.Route {
	if slices.Index(routesByWidth, a) > slices.Index(routesByWidth, b) {
		return a
	}
	return b
}
