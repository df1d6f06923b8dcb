package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/loadgen/internal/server/account"
)

var cleanCommand = command{
	name: "clean", arguments: "--target URL [flags]",
	summary: "List and remove the databases that killed runs left on an account",
	examples: []string{"clean --target http://127.0.0.1:8081",
		"clean --target https://NAME.documents.azure.com --older-than 2h --yes"},
	define: func(flags *pflag.FlagSet) action {
		c := &cleanFlags{}
		flags.StringVar(&c.target, "target", "", "the account's `URL`")
		flags.DurationVar(&c.olderThan, "older-than", 0,
			"spare databases younger than `D`, whose runs may still be going")
		flags.BoolVar(&c.dryRun, "dry-run", false, "only list them")
		c.accountFlags = defineAccountFlags(flags)
		return c.run
	},
}

type cleanFlags struct {
	*accountFlags
	target    string
	olderThan time.Duration
	dryRun    bool
}

func (c *cleanFlags) run(ctx context.Context, p *process, args []string) error {
	if len(args) > 0 {
		return badInputf("clean takes no arguments; name the account with --target")
	}
	config, err := c.config(p, c.target)
	if err != nil {
		return badInput(err)
	}
	opened, err := account.Open(ctx, config)
	if err != nil {
		return err
	}
	defer opened.Close()
	leftovers, err := opened.Leftovers(ctx)
	if err != nil {
		return err
	}
	leftovers = slices.DeleteFunc(leftovers, func(l account.Leftover) bool {
		return c.olderThan > 0 && time.Since(l.Created) < c.olderThan
	})
	if len(leftovers) == 0 {
		fmt.Fprintf(p.stdout, "There is nothing to remove on %s.\n", config.Endpoint)
		return nil
	}
	for _, l := range leftovers {
		fmt.Fprintf(p.stdout, "%s, created %v ago\n", l.Name, format.Hours(time.Since(l.Created).Hours()))
	}
	if c.dryRun {
		return nil
	}
	if p.isRemote(config.Endpoint) && !c.yes {
		if err := confirm(ctx, p, "A run that is still going would lose its database. Remove these?"); err != nil {
			return err
		}
	}
	p.shield.untilExit()
	var errs []error
	for _, l := range leftovers {
		if ctx.Err() != nil {
			break
		}
		err := l.Remove()
		errs = append(errs, err)
		if err == nil {
			fmt.Fprintln(p.stdout, "Removed", l.Name)
		}
	}
	return errors.Join(errs...)
}
