// Package writeup puts a run's outcomes, studies and verdict together as a result.Result. It decides nothing, and a
// result is not changed once it is made.
package writeup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/engine/live"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/judge"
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
		Problems:      append(whyIncomplete(run), invalid...),
		Target:        describeTarget(run),
		Run:           result.Run{Label: run.Label, Command: run.Command, ToolVersion: run.ToolVersion},
	}
	r.Scenario.Warnings = slices.Concat(r.Scenario.Warnings, run.Warnings)
	for i, s := range run.Studies {
		key := describeKey(s, run.Migrations[s.Design.Name])
		addReview(&key, run.Reviews[s.Design.Name])
		addLive(&key, run.Live, i)
		r.Keys = append(r.Keys, key)
	}
	setVerdict(r, verdict, run.Scenario.Chosen)
	if !verdict.Measured && r.Verdict.Best != nil {
		r.Verdict.Flips = describeFlips(run.Flips)
	}
	if run.Live != nil {
		r.Run.StartedAt = &run.Live.StartedAt
	}
	if run.Live.IsShard() {
		markShard(r, run.Live)
	}
	if warning := r.ServerThrottling(); warning != "" {
		r.Problems = append(r.Problems, warning)
	}
	if run.SkippedLater > 0 && run.Live != nil {
		r.Problems = append(r.Problems,
			fmt.Sprintf("After this failure the later scenarios were skipped: %d not run live.", run.SkippedLater))
	}
	return r
}

// Name is what the result of a job will be called, before it is made safe for a file system.
func Name(j *job.Job, shard live.Shard) string {
	named := result.Result{Scenario: result.Scenario{Name: j.Scenario.Name}, Run: result.Run{Label: j.Label}}
	if shard.Count > 0 {
		named.Run.Label = withShardLabel(j.Label, shard)
	}
	return named.Name()
}

func whyIncomplete(run *job.Run) []string {
	switch cause := cmp.Or(run.Err, run.Cut); {
	case cause == nil:
		return nil
	case errors.Is(cause, context.Canceled):
		return []string{"The run was interrupted."}
	case run.Err != nil:
		return []string{cause.Error()}
	default:
		return []string{"The run ended early: " + strings.TrimSuffix(cause.Error(), ".") + "."}
	}
}

// setVerdict writes the judge's verdict into a result that has its keys. chosen may be empty.
func setVerdict(r *result.Result, verdict judge.Verdict, chosen string) {
	r.Verdict = result.Verdict{Basis: result.BasisModel, Ties: []string{}, Ranking: []string{}}
	if verdict.Measured {
		r.Verdict.Basis = result.BasisMeasured
	}
	r.Verdict.DecidedBy = result.Criterion(verdict.DecidedBy)
	if chosen != "" {
		r.Verdict.Chosen = &chosen
	}
	for _, i := range verdict.Ranking {
		r.Verdict.Ranking = append(r.Verdict.Ranking, r.Keys[i].Name)
	}
	if ranking := r.Verdict.Ranking; len(ranking) > 0 {
		r.Verdict.Best = new(ranking[0])
		r.Verdict.Ties = slices.Clone(ranking[1 : 1+verdict.Ties])
	}
	for i, ruling := range verdict.Rulings {
		key, best := &r.Keys[i], r.Verdict.Best
		key.Pass = ruling.Pass
		key.Reasons = Reasons(ruling.Reasons)
		nameRanges(key, verdict.Measured)
		if verdict.Measured {
			judgeContainers(key)
		}
		// The model planned each move for its own verdict.
		if verdict.Measured && key.Exit != nil && (key.Pass || best == nil || *best != key.Exit.To) {
			key.Exit = nil
		}
	}
}

// Reasons puts the judge's reasons in the file's form.
func Reasons(reasons []judge.Reason) []result.Reason {
	written := []result.Reason{}
	for _, r := range reasons {
		written = append(written, result.Reason{
			Code: result.ReasonCode(r.Code), Container: r.Container, Phase: r.Phase, Minute: r.Minute,
			Partition: r.Partition, Range: r.Range, OtherPartitions: r.OtherPartitions,
			Operation: r.Operation, Fields: r.Fields, Subject: r.Subject, HotValue: values(r.HotValue),
			Value: r.Value, Limit: r.Limit, Day: r.Day, IfItLasts: r.IfItLasts, OnAnotherDate: r.Elsewhere,
			InLaterPeriod: r.InLaterPeriod, AgainstLongRun: r.AgainstLongRun,
		})
	}
	return written
}
