// Command loadgen compares Azure Cosmos DB partition keys under one skewed stream of operations.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/server/account"
)

// process is what a command has of the world, so that tests can drive a whole command.
type process struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	// settings is the user's folder for them, or empty if there is none.
	settings string
	// dial, if set, replaces the network on the way to an account.
	dial account.Dial
	// isRemote tells an account elsewhere, which may cost money, from a server on this machine.
	isRemote func(endpoint *url.URL) bool
	entra    func() (azcore.TokenCredential, error)
	// samples, if set, replaces the size of the traffic's samples.
	samples int
	shield  *shield
}

// command is one of loadgen's verbs.
type command struct {
	name, arguments, summary string
	// examples are shown by --help, each after "loadgen ".
	examples []string
	// define declares the flags and returns what runs once they are parsed.
	define func(flags *pflag.FlagSet) action
}

type action func(ctx context.Context, p *process, args []string) error

// everydayCommands is how many of the commands, from the first, most people need.
const everydayCommands = 4

var commands = []command{initCommand, checkCommand, runCommand, adviseCommand, diagnoseCommand, rekeyCommand,
	proxyCommand, exportCommand, reportCommand, compareCommand, mergeCommand, cleanCommand, versionCommand}

func main() {
	// A closed terminal or pipe must clean up as Ctrl-C does.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A later Ctrl-C ends the process at once. One that comes sooner is more likely a wrapper's echo of the first.
	context.AfterFunc(ctx, func() { time.AfterFunc(3*time.Second, stop) })
	signal.Ignore(syscall.SIGPIPE)
	p := &process{
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, shield: newShield(),
		isRemote: func(endpoint *url.URL) bool { return !account.IsLoopback(endpoint) },
		entra:    func() (azcore.TokenCredential, error) { return azidentity.NewDefaultAzureCredential(nil) },
	}
	p.settings, _ = os.UserConfigDir()
	status := executeOrStop(ctx, p, os.Args[1:])
	stop()
	os.Exit(status)
}

// execute runs a command line and returns its exit status.
func execute(ctx context.Context, p *process, args []string) int {
	err := dispatch(ctx, p, args)
	if served, ok := errors.AsType[servedEnd](err); ok {
		err = served.failure
	} else if ctx.Err() != nil {
		err = errors.Join(withoutCancellation(err), errInterrupted)
	}
	if err != nil && !onlyGate(err) {
		for line := range strings.Lines(err.Error()) {
			fmt.Fprintln(p.stderr, format.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
	return statusOf(err)
}

func dispatch(ctx context.Context, p *process, args []string) error {
	if len(args) == 0 {
		writeOverview(p.stderr)
		return badInput(errors.New("name a command"))
	}
	switch args[0] {
	case "help", "--help", "-h":
		if len(args) == 1 {
			writeOverview(p.stdout)
			return nil
		}
		args = []string{args[1], "--help"}
	case "--version":
		args = []string{versionCommand.name}
	}
	names := list.Map(commands, func(c command) string { return c.name })
	index := slices.Index(names, args[0])
	if index < 0 {
		return badInputf("no command is named %q; %s", args[0], scenario.Suggest(args[0], names))
	}
	return commands[index].execute(ctx, p, args[1:])
}
