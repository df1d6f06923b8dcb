package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/server/emulator"
	"cosmos-loadgen/loadgen/internal/server/session"
)

const (
	targetAuto     = "auto"
	targetModel    = string(result.TargetModel)
	targetEmulator = string(result.TargetEmulator)

	defaultConcurrency, maxConcurrency = 512, 20_000
)

// targetFlags say where a run's operations go.
type targetFlags struct {
	flags                 *pflag.FlagSet
	name, scale, throttle string
	emulator              emulator.Options
	concurrency           int
	database              string
	containers            []string
	shard, startAt        string
	length                string
	*accountFlags
}

func defineTargetFlags(flags *pflag.FlagSet) *targetFlags {
	f := &targetFlags{flags: flags}
	flags.StringVar(&f.name, "target", targetAuto, "send the operations to `T`: model, emulator, a URL, or auto, "+
		"which is the emulator if Docker and its image can be had and else the model")
	return f
}

func (f *targetFlags) defineServer() {
	flags := f.flags
	flags.StringVar(&f.length, "for", "",
		"shorten each scenario's live run to `D`, such as 30s, with every phase in proportion; "+
			"the verdict still comes from the whole scenario")
	flags.StringVar(&f.scale, "scale", "auto", "under the governor, multiply the live rates and budgets by `F`, "+
		"from above 0 to 1; auto fits them to the server's speed")
	flags.StringVar(&f.throttle, "throttle", "",
		"take 429s and charges from `SOURCE`: model (the governor, and the default on loopback) or server")
	flags.StringVar(&f.emulator.Image, "image", "",
		"start the emulator from the image `REF` in place of the pinned one")
	definePull(flags, &f.emulator.Pull)
	flags.IntVar(&f.concurrency, "concurrency", defaultConcurrency, "keep at most `N` requests on the wire")
	f.accountFlags = defineAccountFlags(flags)
}

func definePull(flags *pflag.FlagSet, pull *emulator.PullPolicy) {
	flags.StringVar((*string)(pull), "pull", string(emulator.PullMissing), "pull the image `WHEN`: missing or never")
}

// defineExisting declares the flags of a run in containers that exist.
func (f *targetFlags) defineExisting() {
	flags := f.flags
	flags.StringVar(&f.database, "database", "",
		"use the existing containers of the database `NAME`, one named after each key, and leave the items there")
	flags.StringSliceVar(&f.containers, "containers", nil, "name those containers otherwise: `KEY=NAME,...`")
	flags.StringVar(&f.shard, "shard", "",
		"send only part `I/N` of the operations, with I from 0 to N-1; merge adds the parts up")
	flags.StringVar(&f.startAt, "start-at", "",
		"begin at `TIME`, such as 2027-03-30T12:00:00Z, so that shards run together")
}

// modelNote stands under the model's figures where they are printed ahead of a live run.
func (f *targetFlags) modelNote() *note.Note {
	switch f.name {
	case targetModel:
		return nil
	case targetAuto:
		return new(note.LiveMayFollow.With())
	default:
		return new(note.LiveFollows.With())
	}
}

// session reports all that is wrong with the flags at once.
func (f *targetFlags) session(p *process, jobs []*job.Job) (*session.Session, error) {
	s := &session.Session{
		Server:   job.Server{Database: f.database},
		Emulator: f.emulator,
		Optional: f.name == targetAuto || f.name == targetModel,
		Log:      p.stderr,
	}
	s.Emulator.Log = p.stderr
	s.Begin = func(ctx context.Context) error {
		if s.Remote && !f.yes {
			if err := confirm(ctx, p, "Go on?"); err != nil {
				return err
			}
		}
		p.shield.untilExit()
		return nil
	}
	errs := []error{oneOf("--pull", f.emulator.Pull, emulator.PullMissing, emulator.PullNever)}
	if f.concurrency < 1 || f.concurrency > maxConcurrency {
		errs = append(errs, fmt.Errorf("--concurrency is %d; it must lie between 1 and %s",
			f.concurrency, format.Count(maxConcurrency)))
	}
	if s.Optional || f.name == targetEmulator {
		s.Image = cmp.Or(f.emulator.Image, emulator.DefaultImage)
		s.Config = account.Config{Key: emulator.PublicKey, Timeout: f.timeout}
		errs = append(errs, f.checkTimeout(), f.refuse("a URL as --target", "auth", "ca-file", "database", "start-at"))
	} else {
		var err error
		s.Config, err = f.config(p, f.name, targetAuto, targetModel, targetEmulator)
		if err != nil {
			return nil, badInput(errors.Join(append(errs, err)...))
		}
		s.Endpoint = s.Config.Endpoint.String()
		s.Remote = p.isRemote(s.Config.Endpoint)
	}
	s.Config.Concurrency = f.concurrency
	errs = append(errs, f.setLength(s), f.setThrottle(s), f.setContainers(s, jobs))
	errs = append(errs, s.SetShard(f.shard, f.startAt, jobs))
	for _, j := range jobs {
		errs = append(errs, s.CheckDesigns(j))
	}
	return s, badInput(errors.Join(errs...))
}

func (f *targetFlags) setLength(s *session.Session) error {
	if !f.flags.Changed("for") {
		return nil
	}
	err := s.SetLength(f.length)
	if err == nil && f.shard != "" {
		return errors.New("--for cannot go with --shard: merging gives a measured verdict, which needs the " +
			"whole scenario")
	}
	return err
}

func (f *targetFlags) setThrottle(s *session.Session) error {
	throttle := result.Throttle(f.throttle)
	if err := oneOf("--throttle", throttle, result.ThrottleModel, result.ThrottleServer); err != nil && throttle != "" {
		return err
	}
	if err := s.SetThrottle(throttle, f.scale); err != nil || !s.Governed {
		return err
	}
	return f.refuse("--throttle server", "database")
}

func (f *targetFlags) setContainers(s *session.Session, jobs []*job.Job) error {
	if f.database == "" {
		return f.refuse("--database", "containers")
	}
	if len(jobs) != 1 {
		return fmt.Errorf("--database holds the containers of one scenario, and %d were named", len(jobs))
	}
	names := map[string]string{}
	for _, pair := range f.containers {
		key, name, _ := strings.Cut(pair, "=")
		if name == "" {
			return fmt.Errorf("--containers takes KEY=NAME, not %q", pair)
		}
		if err := checkKey(jobs[0].Scenario, "--containers", key); err != nil {
			return err
		}
		names[key] = name
	}
	return s.SetContainers(names, jobs[0].Scenario.KeyNames())
}

// refuse is the error for flags that were given without what they need.
func (f *targetFlags) refuse(needs string, names ...string) error {
	var errs []error
	for _, name := range names {
		if f.flags.Changed(name) {
			errs = append(errs, fmt.Errorf("--%s needs %s", name, needs))
		}
	}
	return errors.Join(errs...)
}

func oneOf[Word ~string](flag string, value Word, allowed ...Word) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	words := list.Map(allowed, func(word Word) string { return string(word) })
	return fmt.Errorf("%s is %q; %s", flag, value, scenario.Suggest(string(value), words))
}

func (f *accountFlags) checkTimeout() error {
	if f.timeout < time.Millisecond || f.timeout > 10*time.Minute {
		return fmt.Errorf("--timeout is %v; it must lie between 1ms and 10m", format.Duration(f.timeout))
	}
	return nil
}
