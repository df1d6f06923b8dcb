package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/server/emulator"
	"cosmos-loadgen/loadgen/internal/server/session"
	"cosmos-loadgen/loadgen/internal/writeup"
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
	image, pull           string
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

// defineLive declares the flags that only live targets have, which help lists last.
func (f *targetFlags) defineLive() {
	f.defineServer()
	f.defineExisting()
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
	flags.StringVar(&f.image, "image", "", "start the emulator from the image `REF` in place of the pinned one")
	flags.StringVar(&f.pull, "pull", string(emulator.PullMissing), "pull the image `WHEN`: missing or never")
	flags.IntVar(&f.concurrency, "concurrency", defaultConcurrency, "keep at most `N` requests on the wire")
	f.accountFlags = defineAccountFlags(flags)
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

// target is the checked flags.
type target struct {
	// parts holds what the server is sent of each run.
	parts    map[*job.Run]session.Part
	name     string
	emulator emulator.Options
	// account has no Endpoint unless the target is a URL.
	account account.Config
	// session has no Account yet.
	session session.Session
	// remote marks an endpoint where a run may cost money.
	remote, yes bool
}

// resolve reports all that is wrong with the flags at once.
func (f *targetFlags) resolve(p *process, jobs []*job.Job) (*target, error) {
	t := &target{
		name: f.name, yes: f.yes,
		emulator: emulator.Options{
			Image: cmp.Or(f.image, emulator.DefaultImage),
			Pull:  emulator.PullPolicy(f.pull),
			Log:   p.stderr,
		},
		session: session.Session{Server: job.Server{Database: f.database}, Log: p.stderr},
	}
	errs := []error{oneOf("--pull", f.pull, string(emulator.PullMissing), string(emulator.PullNever))}
	if f.concurrency < 1 || f.concurrency > maxConcurrency {
		errs = append(errs, fmt.Errorf("--concurrency is %d; it must lie between 1 and %s",
			f.concurrency, format.Count(maxConcurrency)))
	}
	if slices.Contains([]string{targetAuto, targetModel, targetEmulator}, f.name) {
		t.session.Image = t.emulator.Image
		t.account = account.Config{Key: emulator.PublicKey, Timeout: f.timeout}
		errs = append(errs, f.checkTimeout(), f.refuse("a URL as --target", "auth", "ca-file", "database", "start-at"))
	} else {
		var err error
		t.account, err = f.config(p, f.name, targetAuto, targetModel, targetEmulator)
		if err != nil {
			return nil, badInput(errors.Join(append(errs, err)...))
		}
		t.session.Endpoint = t.account.Endpoint.String()
		t.remote = isRemote(t.account.Endpoint)
	}
	t.account.Concurrency = f.concurrency
	errs = append(errs, f.resolveLength(t), f.resolveThrottle(t), f.resolveContainers(t, jobs), f.resolveShard(t, jobs))
	for _, j := range jobs {
		errs = append(errs, t.checkDesigns(j))
	}
	return t, badInput(errors.Join(errs...))
}

// checkDesigns refuses the designs that a server which throttles cannot be given as they are written.
func (t *target) checkDesigns(j *job.Job) error {
	if t.session.Governed {
		return nil
	}
	var errs []error
	if slices.ContainsFunc(j.Designs, (*design.Design).Unstated) {
		errs = append(errs, fmt.Errorf("%s: --throttle server needs container.throughput, "+
			"since loadgen does not choose what to spend", j.Scenario.File))
	}
	for _, d := range j.Designs {
		if why := t.obstacle(d); why != "" {
			errs = append(errs, fmt.Errorf("%s: %s %s, or leave it out with --keys", j.Scenario.File, d.Name, why))
		}
	}
	return errors.Join(errs...)
}

func (t *target) obstacle(d *design.Design) string {
	const cannotCreate = ", which the SDK cannot create for --throttle server; use --throttle model"
	if t.session.Database != "" {
		if len(d.Containers()) > 1 {
			return "has several containers, and --database and --shard take one for each design; run without them"
		}
		return ""
	}
	for _, c := range d.Containers() {
		if c.Scenario.Container.Offer.Redistribution != nil {
			return "has redistributed throughput" + cannotCreate
		}
		if c.IsCopy() && c.Role().Index {
			return "has a global secondary index" + cannotCreate
		}
	}
	return ""
}

func (f *targetFlags) resolveLength(t *target) (err error) {
	if !f.flags.Changed("for") {
		return nil
	}
	t.session.For, err = scenario.ParseDuration(f.length)
	switch {
	case err != nil:
		return fmt.Errorf("--for is %q; %w", f.length, err)
	case t.session.For < time.Second:
		return fmt.Errorf("--for is %q; it must be 1s or more, since budgets are counted by the second", f.length)
	case f.shard != "":
		return errors.New("--for cannot go with --shard: merging gives a measured verdict, which needs the " +
			"whole scenario")
	}
	return nil
}

func (f *targetFlags) resolveThrottle(t *target) error {
	const byModel, byServer = string(result.ThrottleModel), string(result.ThrottleServer)
	throttle := byModel
	if t.remote || f.database != "" {
		throttle = byServer
	}
	throttle = cmp.Or(f.throttle, throttle)
	if err := oneOf("--throttle", throttle, byModel, byServer); err != nil {
		return err
	}
	server := &t.session.Server
	server.Governed = throttle == byModel
	if f.scale != "auto" {
		var err error
		server.Scale, err = strconv.ParseFloat(f.scale, 64)
		if err != nil || !(server.Scale >= 1e-6 && server.Scale <= 1) {
			return fmt.Errorf("--scale is %q; it must be auto, or a number from 0.000001 to 1", f.scale)
		}
	}
	switch {
	case server.Governed:
		return f.refuse("--throttle server", "database")
	case t.name == targetModel || t.name == targetAuto:
		return errors.New("--throttle server needs a server: name the emulator or a URL as --target")
	case server.Scale != 0 && server.Scale != 1:
		return errors.New("--scale cannot shrink a server's own budgets; under --throttle server, use --load or a " +
			"smaller container")
	}
	server.Scale = 1
	return nil
}

func (f *targetFlags) resolveContainers(t *target, jobs []*job.Job) error {
	if f.database == "" {
		return f.refuse("--database", "containers")
	}
	if len(jobs) != 1 {
		return fmt.Errorf("--database holds the containers of one scenario, and %d were named", len(jobs))
	}
	s := jobs[0].Scenario
	t.session.Containers = map[string]string{}
	for _, pair := range f.containers {
		key, name, _ := strings.Cut(pair, "=")
		if name == "" {
			return fmt.Errorf("--containers takes KEY=NAME, not %q", pair)
		}
		if err := checkKey(s, "--containers", key); err != nil {
			return err
		}
		t.session.Containers[key] = name
	}
	users := map[string]string{}
	for _, key := range s.KeyNames() {
		name := cmp.Or(t.session.Containers[key], key)
		if other, taken := users[name]; taken {
			return fmt.Errorf("the keys %s and %s would share the container %s, and so its throughput",
				other, key, name)
		}
		users[name] = key
	}
	return nil
}

func (f *targetFlags) resolveShard(t *target, jobs []*job.Job) (err error) {
	if f.startAt != "" {
		t.session.StartAt, err = time.Parse(time.RFC3339, f.startAt)
		switch {
		case err != nil:
			return fmt.Errorf("--start-at is %q; write a time with its zone, such as %s",
				f.startAt, time.Now().Add(5*time.Minute).UTC().Format(time.RFC3339))
		case time.Now().After(t.session.StartAt):
			return fmt.Errorf("--start-at %s has passed", f.startAt)
		case len(jobs) > 1:
			return fmt.Errorf("--start-at starts one scenario, and %d were named", len(jobs))
		}
	}
	if f.shard == "" {
		return nil
	}
	shard := &t.session.Shard
	_, _ = fmt.Sscanf(f.shard, "%d/%d", &shard.Index, &shard.Count) // whatever it leaves unread fails the next check
	switch {
	case fmt.Sprintf("%d/%d", shard.Index, shard.Count) != f.shard || shard.Index < 0 || shard.Index >= shard.Count ||
		shard.Count > writeup.MaxShards:
		return fmt.Errorf("--shard is %q; write I/N, with I from 0 to N-1 and N at most %s",
			f.shard, format.Count(writeup.MaxShards))
	case f.database == "" || f.startAt == "":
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

func oneOf(flag, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q; %s", flag, value, scenario.Suggest(value, allowed))
}

func (f *accountFlags) checkTimeout() error {
	if f.timeout < time.Millisecond || f.timeout > 10*time.Minute {
		return fmt.Errorf("--timeout is %v; it must lie between 1ms and 10m", format.Duration(f.timeout))
	}
	return nil
}
