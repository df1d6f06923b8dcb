package study

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/reports"
)

// rekeySamples is how many stored items, and about how many operations, a plan looks at.
const rekeySamples = 100_000

// copyRU is the charge of writing one item of each type: what the user measured for a create, or else our estimate.
func copyRU(s *scenario.Scenario) []float64 {
	charges := make([]float64, len(s.Items.Types))
	for t, itemType := range s.Items.Types {
		charges[t] = cosmos.CreateRU(itemType.Bytes, itemType.Indexed)
		for _, op := range s.Operations {
			if op.Kind == scenario.Create && op.RU > 0 && op.Reaches(&s.Items, t) {
				charges[t] = op.RU
				break
			}
		}
	}
	return charges
}

func (m *migration) sampleStored() {
	old, fresh, charges := m.from.NewNamer(), m.to.NewNamer(), copyRU(m.from.Scenario)
	samples := 0.0
	m.from.SampleStored(rekeySamples, func(item *traffic.Item, bytes float64) {
		m.reads.add(old.Position(item), cosmos.FeedRU(bytes)/bytes)
		m.writes.add(fresh.Position(item), charges[item.Type()]/bytes)
		samples++
	})
	m.reads.settle(m.from.StoredBytes() / max(1, samples))
	m.writes.settle(m.from.StoredBytes() / max(1, samples))
}

// sampleTraffic takes the mean of the measured phases as the traffic that goes on. A spike does not last, so it is
// left out unless there is nothing else.
func (m *migration) sampleTraffic(q *inquiry) {
	s, ranges := m.from.Scenario, m.from.Layout().Ranges
	pace := traffic.Pace{Load: q.Load, Scale: min(1, rekeySamples/q.operations(m.from))}
	measured := slices.DeleteFunc(m.from.Source.Schedule(pace), func(span traffic.Span) bool { return span.Warmup })
	if lasting := slices.DeleteFunc(slices.Clone(measured), func(span traffic.Span) bool { return span.Spike }); len(lasting) > 0 {
		measured = lasting
	}
	seconds := 0.0
	for _, span := range measured {
		seconds += (span.End - span.Start).Seconds()
	}
	weight := 1 / (max(1, seconds) * pace.Scale)
	m.demand, m.splitBatches = make([]float64, len(ranges)), make([]bool, len(s.Operations))
	router, old, fresh, charges := m.from.NewRouter(), m.from.NewNamer(), m.to.NewNamer(), copyRU(s)
	q.each(m.from.Source, pace, func(op *traffic.Op) {
		if !slices.ContainsFunc(measured, func(span traffic.Span) bool { return span.Start <= op.At && op.At < span.End }) {
			return
		}
		access := router.Route(op)
		access.Place(ranges)
		for _, visit := range access.Visits {
			m.demand[visit.Partition] += float64(visit.Pages) * visit.RU * weight
		}
		first := fresh.Position(&op.Actions[0].Item)
		for i := range op.Actions {
			action := &op.Actions[i]
			position := fresh.Position(&action.Item)
			m.splitBatches[op.Operation] = m.splitBatches[op.Operation] || position != first
			if action.Kind == scenario.Read || action.Kind == scenario.Query || action.Kind == scenario.Delete {
				continue
			}
			// The feed holds whole items, so any change is copied as an upsert.
			ru := charges[action.Item.Type()]
			if !action.Inserts {
				ru = cosmos.UpdateRU(action.Bytes, 1)
			}
			m.liveReads.add(old.Position(&action.Item), cosmos.FeedRU(action.Bytes))
			m.liveWrites.add(position, ru)
			m.writesPerSecond += weight
		}
	})
	m.liveReads.settle(weight)
	m.liveWrites.settle(weight)
}

func (m *migration) warnings() []reports.RekeyWarning {
	var warnings []reports.RekeyWarning
	if partitions := m.to.LargePartitions(); len(partitions) > 0 {
		largest := slices.MaxFunc(partitions, func(a, b keys.LogicalPartition) int { return cmp.Compare(a.BytesOn(0), b.BytesOn(0)) })
		if bytes := largest.BytesOn(0); bytes >= cosmos.MaxLogicalBytes {
			warnings = append(warnings, reports.RekeyWarning{Hazard: reports.HazardFull, Value: measure.ReportValues(largest.Value), Bytes: bytes})
		}
	}
	hazards := map[reports.ReasonCode]reports.RekeyHazard{
		reports.ReasonIDsCollide: reports.HazardIDs, reports.ReasonIDTwice: reports.HazardTwice, reports.ReasonKeyChanges: reports.HazardChanges,
	}
	for _, breach := range m.to.Breaches() {
		warnings = append(warnings, reports.RekeyWarning{Hazard: hazards[breach.Code], Operation: breach.Operation, Fields: breach.Fields})
	}
	for i, op := range m.to.Scenario.Operations {
		if op.Kind == scenario.Delete {
			warnings = append(warnings, reports.RekeyWarning{Hazard: reports.HazardDeletes, Operation: op.Name})
		}
		if m.splitBatches[i] {
			warnings = append(warnings, reports.RekeyWarning{Hazard: reports.HazardBatch, Operation: op.Name})
		}
	}
	return warnings
}
