// Package writeup puts a run's outcomes, studies and verdict together as a result.Result. It decides nothing, and a
// result is not changed once it is made.
package writeup

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/observed"
)

// Of returns the result of a run as it stands.
func Of(run *job.Run) *result.Result {
	verdict, invalid := run.Verdict(), run.Invalid()
	r := &result.Result{
		Version:       result.FormatVersion,
		ModelRevision: result.ModelRevision,
		Scenario:      describeScenario(run.Job),
		Valid:         len(invalid) == 0,
		Complete:      run.Complete(),
		Target:        describeTarget(run),
		Run:           result.Run{Label: run.Label, Command: run.Command, ToolVersion: run.ToolVersion},
	}
	r.Note(slices.Concat(design.Notes(run.Scenario, run.Source), run.Warnings, whyIncomplete(run), invalid)...)
	r.Note(targetNotes(run)...)
	for i, s := range run.Studies {
		key := describeKey(s)
		if move := run.Migrations[s.Design.Name]; move != nil {
			key.Exit = describeExit(move)
		}
		if review := run.Reviews[s.Design.Name]; review != nil {
			key.Queries, key.IndexSavings = review.Queries, review.Savings
		}
		addLive(&key, run.Live, i)
		r.Keys = append(r.Keys, key)
	}
	setVerdict(r, verdict, run.Scenario.Chosen)
	if !verdict.Measured && r.Verdict.Best != nil {
		r.Verdict.Flips, r.Verdict.OtherMode = run.Flips, run.OtherMode
	}
	r.Verdict.WhatIfs = run.WhatIfs
	if run.Live != nil {
		r.Run.StartedAt = &run.Live.StartedAt
	}
	if run.Live.IsShard() {
		markShard(r, run.Live)
	}
	if warning := r.ServerThrottling(); warning != nil {
		r.Note(*warning)
	}
	if run.SkippedLater > 0 && run.Live != nil {
		r.Note(note.LaterSkipped.With(format.Count(run.SkippedLater)))
	}
	return r
}

// Name is what the result of a job will be called, before it is made safe for a file system.
func Name(j *job.Job, shard observed.Shard) string {
	named := result.Result{Scenario: result.Scenario{Name: j.Scenario.Name}, Run: result.Run{Label: j.Label}}
	if shard.Count > 0 {
		named.Run.Label = withShardLabel(j.Label, shard)
	}
	return named.Name()
}

func whyIncomplete(run *job.Run) []note.Note {
	switch cause := cmp.Or(run.Err, run.Cut); {
	case cause == nil:
		return nil
	case errors.Is(cause, context.Canceled):
		return []note.Note{note.Interrupted.With()}
	case run.Err != nil:
		return []note.Note{note.ModelError.With(cause.Error())}
	default:
		return []note.Note{note.EndedEarly.With(strings.TrimSuffix(cause.Error(), "."))}
	}
}

func noVerdict(measure result.Measure) result.Verdict {
	return result.Verdict{Basis: result.BasisModel, RankedBy: measure, Ties: []string{}, Ranking: []string{}}
}

// setVerdict writes the judge's verdict into a result that has its keys. chosen may be empty.
func setVerdict(r *result.Result, verdict judge.Verdict, chosen string) {
	r.Verdict = noVerdict(cmp.Or(r.Verdict.RankedBy, result.ByLifeCost))
	if verdict.Measured {
		r.Verdict.Basis = result.BasisMeasured
	}
	r.Verdict.DecidedBy = verdict.DecidedBy
	if chosen != "" {
		r.Verdict.Chosen = &chosen
	}
	for _, i := range verdict.Ranking {
		r.Verdict.Ranking = append(r.Verdict.Ranking, r.Keys[i].Name)
	}
	r.Verdict.Failing = list.Map(verdict.Failing, func(i int) string { return r.Keys[i].Name })
	if ranking := r.Verdict.Ranking; len(ranking) > 0 {
		r.Verdict.Best = new(ranking[0])
		r.Verdict.Ties = slices.Clone(ranking[1 : 1+verdict.Ties])
	}
	for i, ruling := range verdict.Rulings {
		key, best := &r.Keys[i], r.Verdict.Best
		key.Pass = ruling.Pass
		key.Reasons = listed(ruling.Reasons)
		key.Merit, key.BehindBy = &ruling.Merit, ruling.BehindBy
		nameRanges(key, verdict.Measured)
		setRulings(key)
		// The model planned each move for its own verdict.
		if verdict.Measured && key.Exit != nil && (key.Pass || best == nil || *best != key.Exit.To) {
			key.Exit = nil
		}
	}
}

// listed is a copy that a file holds as a list, even if it is empty.
func listed[T any](items []T) []T { return append([]T{}, items...) }
