// Package migration works out what it takes to copy a container to another key, through the change feed, while its
// traffic goes on.
package migration

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/study/pace"
)

// Options says how to plan a copy.
type Options struct {
	Load float64
	// Throughput is the new container's. At 0 it is the least that ends Within, or else twice the old one's, as
	// Microsoft advises.
	Throughput float64
	Within     time.Duration
	// Traffic, if set, is the demand on the old container's pool, and saves working it out again.
	Traffic demand.Profile
	// Samples, if set, replaces usualSamples.
	Samples int
}

// work is what a copy must do, whatever the new container's size.
type work struct {
	pool     design.Pool
	from, to *design.Container
	// filled is the new container with all the data.
	filled design.Pool
	mode   cosmos.Mode
	// reads and writes are RU for the stored items. liveReads and liveWrites are RU/s for what the traffic writes.
	reads, writes, liveReads, liveWrites pace.Work
	writesPerSecond                      float64
	splitBatches                         []bool
}

// progress is how one container gets through its part, in seconds.
type progress struct {
	result.RekeySide
	backfill, total, paused float64
	// overload is the largest inflow over spare RU/s among its partitions.
	overload float64
}

// New plans a copy from a pool's container to another, at full size.
func New(ctx context.Context, pool design.Pool, to *design.Container, options Options) (*Plan, error) {
	from := pool.Containers[0]
	mode := from.Scenario.Container.Offer.Mode.Bought()
	m := &work{pool: pool, from: from, to: to, filled: design.NewPool(to), mode: mode}
	samples := cmp.Or(options.Samples, usualSamples)
	m.sampleStored(samples)
	if err := m.sampleTraffic(ctx, options.Load, samples); err != nil {
		return nil, err
	}
	layout, profile := pool.Layout(), options.Traffic
	if profile == nil {
		var err error
		if profile, err = demand.NewProfile(ctx, pool, options.Load, samples); err != nil {
			return nil, err
		}
	}
	old := sideOf(from.Key, layout, pace.Spare(pool.Scenario, profile, layout), &m.reads, &m.liveReads)

	// A copy that the busiest phase would stop for good goes on in the others.
	if math.IsInf(old.total, 1) {
		old = sideOf(from.Key, layout, pace.OverPhases(pool.Scenario, profile, layout), &m.reads, &m.liveReads)
	}
	var within *float64
	if options.Within > 0 && old.total <= options.Within.Seconds() {
		within = m.throughputWithin(options.Within.Seconds())
	}
	throughput := options.Throughput
	if throughput == 0 && within != nil {
		throughput = *within
	} else if throughput == 0 {
		throughput = min(m.mode.RoundUp(2*layout.Provisioned()), scenario.MaxPartitions*m.mode.RUPerNewPartition())
	}
	plan := &Plan{m.plan(old, m.newSide(throughput)), m.newLayout(throughput, 1)}
	plan.WithinHours = options.Within.Hours()
	plan.ThroughputWithin = within
	plan.OldTooSlow = old.total > options.Within.Seconds()
	return plan, nil
}

// CheckThroughput refuses a throughput that the new container could not have.
func CheckThroughput(s *scenario.Scenario, throughput float64) error {
	mode := s.Container.Offer.Mode.Bought()
	least := mode.Minimum(s.Items.StoredBytes())
	most := scenario.MaxPartitions * mode.RUPerNewPartition()
	if throughput < least || throughput > most || throughput != mode.RoundUp(throughput) {
		return fmt.Errorf("for this data it must lie between %s and %s, in steps of %s",
			format.Count(least), format.RUPerSecond(most), format.Count(mode.Step()))
	}
	return nil
}

// newLayout is the new container, once it holds a share of the data.
func (m *work) newLayout(throughput, share float64) cosmos.Layout {
	created := cosmos.EvenRanges(m.mode.Partitions(throughput, 0))
	return cosmos.Layout{
		Ranges: m.filled.RangesHolding(created, share*m.filled.Bytes()),
		Offer:  cosmos.Offer{Mode: m.mode, Throughput: throughput, Slack: m.to.Scenario.Container.Offer.Slack},
		Scale:  1,
	}
}

// newSide follows the new container as it fills. Each split shares its throughput among more partitions, which slows
// the one that has most to do.
func (m *work) newSide(throughput float64) progress {
	const stages = 16
	sideAt := func(share float64) progress {
		layout := m.newLayout(throughput, share)
		return sideOf(m.to.Key, layout, pace.Budgets(layout), &m.writes, &m.liveWrites)
	}
	whole := sideAt(1)
	if whole.Partitions == m.mode.Partitions(throughput, 0) || math.IsInf(whole.total, 1) {
		return whole
	}
	whole.backfill, whole.total, whole.paused = 0, 0, 0
	for stage := range stages {
		own := sideAt((float64(stage) + 0.5) / stages)
		whole.backfill += own.backfill / stages
		whole.total += own.total / stages
		whole.paused += own.paused / stages
	}
	return whole
}

// sideOf works off one container's stored items with its spare RU/s, and then what the live writes have added.
func sideOf(key *scenario.Key, layout cosmos.Layout, spare []float64, stored, live *pace.Work) progress {
	work, inflow := stored.On(layout.Ranges), live.On(layout.Ranges)
	p := pace.Of(work, inflow, spare)
	return progress{
		RekeySide: result.RekeySide{
			Key: key.Name, Expression: key.Expression, Throughput: layout.Provisioned(), Partitions: len(layout.Ranges),
			Slowest: p.Slowest, Spare: spare[p.Slowest], Inflow: inflow[p.Slowest],
			Skew: work[p.Slowest] / max(stored.Total, 1) * float64(len(layout.Ranges)),
		},
		backfill: p.Backlog, total: p.Seconds, overload: p.Overload,
		paused: pace.Of(work, nil, pace.Budgets(layout)).Seconds,
	}
}

// throughputWithin finds the least throughput at which the new container ends in time. Each partition count cuts the
// hash range anew, so they are tried upward; within one count, more is always faster.
func (m *work) throughputWithin(seconds float64) *float64 {
	step := m.mode.Step()
	least := m.mode.Minimum(m.to.Stored().Bytes)
	inTime := func(throughput float64) bool { return m.newSide(throughput).total <= seconds }
	perPartition := m.mode.RUPerNewPartition()
	tooFew := int(m.writes.Total / seconds / (1 + m.to.Scenario.Container.Offer.Slack) / perPartition)
	for n := max(1, tooFew); n <= scenario.MaxPartitions; n += 1 + (n-tooFew)/100 {
		most := float64(n) * perPartition
		if most < least || !inTime(most) {
			continue
		}
		return new(pace.Least(m.mode, max(least, most-perPartition+step), most, inTime))
	}
	return nil
}
