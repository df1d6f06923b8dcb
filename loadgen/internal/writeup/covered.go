package writeup

import (
	"slices"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// covered sums up the part of an outcome that the scenario's own limits cover.
func covered(o *outcome.Outcome) *result.Covered {
	c := &result.Covered{Throttled: coveredThrottling(o)}
	limits := o.Scenario.Limits
	var ended outcome.Counts
	successes := outcome.NewHistogram()
	// An operation with a stricter limit of its own keeps to the scenario's too.
	for i := range o.Operations {
		op := &o.Scenario.Operations[i]
		if op.Exempt {
			continue
		}
		if op.Limits.Failed <= limits.Failed {
			ended.Add(o.CountsOf(i))
		}
		timed := limits.P99 == 0 || op.Limits.P99 > 0 && op.Limits.P99 <= limits.P99
		if own := o.Detail.ByOperation[i]; timed && own != nil {
			successes.Merge(own)
		}
	}
	c.Failed = shareOf(ended.Failed, ended.Operations)
	if successes.TotalCount() > 0 {
		c.P99Millis = new(outcome.Millis(successes.ValueAtPercentile(99)))
	}
	if lag := o.Detail.Lag; lag != nil {
		c.LagSeconds = new(outcome.Round(outcome.Millis(lag.ValueAtPercentile(99))/1000, 6))
	}
	c.Peak = peak(o.Layout, slices.DeleteFunc(slices.Clone(o.Windows), func(w outcome.Window) bool { return w.Spike }))
	return c
}

// coveredThrottling is the 429 rate of the requests that partitions are judged on.
func coveredThrottling(o *outcome.Outcome) *float64 {
	var requests, throttled int64
	for _, container := range o.Containers {
		for _, w := range container.Windows {
			for _, load := range w.Partitions {
				requests += load.Requests
				throttled += load.Throttled
			}
		}
	}
	return shareOf(throttled, requests)
}

// shareOf is nil without a whole.
func shareOf(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(outcome.Round(float64(part)/float64(whole), 6))
}
