package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/writeup"
)

var mergeCommand = command{
	name: "merge", arguments: "[flags] RESULT...", summary: "Add up the shards of one run and judge the whole",
	examples: []string{"merge results/orders-shard-*.json", "merge --out reports/out results"},
	define: func(flags *pflag.FlagSet) action {
		out := flags.String("out", defaultOut, "write the reports to `DIR`")
		return func(_ context.Context, p *process, args []string) error { return mergeShards(p, args, *out) }
	},
}

func mergeShards(p *process, args []string, out string) error {
	files, err := readShards(args)
	if err != nil {
		return badInput(err)
	}
	merged, err := writeup.Merge(files)
	if err == nil {
		err = store.CheckReports(out, []store.Planned{{Name: merged.Name()}})
	}
	if err != nil {
		return badInput(err)
	}
	printSummary(p, merged)
	if !merged.Valid || !merged.Complete {
		err = errors.New("a shard was cut short or is not valid, so the run decides nothing")
	}
	results := []*result.Result{merged}
	return withGate(results, errors.Join(err, writeReports(p, out, results)))
}

// readShards reads the named result files, and the shards' among those in the named folders.
func readShards(args []string) ([]writeup.ShardFile, error) {
	var files []writeup.ShardFile
	var errs []error
	read := func(path string) {
		stored, err := store.Read(path)
		files = append(files, writeup.ShardFile{Path: path, Result: stored})
		errs = append(errs, err)
	}
	for _, arg := range args {
		entries, err := os.ReadDir(arg)
		if err != nil {
			read(arg)
		}
		for _, entry := range entries {
			if name := entry.Name(); strings.Contains(name, "-shard-") && filepath.Ext(name) == ".json" {
				read(filepath.Join(arg, name))
			}
		}
	}
	if len(files) == 0 {
		return nil, errors.New("name the result files of a run with --shard, or a folder that holds them")
	}
	return files, errors.Join(errs...)
}
