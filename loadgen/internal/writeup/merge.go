package writeup

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/live"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// Merge adds up all the shards of one run and has the sum judged. The result is not valid, or not complete, if a
// shard's is not. Its errors are all faults of the files.
func Merge(files []ShardFile) (*result.Result, error) {
	record, err := addShards(files)
	if err != nil {
		return nil, err
	}
	merged := *files[0].Result
	merged.Shard = nil
	merged.Problems = nil
	merged.Keys = slices.Clone(merged.Keys)
	firstLabel := withShardLabel("", live.Shard{Count: len(files)})
	merged.Run.Label = strings.TrimSuffix(strings.TrimSuffix(merged.Run.Label, firstLabel), "-")
	for _, file := range files {
		merged.Valid = merged.Valid && file.Valid
		merged.Complete = merged.Complete && file.Complete
		for _, problem := range file.Problems {
			merged.Problems = append(merged.Problems, fmt.Sprintf("Shard %d: %s", file.Shard.Index, problem))
		}
	}
	var entries []judge.Entry
	var note string
	for i := range merged.Keys {
		key := &merged.Keys[i]
		key.Figures = liveFigures(&record.Keys[i], record.Outcome(i))
		// Which values are hot follows from the stream, which the model has run whole.
		if key.Predicted != nil {
			key.HotValues = key.Predicted.HotValues
		}
		entry := storedEntry(key)
		entry.Measure(record.Keys[i].Measurement())
		entry.Unfinished = !merged.Complete || !merged.Valid
		entries = append(entries, entry)
		note = cmp.Or(note, differentLayout(merged.Scenario.Container, key.Name, record.Keys[i].Tally.Layout))
	}
	merged.Target.Pace = new(result.Pace(record.Pace()))
	merged.Target.Note = strings.TrimSpace(fmt.Sprintf("The figures are the sum of %d shards. %s", len(files), note))
	setVerdict(&merged, judge.Decide(entries), *cmp.Or(merged.Verdict.Chosen, new("")))
	return &merged, nil
}

// addShards checks the files, puts them in order, and sums their records.
func addShards(files []ShardFile) (*live.Record, error) {
	var errs []error
	for i := range files {
		if err := files[i].decode(); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", files[i].Path, err))
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	if err := checkShards(files); err != nil {
		return nil, err
	}
	slices.SortFunc(files, func(a, b ShardFile) int { return a.Shard.Index - b.Shard.Index })
	record := &live.Record{}
	for _, file := range files {
		if err := record.Add(file.snapshot, file.names()); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	return record, nil
}

func (f *ShardFile) names() live.Names {
	names := live.Names{Operations: make([][]string, len(f.Keys))}
	for _, phase := range f.Scenario.Phases {
		names.Phases = append(names.Phases, phase.Name)
	}
	for i, key := range f.Keys {
		for _, op := range key.ByOperation {
			names.Operations[i] = append(names.Operations[i], op.Name)
		}
	}
	return names
}

// storedEntry reads back what the model found of a key, since a shard's file is all that merging has.
func storedEntry(key *result.Key) judge.Entry {
	entry := judge.Entry{Name: key.Name}
	for _, r := range key.Reasons {
		entry.Reasons = append(entry.Reasons, judge.Reason{
			Code: judge.Code(r.Code), Container: r.Container, Phase: r.Phase,
			Operation: r.Operation, Fields: r.Fields, Subject: r.Subject,
			HotValue: storedValues(r.HotValue), Value: r.Value, Limit: r.Limit, Day: r.Day,
			InLaterPeriod: r.InLaterPeriod,
		})
	}
	entry.Merit = storedMerit(key)
	return entry
}

func storedMerit(key *result.Key) judge.Merit {
	orInfinite := func(figure *float64) float64 { return *cmp.Or(figure, new(math.Inf(1))) }
	switch {
	case key.Sizing == nil:
		return judge.Merit{}
	case key.Life == nil:
		// The model's first revision ranked by RU/s needed, at the horizon if there was one.
		need := &key.Sizing.Need
		if key.Growth != nil && key.Growth.Horizon != nil {
			need = key.Growth.Horizon
		}
		return judge.Merit{
			Cost:    orInfinite(need.RUNeeded),
			Fragile: key.Luck != nil && key.Luck.Passes < key.Luck.Placements,
		}
	}
	merit := judge.Merit{
		Cost: key.Life.Cost, StorageCost: key.Life.StorageCost, Fragile: len(key.Fragile) > 0,
		MaxLoad: orInfinite(key.Sizing.MaxLoad), NeedAtTenTimes: math.Inf(1),
	}
	if len(key.Life.Months) == 0 {
		merit.Cost = math.Inf(1)
	}
	for _, point := range key.ByLoad {
		if point.Load == sizing.TenTimes {
			merit.NeedAtTenTimes = point.RUNeeded
		}
	}
	return merit
}

func storedValues(stored []result.Value) []cosmos.Value {
	var levels []cosmos.Value
	for _, value := range stored {
		levels = append(levels, cosmos.ValueOfJSON(string(value)))
	}
	return levels
}
