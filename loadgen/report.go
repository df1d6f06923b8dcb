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
	"cosmos-loadgen/reports"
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
				return rewriteIndex(p, args[0], flags.Changed("out") || *anonymize)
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
	if results, err := reports.ReadAll(dir); len(results) == 0 {
		return badInput(err)
	}
	if err := reports.CheckReports(dir, nil); err != nil {
		return badInput(err)
	}
	p.shield.untilExit()
	path, err := reports.WriteIndex(dir)
	if err == nil {
		fmt.Fprintln(p.stdout, "Index:", format.Printable(path))
	}
	return err
}

func rewriteReports(p *process, files []string, out string, anonymize bool) error {
	if len(files) == 0 {
		return badInputf("name a result file, such as %s/leaderboard.json", defaultOut)
	}
	var results []*reports.Result
	var planned []reports.Planned
	var errs []error
	for _, file := range files {
		result, err := reports.Read(file)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		if anonymize {
			result = reports.Anonymize(result)
			// A name of its own keeps it from replacing the result that it came from.
			result.Run.Label = strings.TrimPrefix(result.Run.Label+"-anonymized", "-")
		}
		results = append(results, result)
		planned = append(planned, reports.Planned{Name: result.Name(), Source: file})
	}
	if err := errors.Join(errs...); err != nil {
		return badInput(err)
	}
	if err := reports.CheckReports(out, planned); err != nil {
		return badInput(err)
	}
	for _, result := range results {
		printSummary(p, result)
	}
	return writeReports(p, out, results)
}

func printSummary(p *process, result *reports.Result) {
	_ = reports.WriteTerminal(p.stdout, result) // a closed pipe must not cost the report files
	fmt.Fprintln(p.stdout)
}

// writeReports writes every form of every result, and the index, and says where they are.
func writeReports(p *process, dir string, results []*reports.Result) error {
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
	for _, result := range results {
		path, err := reports.Write(dir, result)
		announce("Report:", path, err)
	}
	writeIndex := reports.WriteAnonymizedIndex
	if slices.ContainsFunc(results, func(r *reports.Result) bool { return !r.Run.Anonymized }) {
		writeIndex = reports.WriteIndex
	}
	path, err := writeIndex(dir)
	announce("Index: ", path, err)
	return errors.Join(errs...)
}

// writeRunReports is writeReports, but a result that Ctrl-C cut short never replaces a complete one. If it holds
// measurements, which cannot be had again, it goes to a folder of its own, where compare and merge do not look.
func writeRunReports(ctx context.Context, p *process, dir string, results []*reports.Result) error {
	var inPlace, aside []*reports.Result
	for _, result := range results {
		if ctx.Err() == nil || result.Complete || !reports.HasComplete(dir, result.Name()) {
			inPlace = append(inPlace, result)
			continue
		}
		fmt.Fprintf(p.stderr, "The earlier, complete report of %s stays.\n", format.Printable(result.Name()))
		if result.Target.Kind != reports.TargetModel {
			aside = append(aside, result)
		}
	}
	return errors.Join(writeReports(p, dir, inPlace), writeReports(p, filepath.Join(dir, "interrupted"), aside))
}
