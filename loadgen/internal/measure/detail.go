package measure

import (
	"math"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/reports"
)

// Histograms hold microseconds, up to an hour, to three digits.
const (
	longestMicros     = int64(time.Hour / time.Microsecond)
	significantDigits = 3
)

// NewHistogram returns an empty latency histogram.
func NewHistogram() *hdrhistogram.Histogram {
	return hdrhistogram.New(1, longestMicros, significantDigits)
}

// Record adds a duration to a histogram of microseconds.
func Record(h interface{ RecordValue(int64) error }, latency time.Duration) {
	_ = h.RecordValue(min(max(latency.Microseconds(), 1), longestMicros)) // fails only outside those bounds
}

// detail is what reports show and verdicts do not need.
type detail struct {
	// The histograms of operations and phases hold successes. Each is nil until it has one.
	byOperation, byPhase []*hdrhistogram.Histogram
	failures, service    *hdrhistogram.Histogram
	// servedRU was served within the measured seconds.
	servedRU float64
	timeline timeline
	hot      hotValues
}

func newDetail(operations int, schedule traffic.Schedule, partitions int) *detail {
	return &detail{
		byOperation: make([]*hdrhistogram.Histogram, operations),
		byPhase:     make([]*hdrhistogram.Histogram, len(schedule)),
		failures:    NewHistogram(),
		service:     NewHistogram(),
		timeline:    newTimeline(schedule.Duration(), partitions),
	}
}

func (d *detail) demand(ticket Ticket, access *keys.Access) {
	column := d.timeline.column(ticket.scheduled)
	for _, visit := range access.Visits {
		d.timeline.demand[visit.Partition][column] += float64(visit.Pages) * visit.RU
	}
	if !ticket.Measured() {
		return
	}
	for i := range access.Steps {
		d.hot.addStep(&access.Steps[i])
	}
}

func (d *detail) end(ticket Ticket, latency time.Duration, outcome Outcome) {
	if outcome == Failed {
		Record(d.failures, latency)
		return
	}
	for _, h := range [...]**hdrhistogram.Histogram{&d.byOperation[ticket.operation], &d.byPhase[ticket.window.Phase]} {
		if *h == nil {
			*h = NewHistogram()
		}
		Record(*h, latency)
	}
}

// timeline counts by the second, or more coarsely on a long run.
type timeline struct {
	step, end           time.Duration
	demand              [][]float64
	requests, throttled []int64
}

func newTimeline(end time.Duration, partitions int) timeline {
	most := 240.0
	if partitions > 64 {
		most = 120
	}
	step := time.Duration(max(1, math.Ceil(end.Seconds()/most))) * time.Second
	columns := int(max(1, (end+step-1)/step))
	t := timeline{step: step, end: end, requests: make([]int64, columns), throttled: make([]int64, columns)}
	for range partitions {
		t.demand = append(t.demand, make([]float64, columns))
	}
	return t
}

func (t *timeline) column(at time.Duration) int {
	return min(int(max(0, at)/t.step), len(t.requests)-1)
}

// request counts a request, unless it is a retry that outlasts the schedule.
func (t *timeline) request(now time.Duration, throttled int64) {
	if now < t.end {
		column := t.column(now)
		t.requests[column]++
		t.throttled[column] += throttled
	}
}

func (t *timeline) report(budget float64) reports.Timeline {
	report := reports.Timeline{StepSeconds: int(t.step.Seconds()), Requests: t.requests, ThrottledRequests: t.throttled}
	for _, row := range t.demand {
		shares := make([]float64, len(row))
		for column, ru := range row {
			// A last column cut short of a second still has a whole second's budget.
			seconds := math.Ceil(min(t.step, t.end-time.Duration(column)*t.step).Seconds())
			shares[column] = Round(ru/(budget*max(1, seconds)), 3)
		}
		report.Demand = append(report.Demand, shares)
	}
	return report
}

// Round keeps so many decimals, which spares the result file digits that mean nothing.
func Round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(x*scale) / scale
}
