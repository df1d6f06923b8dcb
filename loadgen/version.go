package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// version is set by the Makefile.
var version string

var versionCommand = command{
	name: "version", summary: "Print loadgen's version and those of its file formats",
	define: func(*pflag.FlagSet) action {
		return func(_ context.Context, p *process, _ []string) error {
			fmt.Fprintf(p.stdout, "loadgen %s (scenario format %d, result format %d, %s %s/%s)\n",
				toolVersion(), scenario.FormatVersion, result.FormatVersion, runtime.Version(), runtime.GOOS,
				runtime.GOARCH)
			return nil
		}
	},
}

func toolVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
