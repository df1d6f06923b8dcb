package bench

import (
	"context"
	"errors"

	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/reports"
)

// ModelResult returns a result of the model that has no keys yet.
func (j *Job) ModelResult() *reports.Result {
	return &reports.Result{
		Version: reports.FormatVersion, Scenario: j.describe(), Valid: true, Run: j.Run,
		Target: reports.Target{Kind: reports.TargetModel, Throttle: reports.ThrottleModel, Scale: 1},
	}
}

// Model runs the job on the full-size model. After an error the result holds what was counted, marked incomplete.
// progress is told what share of the work is done.
func (j *Job) Model(ctx context.Context, progress func(share float64)) (*reports.Result, error) {
	result := j.ModelResult()
	var err error
	result.Keys, err = study.EvaluateAll(ctx, j.Candidates, study.Options{Load: j.Load, NoSizing: j.NoSizing, Progress: progress})
	result.Verdict = judge.Verdict(result.Keys, reports.BasisModel, j.Scenario.Chosen)
	if err == nil && !j.NoSizing {
		err = j.addExits(ctx, result)
	}
	if result.Complete = err == nil; errors.Is(err, context.Canceled) {
		result.Problems = append(result.Problems, "The run was interrupted.")
	} else if err != nil {
		result.Problems = append(result.Problems, err.Error())
	}
	return result, err
}

// addExits works out what moving from each failing key to the best one would take.
func (j *Job) addExits(ctx context.Context, result *reports.Result) error {
	if result.Verdict.Best == nil {
		return nil
	}
	best := j.Candidate(*result.Verdict.Best)
	for i := range result.Keys {
		if result.Keys[i].Pass {
			continue
		}
		plan, err := study.Rekey(ctx, j.Candidates[i], best, study.RekeyOptions{Load: j.Load})
		if err != nil {
			return err
		}
		result.Keys[i].Exit = &reports.Exit{
			To: best.Key.Name, Hours: plan.TotalHours, PausedHours: plan.PausedHours,
			Throughput: plan.New.Throughput, Items: plan.Items, RU: plan.RU, Cost: plan.Cost,
		}
	}
	return nil
}
