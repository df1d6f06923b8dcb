package outcome

import (
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Detail is what reports show and verdicts do not need.
type Detail struct {
	// The histograms of operations and phases hold successes. Each is nil until it has one.
	ByOperation, ByPhase []*hdrhistogram.Histogram
	Failures, Service    *hdrhistogram.Histogram
	// Lag is how long changes took to reach a copy. It is nil in any other container.
	Lag *hdrhistogram.Histogram
	// ServedRU was served within the measured seconds.
	ServedRU float64
	Timeline Timeline
	hot      hotValues
}

func newDetail(operations int, schedule traffic.Schedule, partitions int) *Detail {
	return &Detail{
		ByOperation: make([]*hdrhistogram.Histogram, operations),
		ByPhase:     make([]*hdrhistogram.Histogram, len(schedule)),
		Failures:    NewHistogram(),
		Service:     NewHistogram(),
		Timeline:    newTimeline(schedule.Duration(), partitions),
	}
}

func (d *Detail) demand(ticket Ticket, access *design.Access) {
	column := d.Timeline.column(ticket.scheduled)
	for _, visit := range access.Visits {
		d.Timeline.Demand[visit.Partition][column] += visit.Charge()
	}
	if ticket.Measured() {
		d.AddHotValues(access, 1)
	}
}

// AddHotValues counts a placed access toward the hottest values, so many times.
func (d *Detail) AddHotValues(access *design.Access, times float64) {
	for i := range access.Calls {
		d.hot.addCall(&access.Calls[i], times)
	}
}

// AddSuccesses records so many successes of an operation in a phase.
func (d *Detail) AddSuccesses(operation, phase int, latency time.Duration, count int64) {
	RecordMany(made(&d.ByOperation[operation]), latency, count)
	RecordMany(made(&d.ByPhase[phase]), latency, count)
}
