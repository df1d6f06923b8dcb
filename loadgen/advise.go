package main

import (
	"context"

	"github.com/spf13/pflag"

	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/progress"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/reports"
)

var adviseCommand = command{
	name: "advise", arguments: "[flags] SCENARIO", summary: "Search for better keys than the listed ones",
	examples: []string{"advise leaderboard", "advise --load 1.5 tenants"},
	define: func(flags *pflag.FlagSet) action {
		scenarios := defineScenarioFlags(flags)
		return func(ctx context.Context, p *process, args []string) error {
			job, err := scenarios.onlyJob(p, args)
			if err != nil {
				return err
			}
			meter := progress.Start(p.stderr, "Trying keys for "+job.Scenario.Name)
			advice, err := study.Advise(ctx, job.Candidates, study.Options{Load: job.Load, Progress: meter.Set})
			if meter.Stop(); err != nil {
				return err
			}
			result := job.ModelResult()
			result.Keys, result.Complete = append(advice.Listed, advice.Proposals...), true
			result.Verdict = judge.Verdict(result.Keys, reports.BasisModel, "")
			if err := reports.WriteAdvice(p.stdout, result, len(advice.Listed), advice.Tried); err != nil {
				return err
			}
			return conclude([]*reports.Result{result}, nil)
		}
	},
}
