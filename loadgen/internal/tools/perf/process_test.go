//go:build unix

package perf

import (
	"bytes"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"cosmos-loadgen/reports"
)

var (
	loadgen = flag.String("loadgen", "../../../../bin/loadgen", "the `binary` to measure")
	vegeta  = flag.String("vegeta", "../../../../bin/vegeta", "the `binary` of vegeta")

	bareLoopAt  = flag.String("bare-loop", "", "be the bare azcosmos loop, against this `URL`")
	bareRate    = flag.Int("bare-rate", 0, "the bare loop's requests a second, or 0 for as many as it can")
	bareProxyAt = flag.String("bare-proxy", "", "be the bare reverse proxy, before this `URL`")
)

// TestMain lets a benchmark start this binary again, as the program that loadgen is set beside.
func TestMain(m *testing.M) {
	flag.Parse()
	var err error
	switch {
	case *bareLoopAt != "":
		err = bareLoop(*bareLoopAt, *bareRate)
	case *bareProxyAt != "":
		err = bareProxy(*bareProxyAt)
	default:
		m.Run()
	}
	if err != nil {
		log.Fatal(err)
	}
}

// usage is what one process took, and how many operations or requests it got done.
type usage struct {
	seconds, cpuSeconds float64
	peakMB              float64
	done                float64
}

func (u usage) microsEach() float64 { return 1e6 * u.cpuSeconds / u.done }

// report gives a figure of the subject, and its ratio to that of the base. The ratio's name leaves the unit out, since
// benchstat would convert megabytes.
func report(b *testing.B, figure, unit string, subject, base float64) {
	b.ReportMetric(0, "ns/op") // the time of both together says nothing
	b.ReportMetric(subject/base, figure+"-ratio")
	b.ReportMetric(subject, figure+"-"+unit)
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func cpuSeconds(state *os.ProcessState) float64 {
	return (state.UserTime() + state.SystemTime()).Seconds()
}

// measure runs a process to its end. Linux counts this one's peak memory into the child's, so the benchmarks that
// report memory come before those whose servers make it grow.
func measure(b *testing.B, command *exec.Cmd) usage {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		b.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	state := command.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1 << 10
	}
	return usage{seconds: time.Since(start).Seconds(), cpuSeconds: cpuSeconds(state), peakMB: peak / (1 << 20)}
}

// run measures `loadgen run`, and counts its keys' operations as done.
func run(b *testing.B, scenario string, flags ...string) (usage, *reports.Result) {
	dir := b.TempDir()
	file := filepath.Join(dir, "perf.yaml")
	check(b, os.WriteFile(file, []byte(scenario), 0o600))
	u := measure(b, exec.Command(*loadgen, append([]string{"run", "--out", dir, file}, flags...)...))
	result, err := reports.Read(filepath.Join(dir, "perf.json"))
	check(b, err)
	for _, key := range result.Keys {
		u.done += float64(key.Operations)
	}
	return u, result
}

// long marks what -short leaves out.
func long(b *testing.B) {
	if testing.Short() {
		b.Skip("it takes a minute or more")
	}
}
