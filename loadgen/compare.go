package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/reports"
)

var compareCommand = command{
	name: "compare", arguments: "[flags] OLD NEW",
	summary: "Compare two result files or folders, and fail on a regression",
	examples: []string{"compare last-night reports/out",
		"compare --format html --output changes.html last-night reports/out"},
	define: func(flags *pflag.FlagSet) action {
		c := &compareFlags{}
		flags.StringVar(&c.format, "format", "text", "write `FORM`: text, markdown or html")
		flags.StringVar(&c.output, "output", "", "write to `FILE` in place of standard output")
		flags.Float64Var(&c.tolerance, "tolerance", 1, "multiply what a figure may move by `X`")
		flags.BoolVar(&c.requireAll, "require-all", false, "exit with 3 if a scenario of OLD has no result in NEW")
		return c.run
	},
}

var comparisonForms = map[string]func(*reports.Comparison, io.Writer) error{
	"text":     (*reports.Comparison).WriteText,
	"markdown": (*reports.Comparison).WriteMarkdown,
	"md":       (*reports.Comparison).WriteMarkdown,
	"html":     (*reports.Comparison).WriteHTML,
}

type compareFlags struct {
	format, output string
	tolerance      float64
	requireAll     bool
}

func (c *compareFlags) run(_ context.Context, p *process, args []string) error {
	form := comparisonForms[c.format]
	switch {
	case len(args) != 2:
		return badInputf("compare takes two result files or folders, the old and the new")
	case form == nil:
		return badInputf("--format is %q; choose from text, markdown, html", c.format)
	case !(c.tolerance >= 0):
		return badInputf("--tolerance is %s; it must be 0 or more", strconv.FormatFloat(c.tolerance, 'f', -1, 64))
	}
	if c.output != "" {
		if err := store.CheckComparisonFile(c.output); err != nil {
			return badInput(err)
		}
	}
	before, beforeErr := store.ReadAll(args[0])
	after, afterErr := store.ReadAll(args[1])
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return badInput(err)
	}
	comparison, err := reports.Compare(before, after, c.tolerance)
	if err != nil {
		return badInput(err)
	}
	if c.output == "" {
		err = form(comparison, p.stdout)
	} else {
		p.shield.untilExit()
		err = store.WriteFile(c.output, func(w io.Writer) error { return form(comparison, w) })
	}
	switch {
	case err != nil:
		return err
	case comparison.Undecided:
		return errors.New("a scenario's old or new runs are all incomplete or not valid, so it cannot be compared")
	case c.requireAll && len(comparison.Missing()) > 0:
		return fmt.Errorf("%s has no result of %s", args[1], format.Printable(format.List(comparison.Missing())))
	case comparison.Regressions() > 0:
		return errGate
	}
	return nil
}
