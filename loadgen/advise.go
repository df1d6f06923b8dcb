package main

import (
	"context"
	"fmt"
	"slices"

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
	summary:  "Price every fix for the chosen key, and search for better keys",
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
	j, found, err := a.studyListed(ctx, p, args, true)
	if err == nil && found.NeedsFinerLog() {
		j, found, err = a.studyListed(ctx, p, args, false)
	}
	if err != nil {
		return err
	}
	fixes, err := priceFixes(ctx, p, j, found)
	if err != nil {
		return err
	}
	if fixes != nil {
		first := writeup.Remedies(j, fixes)
		first.Searching = true
		if err := terminal.WriteRemedies(p.stdout, first); err != nil {
			return err
		}
	}
	copies, improved, err := searchKeys(ctx, p, j, found, fixes)
	if err != nil {
		return err
	}
	// The search succeeds if any key passes, whichever is chosen.
	unchosen, search := *j.Scenario, *j
	unchosen.Chosen = ""
	search.Scenario = &unchosen
	advised := writeup.Of(&job.Run{Job: &search, Studies: slices.Concat(found.Listed, found.Proposals)})
	err = terminal.WriteAdvice(p.stdout, advised, len(found.Listed), found.Tried)
	switch {
	case err != nil:
	case copies != nil:
		err = terminal.WriteRemedies(p.stdout, writeup.Remedies(j, copies))
	case fixes != nil:
		err = a.finishFixes(p, writeup.Remedies(j, fixes), improved)
	}
	if err != nil {
		return err
	}
	return withGate([]*result.Result{advised}, nil)
}

func adviceOptions(j *job.Job, progress func(share float64)) study.Options {
	return study.Options{Load: j.Load, Samples: j.Samples, Progress: progress}
}

func (a *adviseFlags) studyListed(
	ctx context.Context, p *process, args []string, coarse bool,
) (*job.Job, *advice.Advice, error) {
	a.scenarios.coarse = coarse
	j, err := a.scenarios.onlyJob(p, args)
	if err != nil {
		return nil, nil, err
	}
	bar := meter.Start(p.stderr, "Studying "+j.Scenario.Name)
	defer bar.Stop()
	found, err := advice.Begin(ctx, j.Designs, adviceOptions(j, bar.Set))
	return j, found, err
}

// priceFixes returns nil unless a key is chosen.
func priceFixes(ctx context.Context, p *process, j *job.Job, found *advice.Advice) (*remedy.List, error) {
	if j.Scenario.Chosen == "" {
		return nil, nil
	}
	bar := meter.Start(p.stderr, "Pricing fixes for "+j.Scenario.Name)
	defer bar.Stop()
	return found.Remedies(ctx, j.Scenario.Chosen, adviceOptions(j, bar.Set))
}

// searchKeys then tries the best key among the fixes, which it may have improved, or else tries copies beside it.
func searchKeys(
	ctx context.Context, p *process, j *job.Job, found *advice.Advice, fixes *remedy.List,
) (copies *remedy.List, improved bool, err error) {
	bar := meter.Start(p.stderr, "Trying keys for "+j.Scenario.Name)
	defer bar.Stop()
	const searchShare = 0.85
	options := adviceOptions(j, progress.Part(bar.Set, 0, searchShare))
	err = found.Search(ctx, options)
	options.Progress = progress.Part(bar.Set, searchShare, 1)
	switch {
	case err != nil:
	case fixes != nil:
		improved, err = fixes.TryKey(ctx, found.BestOtherKey(fixes.Today))
	case j.Scenario.Chosen == "":
		copies, err = found.Copies(ctx, options)
	}
	return copies, improved, err
}

// finishFixes shows the fixes as the search has left them, and writes the page.
func (a *adviseFlags) finishFixes(p *process, fixes *result.Remedies, improved bool) error {
	if err := terminal.WriteRemediesAfterSearch(p.stdout, fixes, improved); err != nil {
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
