package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/render/terminal"
	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/progress"
	"cosmos-loadgen/loadgen/internal/progress/meter"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/advice"
	"cosmos-loadgen/loadgen/internal/study/remedy"
	"cosmos-loadgen/loadgen/internal/writeup"
)

var adviseCommand = command{
	name: "advise", arguments: "[flags] SCENARIO",
	summary:  "Search for better keys, and price every fix for the chosen one",
	examples: []string{"advise leaderboard", "advise --chosen tenant tenants"},
	define: func(flags *pflag.FlagSet) action {
		a := &adviseFlags{scenarios: defineScenarioFlags(flags)}
		flags.StringVar(&a.scenarios.chosen, "chosen", "", "price the fixes for the container that has the key `NAME`")
		flags.StringVar(&a.out, "out", defaultOut, "write the page of fixes to `DIR`")
		return a.run
	},
}

type adviseFlags struct {
	scenarios *scenarioFlags
	out       string
}

func (a *adviseFlags) run(ctx context.Context, p *process, args []string) error {
	j, err := a.scenarios.onlyJob(p, args)
	if err != nil {
		return err
	}
	found, fixes, err := advise(ctx, p, j)
	if err != nil {
		return err
	}
	// The search succeeds if any key passes, whichever is chosen.
	unchosen, search := *j.Scenario, *j
	unchosen.Chosen = ""
	search.Scenario = &unchosen
	advised := writeup.Of(&job.Run{Job: &search, Studies: append(found.Listed, found.Proposals...)})
	if err := terminal.WriteAdvice(p.stdout, advised, len(found.Listed), found.Tried); err != nil {
		return err
	}
	if fixes != nil {
		if err := a.writeFixes(p, writeup.Remedies(j, fixes)); err != nil {
			return err
		}
	}
	return withGate([]*result.Result{advised}, nil)
}

// advise searches for keys, and then prices fixes. Those are nil where there is nothing to say.
func advise(ctx context.Context, p *process, j *job.Job) (*advice.Advice, *remedy.List, error) {
	bar := meter.Start(p.stderr, "Trying keys for "+j.Scenario.Name)
	defer bar.Stop()
	const searchShare = 0.7
	options := study.Options{Load: j.Load, Samples: j.Samples, Progress: progress.Part(bar.Set, 0, searchShare)}
	found, err := advice.Advise(ctx, j.Designs, options)
	if err != nil {
		return nil, nil, err
	}
	options.Progress = progress.Part(bar.Set, searchShare, 1)
	if j.Scenario.Chosen == "" {
		fixes, err := found.Copies(ctx, options)
		return found, fixes, err
	}
	fixes, err := found.Remedies(ctx, j.Scenario.Chosen, options)
	return found, fixes, err
}

func (a *adviseFlags) writeFixes(p *process, fixes *result.Remedies) error {
	if err := terminal.WriteRemedies(p.stdout, fixes); err != nil || fixes.Unbuilt {
		return err
	}
	p.shield.untilExit()
	path, err := store.WriteRemediesPage(a.out, fixes)
	switch {
	case err == nil:
		fmt.Fprintln(p.stdout, "\nPage:", format.Printable(path))
	case a.scenarios.flags.Changed("out"):
		return err
	default:
		// A script that only reads the advice must not fail for want of a folder that it never asked for.
		fmt.Fprintln(p.stderr, "The page of fixes was not written:", format.Printable(err.Error()))
	}
	return nil
}
