package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/observed"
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
	errs = append(errs, f.setLength(s), f.setThrottle(s), f.setContainers(s, jobs), f.setShard(s, jobs))
	for _, j := range jobs {
		errs = append(errs, s.CheckDesigns(j))
	}
	return s, badInput(errors.Join(errs...))
}

func (f *targetFlags) setLength(s *session.Session) (err error) {
	if !f.flags.Changed("for") {
		return nil
	}
	s.Length, err = scenario.ParseDuration(f.length)
	switch {
	case err != nil:
		return fmt.Errorf("--for is %q; %w", f.length, err)
	case s.Length < time.Second:
		return fmt.Errorf("--for is %q; it must be 1s or more, since budgets are counted by the second", f.length)
	case f.shard != "":
		return errors.New("--for cannot go with --shard: merging gives a measured verdict, which needs the " +
			"whole scenario")
	}
	return nil
}

// setThrottle takes --throttle and --scale. Where no throttle is named, a remote account or a user's database has the
// server's.
func (f *targetFlags) setThrottle(s *session.Session) (err error) {
	throttle := result.Throttle(f.throttle)
	if err := oneOf("--throttle", throttle, result.ThrottleModel, result.ThrottleServer); err != nil && throttle != "" {
		return err
	}
	s.Governed = throttle == result.ThrottleModel || throttle == "" && !s.Remote && s.Database == ""
	if f.scale != "auto" {
		s.Scale, err = strconv.ParseFloat(f.scale, 64)
		if err != nil || !(s.Scale >= 1e-6 && s.Scale <= 1) {
			return fmt.Errorf("--scale is %q; it must be auto, or a number from 0.000001 to 1", f.scale)
		}
	}
	switch {
	case s.Governed:
		return f.refuse("--throttle server", "database")
	case s.Optional:
		return errors.New("--throttle server needs a server: name the emulator or a URL as --target")
	case s.Scale != 0 && s.Scale != 1:
		return errors.New("--scale cannot shrink a server's own budgets; under --throttle server, use --load or a " +
			"smaller container")
	}
	s.Scale = 1
	return nil
}

func (f *targetFlags) setContainers(s *session.Session, jobs []*job.Job) error {
	if f.database == "" {
		return f.refuse("--database", "containers")
	}
	if len(jobs) != 1 {
		return fmt.Errorf("--database holds the containers of one scenario, and %d were named", len(jobs))
	}
	s.Containers = map[string]string{}
	for _, pair := range f.containers {
		key, name, _ := strings.Cut(pair, "=")
		if name == "" {
			return fmt.Errorf("--containers takes KEY=NAME, not %q", pair)
		}
		if err := checkKey(jobs[0].Scenario, "--containers", key); err != nil {
			return err
		}
		s.Containers[key] = name
	}
	users := map[string]string{}
	for _, key := range jobs[0].Scenario.KeyNames() {
		name := s.ExistingName(key)
		if other, taken := users[name]; taken {
			return fmt.Errorf("the keys %s and %s would share the container %s, and so its throughput",
				other, key, name)
		}
		users[name] = key
	}
	return nil
}

// setShard takes --shard and --start-at, which may be empty.
func (f *targetFlags) setShard(s *session.Session, jobs []*job.Job) (err error) {
	if f.startAt != "" {
		s.StartAt, err = time.Parse(time.RFC3339, f.startAt)
		switch {
		case err != nil:
			return fmt.Errorf("--start-at is %q; write a time with its zone, such as %s",
				f.startAt, time.Now().Add(5*time.Minute).UTC().Format(time.RFC3339))
		case time.Now().After(s.StartAt):
			return fmt.Errorf("--start-at %s has passed", f.startAt)
		case len(jobs) > 1:
			return fmt.Errorf("--start-at starts one scenario, and %d were named", len(jobs))
		}
	}
	if f.shard == "" {
		return nil
	}
	shard := &s.Shard
	_, _ = fmt.Sscanf(f.shard, "%d/%d", &shard.Index, &shard.Count) // what it leaves unread fails the next check
	switch {
	case fmt.Sprintf("%d/%d", shard.Index, shard.Count) != f.shard || shard.Index < 0 || shard.Index >= shard.Count ||
		shard.Count > observed.MaxShards:
		return fmt.Errorf("--shard is %q; write I/N, with I from 0 to N-1 and N at most %s",
			f.shard, format.Count(observed.MaxShards))
	case s.Database == "" || f.startAt == "":
		return errors.New("--shard needs --database and --start-at, so that all shards meet the same containers " +
			"at the same time")
	}
	return nil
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
