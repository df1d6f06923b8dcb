package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"runtime/debug"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/report/render/terminal"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/abandon"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/server/emulator"
	"cosmos-loadgen/loadgen/internal/server/session"
	"cosmos-loadgen/loadgen/internal/writeup"
)

// runLive takes the modelled jobs to the target, one after another, and adds what it measures to their runs.
func (t *target) runLive(ctx context.Context, p *process, runs []*job.Run) error {
	return t.withServer(ctx, p, runs, func() error { return t.runEach(ctx, p, runs) })
}

// withServer calls work once the session has an account for the runs. Under auto there may be none to be had.
func (t *target) withServer(ctx context.Context, p *process, runs []*job.Run, work func() error) (err error) {
	if err := t.chooseParts(ctx, runs); err != nil {
		return err
	}
	if t.account.Endpoint != nil {
		announceLength(p.stderr, t, runs)
	}
	if t.remote {
		writeEstimate(p.stderr, t, runs)
		if !t.yes {
			if err := confirm(ctx, p, "Go on?"); err != nil {
				return err
			}
		}
	}
	p.shield.untilExit()
	if t.account.Endpoint != nil {
		return t.withAccount(ctx, p, work)
	}
	started, err := emulator.Start(ctx, t.emulator)
	if unavailable, ok := errors.AsType[*emulator.UnavailableError](err); ok && t.name == targetAuto {
		why := note.NothingLive.With(unavailable.Reason)
		fmt.Fprintln(p.stderr, format.Printable(why.String()))
		for _, run := range runs {
			run.Note = &why
		}
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, started.Stop()) }()
	announceLength(p.stderr, t, runs)
	t.session.Release = started.Release
	t.account.Endpoint, err = url.Parse(started.Endpoint)
	if err != nil {
		return err
	}
	err = t.withAccount(ctx, p, work)
	if err != nil && ctx.Err() == nil {
		err = errors.Join(err, errors.New(started.Diagnose()))
	}
	return err
}

func (t *target) chooseParts(ctx context.Context, runs []*job.Run) error {
	t.parts = map[*job.Run]session.Part{}
	for _, run := range runs {
		part, err := abandon.OnCancel(ctx, func() (session.Part, error) { return t.session.PartOf(ctx, run.Job) })
		if err != nil {
			return err
		}
		t.parts[run] = part
	}
	return nil
}

func (t *target) withAccount(ctx context.Context, p *process, work func() error) (err error) {
	t.session.Account, err = account.Open(ctx, t.account)
	if err != nil {
		return err
	}
	defer t.session.Account.Close()
	if p.getenv("GOGC") == "" {
		// The SDK makes much garbage and a run keeps little, so by default the collector would hardly pause.
		defer debug.SetGCPercent(debug.SetGCPercent(400))
	}
	return work()
}

func (t *target) runEach(ctx context.Context, p *process, runs []*job.Run) error {
	var errs []error
	for i, run := range runs {
		if !run.Complete() || ctx.Err() != nil {
			continue // the model has said why it could not finish
		}
		err := t.session.Run(ctx, run, t.parts[run])
		if errors.As(err, new(*account.MismatchError)) {
			err = badInput(err)
		}
		for _, cause := range causes(err) {
			if cause != nil {
				errs = append(errs, fmt.Errorf("%s: %w", run.Scenario.File, cause))
			}
		}
		if run.Live != nil {
			printLive(p, writeup.Of(run))
		}
		// A server that has gone, or kept a database, is not given more.
		if err != nil && (!run.Complete() || run.Live == nil || errors.As(err, new(*account.LeftError))) {
			if ctx.Err() == nil {
				errs = append(errs, skipLater(run, runs[i+1:]))
			}
			break
		}
	}
	return errors.Join(errs...)
}

// skipLater says, in the reports and in its error, that a failure cost the later scenarios their live runs.
func skipLater(failed *job.Run, later []*job.Run) error {
	var names []string
	for _, run := range later {
		if run.Complete() {
			run.Note = new(note.LiveSkipped.With())
			names = append(names, run.Scenario.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	failed.SkippedLater = len(names)
	return fmt.Errorf("the server failed in %s, so the later scenarios were skipped, and not run live: %s",
		failed.Scenario.Name, strings.Join(names, ", "))
}

// modelNote stands under the model's figures where they are printed ahead of a live run.
func (t *target) modelNote() *note.Note {
	switch t.name {
	case targetModel:
		return nil
	case targetAuto:
		return new(note.LiveMayFollow.With())
	default:
		return new(note.LiveFollows.With())
	}
}

// worthWriting returns the runs that get reports. A named target never falls back, so the model's figures alone get
// none there, but for the run that an error of the model or Ctrl-C cut short.
func (t *target) worthWriting(ctx context.Context, runs []*job.Run, liveErr error) []*job.Run {
	var kept []*job.Run
	cutShort := false
	for _, run := range runs {
		if run.Live == nil && run.Complete() && t.name != targetModel {
			if !cutShort {
				run.Cut = ctx.Err()
			}
			if liveErr != nil || ctx.Err() != nil {
				run.Note = cmp.Or(run.Note, new(note.EndedBeforeLive.With()))
			}
		}
		cutShort = cutShort || !run.Complete()
		if run.Live != nil || !run.Complete() || t.name == targetModel || t.name == targetAuto {
			kept = append(kept, run)
		}
	}
	return kept
}

// printLive prints what a live run adds to the model's summary.
func printLive(p *process, r *result.Result) {
	if r.Verdict.Basis == result.BasisMeasured {
		printSummary(p, r)
		return
	}
	_ = terminal.WriteLive(p.stdout, r) // a closed pipe must not cost the report files
	fmt.Fprintln(p.stdout)
}
