package writeup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/observed"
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
	merged.SetNotes(slices.Concat(note.Warning.Among(merged.Notes), note.Guess.Among(merged.Notes)))
	merged.Note(note.SumOfShards.With(strconv.Itoa(len(files))))
	merged.Keys = slices.Clone(merged.Keys)
	firstLabel := withShardLabel("", observed.Shard{Count: len(files)})
	merged.Run.Label = strings.TrimSuffix(strings.TrimSuffix(merged.Run.Label, firstLabel), "-")
	for _, file := range files {
		merged.Valid = merged.Valid && file.Valid
		merged.Complete = merged.Complete && file.Complete
		for _, problem := range note.Problem.Among(file.Notes) {
			problem.Where = fmt.Sprint("Shard ", file.Shard.Index)
			merged.Note(problem)
		}
	}
	var entries []judge.Entry
	var otherLayout []note.Note
	for i := range merged.Keys {
		key, measured := &merged.Keys[i], record.Designs[i].Outcome
		key.Figures = liveFigures(measured, record.Designs[i].Sum())
		// Which values are hot follows from the stream, which the model has run whole.
		if key.Predicted != nil {
			key.HotValues = key.Predicted.HotValues
		}
		entry := judge.Entry{Name: key.Name, Reasons: key.Reasons, Merit: *key.Merit}
		entry.Measure(measured)
		entry.Unfinished = !merged.Complete || !merged.Valid
		entries = append(entries, entry)
		if otherLayout == nil {
			otherLayout = differentLayout(merged.Scenario.Container, key.Name, measured.Layout)
		}
	}
	merged.Target.Pace = new(record.Pace())
	merged.Note(otherLayout...)
	whatIfs := merged.Verdict.WhatIfs
	setVerdict(&merged, judge.Decide(entries), *cmp.Or(merged.Verdict.Chosen, new("")))
	merged.Verdict.WhatIfs = whatIfs
	return &merged, nil
}

// addShards checks the files, puts them in order, and sums their records.
func addShards(files []ShardFile) (*observed.Record, error) {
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
	record := &observed.Record{}
	for _, file := range files {
		if err := record.Add(file.snapshot, file.names()); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
	}
	return record, nil
}

func (f *ShardFile) names() observed.Names {
	operations := func(key result.Key) []string {
		return list.Map(key.ByOperation, func(op result.OperationFigures) string { return op.Name })
	}
	phases := list.Map(f.Scenario.Phases, func(phase result.Phase) string { return phase.Name })
	return observed.Names{Phases: phases, Operations: list.Map(f.Keys, operations)}
}
