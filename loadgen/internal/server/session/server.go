package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/abandon"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/server/emulator"
)

// withServer calls work once the session has an account for the runs. If it is optional, there may be none to be had.
func (s *Session) withServer(ctx context.Context, runs []*job.Run, work func() error) (err error) {
	if err := s.chooseParts(ctx, runs); err != nil {
		return err
	}
	if s.Config.Endpoint != nil {
		s.announceLength(runs)
	}
	if s.Remote {
		s.writeEstimate(runs)
	}
	if err := s.Begin(ctx); err != nil {
		return err
	}
	if s.Config.Endpoint != nil {
		return s.withAccount(ctx, work)
	}
	started, err := emulator.Start(ctx, s.Emulator)
	if unavailable, ok := errors.AsType[*emulator.UnavailableError](err); ok && s.Optional {
		why := note.NothingLive.With(unavailable.Reason)
		fmt.Fprintln(s.Log, format.Printable(why.String()))
		for _, run := range runs {
			run.Note = &why
		}
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, started.Stop()) }()
	s.announceLength(runs)
	s.Release = started.Release
	s.Config.Endpoint = started.Endpoint
	err = s.withAccount(ctx, work)
	if err != nil && ctx.Err() == nil {
		err = errors.Join(err, errors.New(started.Diagnose()))
	}
	return err
}

func (s *Session) chooseParts(ctx context.Context, runs []*job.Run) error {
	s.parts = map[*job.Run]Part{}
	for _, run := range runs {
		part, err := abandon.OnCancel(ctx, func() (Part, error) { return s.partOf(ctx, run.Job) })
		if err != nil {
			return err
		}
		s.parts[run] = part
	}
	return nil
}

func (s *Session) withAccount(ctx context.Context, work func() error) (err error) {
	s.account, err = account.Open(ctx, s.Config)
	if err != nil {
		return err
	}
	defer s.account.Close()
	if os.Getenv("GOGC") == "" {
		// The SDK makes much garbage and a run keeps little, so by default the collector would hardly pause.
		defer debug.SetGCPercent(debug.SetGCPercent(400))
	}
	return work()
}
