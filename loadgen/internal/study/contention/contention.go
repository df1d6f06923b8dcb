// Package contention finds an item that is written so often that no key can help it.
package contention

import (
	"context"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const (
	// busyWrites a second keep an item busy half of the time, if each takes 5 ms and they go one after another.
	busyWrites        = 100
	sampledOperations = 20_000
	// leastSeen keeps chance out of a thinned sample.
	leastSeen = 30
)

// contends leaves out picks of recent items, which a thinned stream has too few of.
func contends(op scenario.Operation) bool {
	updates := op.Kind == scenario.Patch || op.Kind == scenario.Replace || op.Kind == scenario.Upsert
	return updates && op.Pick.Recent == 0
}

// Warnings returns one about the most often updated item, if that is too often.
func Warnings(ctx context.Context, s *scenario.Scenario, source traffic.Source, load float64) ([]note.Note, error) {
	if !slices.ContainsFunc(s.Operations, contends) {
		return nil, nil
	}
	type itemInPhase struct {
		id    string
		phase int
	}
	pace := traffic.Thinned(source, load, sampledOperations)
	schedule, seen := source.Schedule(pace), map[itemInPhase]float64{}
	most, operation, phase := 0.0, 0, 0
	err := traffic.Each(ctx, source, pace, func(op *traffic.Op) {
		for phase+1 < len(schedule) && op.At >= schedule[phase].End {
			phase++
		}
		span := &schedule[phase]
		for i := range op.Actions {
			action := &op.Actions[i]
			if action.Inserts || span.Warmup || !contends(s.Operations[action.Operation]) {
				continue
			}
			var id []byte
			for f := range (s.Items.IDWithin | scenario.IDField.Set()).All() {
				id, _ = action.Item.AppendEncoded(id, f)
			}
			item := itemInPhase{string(id), phase}
			seen[item]++
			rate := seen[item] / pace.Scale / (span.End - span.Start).Seconds()
			if seen[item] >= leastSeen && rate > most {
				most, operation = rate, action.Operation
			}
		}
	})
	if most < busyWrites {
		return nil, err
	}
	return []note.Note{note.Contention.With(s.Operations[operation].Name, format.RoughQuantity(most, "time"))}, err
}
