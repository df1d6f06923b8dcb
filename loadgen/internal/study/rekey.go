package study

import (
	"context"
	"fmt"
	"math"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/reports"
)

// RekeyOptions says how to plan a copy.
type RekeyOptions struct {
	Load float64
	// Throughput is the new container's. At 0 it is the least that ends Within, or else twice the old one's, as
	// Microsoft advises.
	Throughput float64
	Within     time.Duration
}

// migration is the work of a copy, whatever the new container's size.
type migration struct {
	from, to *keys.Candidate
	mode     cosmos.Mode
	// reads and writes are RU for the stored items. liveReads and liveWrites are RU/s for what the traffic writes.
	reads, writes, liveReads, liveWrites spread
	// demand is the traffic's own RU/s on each old partition.
	demand          []float64
	writesPerSecond float64
	splitBatches    []bool
}

// side is how one container gets through its part, in seconds.
type side struct {
	reports.RekeySide
	backfill, total, paused float64
	// overload is the largest inflow over spare RU/s among its partitions.
	overload float64
}

// Rekey plans a change-feed copy from one key to another, at full size, while the scenario's traffic goes on.
func Rekey(ctx context.Context, from, to *keys.Candidate, options RekeyOptions) (*reports.RekeyPlan, error) {
	q := &inquiry{ctx: ctx, Options: Options{Load: options.Load}}
	m := &migration{from: from, to: to, mode: purchaseMode(from.Scenario)}
	m.sampleStored()
	if m.sampleTraffic(q); q.err != nil {
		return nil, q.err
	}
	layout := from.Layout()
	old := pace(layout, m.demand, &m.reads, &m.liveReads)
	old.Key, old.Expression = from.Key.Name, from.Key.Expression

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
	plan := m.plan(old, m.newSide(throughput))
	plan.WithinHours, plan.ThroughputWithin, plan.OldTooSlow = options.Within.Hours(), within, old.total > options.Within.Seconds()
	return plan, nil
}

// CheckRekeyThroughput refuses a throughput that the new container could not have.
func CheckRekeyThroughput(s *scenario.Scenario, throughput float64) error {
	mode := purchaseMode(s)
	least, most := mode.Minimum(s.Items.StoredBytes()), scenario.MaxPartitions*mode.RUPerNewPartition()
	if throughput < least || throughput > most || throughput != mode.RoundUp(throughput) {
		return fmt.Errorf("for this data it must lie between %s and %s, in steps of %s",
			reports.Count(least), reports.RUPerSecond(most), reports.Count(mode.Step()))
	}
	return nil
}

func (m *migration) newSide(throughput float64) side {
	offer := cosmos.Offer{Mode: m.mode, Throughput: throughput, Slack: m.to.Scenario.Container.Offer.Slack}
	ranges := cosmos.EvenRanges(m.mode.Partitions(throughput, m.to.StoredBytes()))
	s := pace(cosmos.Layout{Ranges: ranges, Offer: offer, Scale: 1}, make([]float64, len(ranges)), &m.writes, &m.liveWrites)
	s.Key, s.Expression = m.to.Key.Name, m.to.Key.Expression
	return s
}

// pace finds the partition that ends last. Each works off its stored items with what its traffic leaves of its budget,
// and then what the live writes have added meanwhile.
func pace(layout cosmos.Layout, demand []float64, stored, live *spread) side {
	s := side{RekeySide: reports.RekeySide{Throughput: layout.Provisioned(), Partitions: len(layout.Ranges)}, total: -1}
	inflows := live.on(layout.Ranges)
	for i, work := range stored.on(layout.Ranges) {
		spare, inflow := max(0, layout.PartitionBudget()-demand[i]), inflows[i]
		total, overload := 0.0, 0.0
		if work > 0 {
			s.backfill, total = max(s.backfill, work/spare), work/max(0, spare-inflow)
		}
		if s.paused = max(s.paused, work/layout.PartitionBudget()); inflow > 0 {
			overload = inflow / spare
		}
		if overload >= 1 {
			total = math.Inf(1)
		}
		if total > s.total || total == s.total && overload > s.overload {
			s.total, s.Slowest, s.Spare, s.Inflow = total, i, spare, inflow
			s.Skew = work / max(stored.total, 1) * float64(len(layout.Ranges))
		}
		s.overload = max(s.overload, overload)
	}
	return s
}

// throughputWithin finds the least throughput at which the new container ends in time. Each partition count cuts the
// hash range anew, so they are tried upward; within one count, more is always faster.
func (m *migration) throughputWithin(seconds float64) *float64 {
	step, least := m.mode.Step(), m.mode.Minimum(m.to.StoredBytes())
	inTime := func(throughput float64) bool { return m.newSide(throughput).total <= seconds }
	perPartition := m.mode.RUPerNewPartition()
	tooFew := int(m.writes.total / seconds / (1 + m.to.Scenario.Container.Offer.Slack) / perPartition)
	for n := max(1, tooFew); n <= scenario.MaxPartitions; n += 1 + (n-tooFew)/100 {
		most := float64(n) * perPartition
		if most < least || !inTime(most) {
			continue
		}
		fewest := max(least, most-perPartition+step)
		return new(-step * float64(lastHolding(-int(fewest/step), -int(most/step), -int(fewest/step), func(steps int) bool {
			return inTime(-step * float64(steps))
		})))
	}
	return nil
}

func (m *migration) plan(old, fresh side) *reports.RekeyPlan {
	s := m.from.Scenario
	plan := &reports.RekeyPlan{
		Scenario: s.Name, Old: old.RekeySide, New: fresh.RekeySide, Items: m.from.StoredItems(), Bytes: m.from.StoredBytes(),
		WritesPerSecond: m.writesPerSecond, Currency: s.Prices.Currency, Warnings: m.warnings(),
	}
	if plan.Pace = &plan.New; old.total > fresh.total || old.total == fresh.total && old.overload > fresh.overload {
		plan.Pace = &plan.Old
	}
	backfill, total := max(old.backfill, fresh.backfill), max(old.total, fresh.total)
	hours := func(seconds float64) float64 { return measure.Round(seconds/3600, 4) }
	plan.PausedHours = hours(max(old.paused, fresh.paused))
	regions := float64(s.Container.Regions)
	plan.RU = m.reads.total + m.writes.total
	plan.Cost = s.Prices.PerHour(m.mode, m.writes.total/3600) * regions
	plan.Lag = []reports.LagPoint{{Items: plan.Items}}
	if math.IsInf(backfill, 1) {
		plan.Lag = append(plan.Lag, reports.LagPoint{Hour: 24, Items: plan.Items + m.writesPerSecond*24*3600})
	} else {
		plan.BackfillHours, plan.AddedRUPerSecond = new(hours(backfill)), m.reads.total/max(backfill, 1)
		plan.Lag = append(plan.Lag, reports.LagPoint{Hour: hours(backfill), Items: m.writesPerSecond * backfill})
	}
	switch {
	case !math.IsInf(total, 1):
		plan.TotalHours, plan.Lag = new(hours(total)), append(plan.Lag, reports.LagPoint{Hour: hours(total)})
		plan.RU += (m.liveReads.total + m.liveWrites.total) * total
		// Azure bills by the started hour.
		plan.Cost = s.Prices.PerHour(m.mode, fresh.Throughput) * max(1, math.Ceil(total/3600)) * regions
	case plan.BackfillHours != nil:
		after := max(backfill, 3600)
		falling := m.writesPerSecond * (1 - 1/max(old.overload, fresh.overload))
		plan.Lag = append(plan.Lag, reports.LagPoint{Hour: hours(backfill + after), Items: m.writesPerSecond*backfill + falling*after})
	}
	plan.RU, plan.Cost = math.Round(plan.RU), measure.Round(plan.Cost, 2)
	if s.Container.Offer.Mode == cosmos.Serverless {
		plan.ServerlessCost = new(measure.Round(s.Prices.Consumed(plan.RU), 2))
	}
	return plan
}
