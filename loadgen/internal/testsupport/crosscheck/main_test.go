package crosscheck

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/generator"
)

var (
	binary    = flag.String("loadgen", "", "the loadgen to check; by default it is built from the checkout")
	firstSeed = flag.Int("first", 1, "the first seed under -full or -scenarios")
	seedCount = flag.Int("scenarios", 0, "how many seeds each test draws; by default a few")
	full      = flag.Bool("full", false, "draw as many seeds as make crosscheck does")
	keepIn    = flag.String("keep", "", "a folder to keep the scenarios and results in")
	toShrink  = flag.Int("shrink", -1, "how many misses are shrunk; by default one, if the test fails")
)

// workDir holds the scenarios and their results.
var workDir string

func TestMain(m *testing.M) {
	flag.Parse()
	debug.SetGCPercent(200) // the reference makes much that it soon drops
	if err := runIn(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runIn(m *testing.M) error {
	if testing.Short() {
		// All the work is in another process, where the race detector sees nothing.
		return nil
	}
	scratch, err := os.MkdirTemp("", "crosscheck")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	workDir = scratch
	if *keepIn != "" {
		workDir = *keepIn
	}
	if *binary == "" {
		// There it is linked only if it has changed. Windows needs the ending, and no other system minds it.
		*binary = filepath.FromSlash("../../../../bin/test/crosscheck/loadgen.exe")
		build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", *binary,
			"cosmos-loadgen/loadgen")
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building loadgen: %w\n%s", err, out)
		}
	}
	if m.Run() != 0 {
		return errors.New("the crosscheck failed")
	}
	return nil
}

// lookAtSources lists loadgen's folders. go test cannot see what another process builds, and would otherwise keep a
// result after those have changed.
var lookAtSources = sync.OnceValue(func() error {
	var errs []error
	look := func(_ string, _ fs.DirEntry, err error) error { return err }
	for _, dir := range []string{"loadgen", "reports", "internal"} {
		errs = append(errs, filepath.WalkDir("../../../../"+dir, look))
	}
	return errors.Join(errs...)
})

// cores lets as many seeds be checked at once as there are cores. The tests run side by side and share them, so that
// none idles while a test waits for its last seed.
var cores = make(chan struct{}, runtime.GOMAXPROCS(0))

// eachSeed calls check for each seed, on all cores: for the few, or under -full for many.
func eachSeed(t *testing.T, few []int, many int, check func(seed int)) (count int) {
	t.Helper()
	if err := lookAtSources(); err != nil {
		t.Fatal(err)
	}
	seeds := few
	if *seedCount > 0 || *full {
		seeds = nil
		for i := range cmp.Or(*seedCount, many) {
			seeds = append(seeds, *firstSeed+i)
		}
	}
	var checks sync.WaitGroup
	for _, seed := range seeds {
		cores <- struct{}{}
		checks.Go(func() {
			defer func() { <-cores }()
			check(seed)
		})
	}
	checks.Wait()
	return len(seeds)
}

// errRefused is loadgen's answer to a scenario that it will not run.
var errRefused = errors.New("loadgen refused the scenario")

// longestRun is some fifty times what a run takes.
const longestRun = 90 * time.Second

// run is one run of loadgen on the model.
type run struct {
	*result.Result
	scenarioFile, resultFile string
}

// runModel writes a scenario under a name that no other run has, and runs it.
func runModel(s generator.Scenario, name string, flags ...string) (run, error) {
	out := filepath.Join(workDir, name)
	if err := os.MkdirAll(out, 0o755); err != nil {
		return run{}, err
	}
	file, err := s.Write(workDir, name)
	if err != nil {
		return run{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), longestRun)
	defer cancel()
	arguments := append([]string{"run", "--target", "model", "--out", out, file}, flags...)
	command := exec.CommandContext(ctx, *binary, arguments...)
	// The seeds already keep every core busy. The what-ifs go by a variable, which an earlier release passes over.
	command.Env = append(os.Environ(), "GOMAXPROCS=1", "LOADGEN_NO_WHAT_IFS=true")
	output, err := command.CombinedOutput()
	const noKeyPasses, badInput = 1, 2
	switch status := command.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return run{}, fmt.Errorf("loadgen had not finished after %v", longestRun)
	case status == badInput && !strings.Contains(string(output), "goroutine "):
		return run{}, fmt.Errorf("%w: %s", errRefused, strings.TrimSpace(string(output)))
	case err != nil && status != noKeyPasses:
		return run{}, fmt.Errorf("%w: %s", err, output)
	}
	r := run{scenarioFile: file, resultFile: filepath.Join(out, name+".json")}
	r.Result, err = store.Read(r.resultFile)
	return r, err
}
