package main

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

// steadyScenario is never throttled, and sends about 240 requests.
const steadyScenario = `
container: {throughput: 6000}
items:
  fields:
    tenantId: {distinct: 50}
operations:
  write: {kind: create, share: 50%}
  read: {kind: read, share: 50%, knows: [id, tenantId]}
load:
  - {for: 2s, rate: 120}
keys:
  tenant: /tenantId
`

// varied returns a scenario with each old text replaced by the new one that follows it.
func varied(scenario string, oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(scenario)
}

// together runs subtests all at once. They mostly wait, and t.Parallel would run only as many as there are cores.
func together(t *testing.T, tests map[string]func(*testing.T)) {
	var group sync.WaitGroup
	for name, test := range tests {
		group.Go(func() { t.Run(name, test) })
	}
	group.Wait()
}

// liveRun is how a run ended. Result is nil if it wrote none.
type liveRun struct {
	invocation
	*result.Result
}

func runUntil(ctx context.Context, t *testing.T, env map[string]string, scenario string, flags ...string) liveRun {
	t.Helper()
	out := t.TempDir()
	ran := liveRun{
		invocation: invokeUntil(ctx, env,
			append([]string{"run", "--no-sizing", "--out", out, writeScenario(t, scenario)}, flags...)...),
	}
	if files, _ := filepath.Glob(filepath.Join(out, "*.json")); len(files) > 0 {
		ran.Result = readResult(t, files[0])
	}
	return ran
}

// runAt runs a scenario at full size on a fake gateway.
func runAt(t *testing.T, server *fakegateway.Server, scenario string, flags ...string) liveRun {
	t.Helper()
	return runUntil(t.Context(), t, nil, scenario,
		append([]string{"--target", server.URL, "--scale", "1"}, flags...)...)
}

// onWellBehaved runs a test that calls runWellBehaved: in real time on a real image, and else in simulated time.
func onWellBehaved(t *testing.T, test func(*testing.T)) {
	t.Helper()
	if os.Getenv("LOADGEN_TEST_IMAGE") != "" {
		test(t)
		return
	}
	simulated.Run(t, test)
}

// runWellBehaved runs a scenario on the emulator image that LOADGEN_TEST_IMAGE names, and then returns no server, or
// else on a fake gateway.
func runWellBehaved(t *testing.T, scenario string) (liveRun, *fakegateway.Server) {
	t.Helper()
	if image := os.Getenv("LOADGEN_TEST_IMAGE"); image != "" {
		pull := cmp.Or(os.Getenv("LOADGEN_PULL"), "missing")
		return runUntil(t.Context(), t, nil, scenario, "--target", "emulator", "--image", image, "--pull", pull,
			"--scale", "1"), nil
	}
	server := fakegateway.Simulate(t, fakegateway.Options{})
	return runAt(t, server, scenario), server
}

func (r liveRun) expectNoReport(t *testing.T) {
	t.Helper()
	if r.Result != nil {
		t.Errorf("a report was written, of the target %+v", r.Target)
	}
}

func (r liveRun) expectNoErrors(t *testing.T) {
	t.Helper()
	for _, key := range r.Keys {
		if f := cmp.Or(key.Live, &key.Figures); len(f.Errors) > 0 || f.Operations == 0 || f.Wire == nil {
			t.Errorf("%s: %d operations, with the errors %v", key.Name, f.Operations, f.Errors)
		}
	}
}

// expectAccounted checks the wire's counts against the report's, and against the server's log if there is one.
func (r liveRun) expectAccounted(t *testing.T, server *fakegateway.Server) {
	t.Helper()
	for _, key := range r.Keys {
		f := cmp.Or(key.Live, &key.Figures)
		w := f.Wire
		if w.Forwarded+w.AnsweredLocally+w.Refused != f.Requests {
			t.Errorf("%s: %+v does not add up to %d requests", key.Name, *w, f.Requests)
		}
		if server == nil {
			continue
		}
		seen := requestsWhere(server, func(r fakegateway.Request) bool {
			return r.Container == key.Name || r.Container[2:] == key.Name
		})
		if want := w.Forwarded + w.Warmup + w.Loading + w.FurtherPages; int64(len(seen)) != want {
			t.Errorf("%s: the server saw %d requests, and %+v accounts for %d", key.Name, len(seen), *w, want)
		}
	}
}

func requestsWhere(server *fakegateway.Server, keep func(fakegateway.Request) bool) []fakegateway.Request {
	return slices.DeleteFunc(server.Requests(), func(r fakegateway.Request) bool { return !keep(r) })
}

func ofKind(kind fakegateway.Kind) func(fakegateway.Request) bool {
	return func(r fakegateway.Request) bool { return r.Kind == kind }
}

func expectNoDatabase(t *testing.T, server *fakegateway.Server) {
	t.Helper()
	if left := server.Databases(); len(left) > 0 {
		t.Errorf("databases were left: %v", left)
	}
}

func expectNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4g, want %.4g within %.4g", what, got, want, tolerance)
	}
}

// onceRunning calls act when the server has had so many creates, which only the schedule sends.
func onceRunning(t *testing.T, server *fakegateway.Server, creates int, act func()) {
	ctx := t.Context()
	go func() {
		for ctx.Err() == nil && len(requestsWhere(server, ofKind(fakegateway.Create))) < creates {
			time.Sleep(10 * time.Millisecond)
		}
		act()
	}()
}
