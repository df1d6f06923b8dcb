package migration

import (
	"context"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// usualSamples is how many stored items, and about how many operations, a plan looks at.
const usualSamples = 50_000

func (m *work) sampleStored(samples int) {
	old := m.from.NewNamer()
	fresh := m.to.NewNamer()
	// Each cohort's part is rounded.
	m.reads.Expect(samples + len(m.from.Stored().Present))
	m.writes.Expect(samples + len(m.from.Stored().Present))
	sampled, types := 0.0, m.from.Scenario.Items.Types
	m.from.Stored().Sample(samples, func(item *traffic.Item, bytes float64) {
		m.reads.Add(old.Position(item), design.FeedCharge(m.from.Scenario, item, bytes)/bytes)
		if m.to.Holds(item) {
			create := traffic.Action{Item: *item, Inserts: true, Bytes: bytes, Indexed: types[item.Type()].Indexed}
			m.writes.Add(fresh.Position(item), design.CopyCharge(m.from.Scenario, &create)/bytes)
		}
		sampled++
	})
	m.reads.Finish(m.from.Stored().Bytes / max(1, sampled))
	m.writes.Finish(m.from.Stored().Bytes / max(1, sampled))
}

// sampleTraffic takes the mean of the measured phases as the writes that go on. A spike does not last, so it is
// left out unless there is nothing else.
func (m *work) sampleTraffic(ctx context.Context, load float64, samples int) error {
	s := m.from.Scenario
	thinned := traffic.Thinned(m.from.Source, load, float64(samples))
	measured := slices.DeleteFunc(m.from.Source.Schedule(thinned), func(span traffic.Span) bool { return span.Warmup })
	if lasting := list.Where(measured, func(span traffic.Span) bool { return !span.Spike }); lasting != nil {
		measured = lasting
	}
	seconds := list.Sum(measured, func(span traffic.Span) float64 { return (span.End - span.Start).Seconds() })
	weight := 1 / (max(1, seconds) * thinned.Scale)
	m.splitBatches = make([]bool, len(s.Operations))
	old := m.from.NewNamer()
	fresh := m.to.NewNamer()
	err := traffic.Each(ctx, m.from.Source, thinned, func(op *traffic.Op) {
		if !s.Operations[op.Operation].Writes() || !slices.ContainsFunc(measured, func(span traffic.Span) bool {
			return span.Start <= op.At && op.At < span.End
		}) {
			return
		}
		var first cosmos.Position
		for i := range op.Actions {
			action := &op.Actions[i]
			position := fresh.Position(&action.Item)
			if i == 0 {
				first = position
			}
			m.splitBatches[op.Operation] = m.splitBatches[op.Operation] || position != first
			if action.Kind == scenario.Read || action.Kind == scenario.Query || action.Kind == scenario.Delete {
				continue
			}
			m.liveReads.Add(old.Position(&action.Item), design.FeedCharge(s, &action.Item, action.Bytes))
			if m.to.Holds(&action.Item) {
				m.liveWrites.Add(position, design.CopyCharge(s, action))
			}
			m.writesPerSecond += weight
		}
	})
	m.liveReads.Finish(weight)
	m.liveWrites.Finish(weight)
	return err
}

func (m *work) warnings() []result.RekeyWarning {
	var warnings []result.RekeyWarning
	today := func(p design.LogicalPartition) float64 { return p.BytesOn(0) }
	for _, largest := range list.Largest(slices.Clone(m.to.LargePartitions()), 1, today) {
		if bytes := today(largest); bytes >= cosmos.MaxLogicalBytes {
			warnings = append(warnings,
				result.RekeyWarning{Hazard: result.HazardFull, Value: result.ValuesOf(largest.Value...), Bytes: bytes})
		}
	}
	hazards := map[result.ReasonCode]result.RekeyHazard{
		result.ReasonIDsCollide: result.HazardIDs,
		result.ReasonIDTwice:    result.HazardTwice,
		result.ReasonKeyChanges: result.HazardChanges,
	}
	for _, breach := range m.to.Breaches() {
		warnings = append(warnings, result.RekeyWarning{
			Hazard:    hazards[breach.Code],
			Operation: breach.Operation,
			Fields:    breach.Fields,
		})
	}
	for i, op := range m.to.Scenario.Operations {
		if op.Kind == scenario.Delete {
			warnings = append(warnings, result.RekeyWarning{Hazard: result.HazardDeletes, Operation: op.Name})
		}
		if m.splitBatches[i] {
			warnings = append(warnings, result.RekeyWarning{Hazard: result.HazardBatch, Operation: op.Name})
		}
	}
	return warnings
}
