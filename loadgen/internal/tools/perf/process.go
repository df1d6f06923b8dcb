//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
)

// usage is what one process took, and how much it got done.
type usage struct {
	wall, cpu time.Duration
	peakMB    float64
	done      float64
	// result is set for a run of loadgen.
	result *result.Result
}

func (u usage) microsEach() float64 { return float64(u.cpu.Microseconds()) / u.done }

func measureProcess(command *exec.Cmd) (usage, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", command, err, &stderr)
	}
	state := command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1 << 10
	}
	return usage{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime(), peakMB: peak / (1 << 20)}, nil
}

// runLoadgen runs a scenario on so many cores, or on all at 0, and counts its keys' operations as done.
func (s *suite) runLoadgen(scenario string, cores int, flags ...string) (usage, error) {
	return s.runBuild(s.loadgen, scenario, cores, append(flags, "--no-sizing")...)
}

func (s *suite) runBuild(binary, scenario string, cores int, flags ...string) (usage, error) {
	file := filepath.Join(s.dir, "perf.yaml")
	if err := os.WriteFile(file, []byte(scenario), 0o600); err != nil {
		return usage{}, err
	}
	command := exec.Command(binary, append([]string{"run", "--out", s.dir, file}, flags...)...)
	command.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cmp.Or(cores, runtime.NumCPU())))
	u, err := measureProcess(command)
	if err != nil {
		return u, err
	}
	u.result, err = store.Read(filepath.Join(s.dir, "perf.json"))
	if err != nil {
		return u, err
	}
	for _, key := range u.result.Keys {
		u.done += float64(key.Operations)
	}
	return u, nil
}

// medians takes turns among the runs, three times over, so that a drift in the machine's speed meets them all. It
// returns each one's median by CPU for what it got done.
func medians(runs ...func() (usage, error)) ([]usage, error) {
	const rounds = 3
	samples := make([][]usage, len(runs))
	for range rounds {
		for i, run := range runs {
			u, err := run()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], u)
		}
	}
	var middle []usage
	for _, sample := range samples {
		slices.SortFunc(sample, func(a, b usage) int { return cmp.Compare(a.microsEach(), b.microsEach()) })
		middle = append(middle, sample[rounds/2])
	}
	return middle, nil
}
