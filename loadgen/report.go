package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/anonymize"
	"cosmos-loadgen/internal/report/render/terminal"
	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
)

var reportCommand = command{
	name: "report", arguments: "[flags] RESULT... | FOLDER",
	summary: "Write the reports again from stored result files, or a folder's index with its trend",
	examples: []string{"report reports/out/leaderboard.json",
		"report --anonymize --out shareable reports/out/tenants.json", "report nights"},
	define: func(flags *pflag.FlagSet) action {
		out := flags.String("out", defaultOut, "write the reports to `DIR`")
		anonymize := flags.Bool("anonymize", false, "replace real values everywhere, the embedded scenario included")
		return func(_ context.Context, p *process, args []string) error {
			if len(args) == 1 && isFolder(args[0]) {
				typedOut := flags.Changed("out") && *out != p.getenv("LOADGEN_OUT")
				return rewriteIndex(p, args[0], typedOut || *anonymize)
			}
			return rewriteReports(p, args, *out, *anonymize)
		}
	},
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func rewriteIndex(p *process, dir string, hasFlags bool) error {
	if hasFlags {
		return badInputf("%s is a folder, whose index is written in place; --out and --anonymize take result files",
			dir)
	}
	// A damaged result among sound ones is named in the index.
	if results, err := store.ReadAll(dir); len(results) == 0 {
		return badInput(err)
	}
	if err := store.CheckReports(dir, nil); err != nil {
		return badInput(err)
	}
	p.shield.untilExit()
	path, err := store.WriteIndex(dir)
	if err == nil {
		fmt.Fprintln(p.stdout, "Index:", format.Printable(path))
	}
	return err
}

func rewriteReports(p *process, files []string, out string, anonymized bool) error {
	if len(files) == 0 {
		return badInputf("name a result file, such as %s/leaderboard.json", defaultOut)
	}
	var results []*result.Result
	var planned []store.Planned
	var errs []error
	for _, file := range files {
		r, err := store.Read(file)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		if anonymized {
			r = anonymize.Result(r)
			// A name of its own keeps it from replacing the result that it came from.
			r.Run.Label = strings.TrimPrefix(r.Run.Label+"-anonymized", "-")
		}
		results = append(results, r)
		planned = append(planned, store.Planned{Name: r.Name(), Source: file})
	}
	if err := errors.Join(errs...); err != nil {
		return badInput(err)
	}
	if err := store.CheckReports(out, planned); err != nil {
		return badInput(err)
	}
	for _, r := range results {
		printVerdict(p, r, len(results) > 1)
	}
	return writeReports(p, out, results)
}

// printVerdict gives one of several results only a line.
func printVerdict(p *process, r *result.Result, several bool) {
	if several {
		_ = terminal.WriteLine(p.stdout, r) // a closed pipe must not cost the report files
	} else {
		printSummary(p, r)
	}
}

func printSummary(p *process, r *result.Result) {
	_ = terminal.WriteSummary(p.stdout, r) // a closed pipe must not cost the report files
	fmt.Fprintln(p.stdout)
}

// writeReports writes every form of every result, and the index, and says where they are.
func writeReports(p *process, dir string, results []*result.Result) error {
	if len(results) == 0 {
		return nil
	}
	p.shield.untilExit()
	var errs []error
	announce := func(label, path string, err error) {
		errs = append(errs, err)
		if err == nil {
			fmt.Fprintln(p.stdout, label, format.Printable(path))
		}
	}
	for _, r := range results {
		path, err := store.Write(dir, r)
		announce("Report:", path, err)
	}
	writeIndex := store.WriteAnonymizedIndex
	if slices.ContainsFunc(results, func(r *result.Result) bool { return !r.Run.Anonymized }) {
		writeIndex = store.WriteIndex
	}
	path, err := writeIndex(dir)
	announce("Index: ", path, err)
	return errors.Join(errs...)
}

// writeRunReports is writeReports, but a result that Ctrl-C cut short never replaces a complete one. If it holds
// measurements, which cannot be had again, it goes to a folder of its own, where compare and merge do not look.
func writeRunReports(ctx context.Context, p *process, dir string, results []*result.Result) error {
	var inPlace, aside []*result.Result
	for _, r := range results {
		if ctx.Err() == nil || r.Complete || !store.HasComplete(dir, r.Name()) {
			inPlace = append(inPlace, r)
			continue
		}
		fmt.Fprintf(p.stderr, "The earlier, complete report of %s stays.\n", format.Printable(r.Name()))
		if r.Target.Kind != result.TargetModel {
			aside = append(aside, r)
		}
	}
	return errors.Join(writeReports(p, dir, inPlace), writeReports(p, filepath.Join(dir, store.Interrupted), aside))
}
