package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/render/terminal"
	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/migration"
)

var rekeyCommand = command{
	name: "rekey", arguments: "--from A --to B [flags] SCENARIO",
	summary: "Work out what copying a container to another key would take",
	examples: []string{"rekey --from device --to device_day iot",
		"rekey --from device --to device_day --within 30m iot",
		"rekey --from device --to device_day --target emulator iot"},
	define: func(flags *pflag.FlagSet) action {
		r := &rekeyFlags{}
		flags.StringVar(&r.from, "from", "", "the `KEY` that the container has")
		flags.StringVar(&r.to, "to", "", "the `KEY` to move to")
		flags.Func("throughput", "the new container's `RU/s` (default twice the old one's)",
			func(text string) (err error) {
				r.options.Throughput, err = scenario.ParseCount(text)
				return err
			})
		flags.Func("within", "find the least throughput that finishes in this `TIME`, such as 6h or 2d",
			func(text string) (err error) {
				r.options.Within, err = scenario.ParseDuration(text)
				if err == nil && r.options.Within == 0 {
					err = errors.New("it must be more than 0")
				}
				return err
			})
		flags.StringVar(&r.out, "out", defaultOut, "write the page to `DIR`")
		r.target = &targetFlags{flags: flags}
		flags.StringVar(&r.target.name, "target", targetModel,
			"rehearse the copy on `T`: emulator, a URL, or auto; model only works it out")
		r.scenarios = defineScenarioFlags(flags)
		r.scenarios.allowIdle = true
		r.target.defineServer()
		return r.run
	},
}

type rekeyFlags struct {
	scenarios     *scenarioFlags
	target        *targetFlags
	from, to, out string
	options       migration.Options
}

func (r *rekeyFlags) run(ctx context.Context, p *process, args []string) error {
	j, err := r.scenarios.onlyJob(p, args)
	if err != nil {
		return err
	}
	if err := r.check(j); err != nil {
		return badInput(err)
	}
	from, to := j.Design(r.from), j.Design(r.to)
	live, err := r.target.session(p, []*job.Job{j.WithDesigns(from, to)})
	if err != nil {
		return err
	}
	if j.Scenario.Container.Unstated() {
		from, err = study.Sized(ctx, from, j.Load)
		if err != nil {
			return err
		}
		fmt.Fprintf(p.stdout, "The scenario states no throughput, so the old container is modelled at %s.\n\n",
			format.RUPerSecond(from.Layouts()[0].Provisioned()))
	}
	r.options.Load, r.options.Samples = j.Load, j.Samples
	planned, err := migration.New(ctx, from.Pools[0], to.Containers[0], r.options)
	if err != nil {
		return err
	}
	plan := &planned.RekeyPlan
	if err := terminal.WriteRekey(p.stdout, plan); err != nil {
		return err
	}
	var path string
	err = p.shield.during(func() (err error) {
		path, err = store.WriteRekeyPage(r.out, plan)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(p.stdout, "\nPage:", format.Printable(path))
	if r.target.name == targetModel {
		return nil
	}
	rehearsal, err := live.Rehearse(ctx, j.WithDesigns(from, to.WithLayouts(planned.NewLayout)))
	if rehearsal.Rehearsal == nil {
		return err
	}
	rehearsal.Write(p.stdout)
	if !rehearsal.Faithful() {
		return errors.Join(err, errGate)
	}
	return err
}

func (r *rekeyFlags) check(j *job.Job) error {
	if r.from == "" || r.to == "" || r.from == r.to {
		return fmt.Errorf("rekey needs --from and --to, two of the scenario's keys; %s",
			scenario.Suggest("", j.Scenario.KeyNames()))
	}
	if err := errors.Join(checkKey(j.Scenario, "--from", r.from), checkKey(j.Scenario, "--to", r.to)); err != nil {
		return err
	}
	for _, name := range []string{r.from, r.to} {
		if containers := len(j.Design(name).Containers); containers > 1 {
			return fmt.Errorf("rekey moves one container to another key, and %s has %d", name, containers)
		}
	}
	if r.scenarios.flags.Changed("throughput") {
		if err := migration.CheckThroughput(j.Scenario, r.options.Throughput); err != nil {
			return fmt.Errorf("--throughput: %w", err)
		}
	}
	return store.CheckRekeyPage(r.out, j.Scenario.Name, r.from, r.to)
}
