package live_test

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/server/session"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
	"cosmos-loadgen/loadgen/internal/writeup"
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

// played is a governed run at full size, as its result tells it.
type played struct {
	*result.Result
	server *fakegateway.Server
}

// play sends a scenario to a new server. The run must be whole and valid, count every request and leave nothing.
func play(t *testing.T, options fakegateway.Options, scenario string) played {
	t.Helper()
	return playOn(t, fakegateway.Simulate(t, options), scenario, func(*session.Session) {})
}

func playOn(t *testing.T, server *fakegateway.Server, scenario string, adjust func(*session.Session)) played {
	t.Helper()
	parsed, source := scenariotest.Source(t, scenario)
	j := &job.Job{
		Scenario: parsed, Source: source, Designs: design.All(parsed, source), Load: 1, NoSizing: true,
		Engine: study.Exact,
	}
	s := &session.Session{
		Server: job.Server{Endpoint: server.URL, Governed: true, Scale: 1},
		Config: account.Config{
			Endpoint: &url.URL{Scheme: "http", Host: server.Listener.Addr().String()}, Key: fakegateway.PublicKey,
			Timeout: 10 * time.Second, Concurrency: 512, Dial: simulated.Dial,
		},
		Begin: func(context.Context) error { return nil },
		Log:   io.Discard,
	}
	adjust(s)
	run := j.Model(t.Context(), func(float64) {})
	if err := errors.Join(run.Err, s.Run(t.Context(), []*job.Run{run}, func(*job.Run) {})); err != nil {
		t.Fatal(err)
	}
	if left := server.Databases(); len(left) > 0 {
		t.Errorf("databases were left: %v", left)
	}
	ran := played{writeup.Of(run), server}
	ran.expectAccounted(t)
	return ran
}

// expectAccounted checks the wire's counts against the result's, and against the server's log.
func (p played) expectAccounted(t *testing.T) {
	t.Helper()
	for _, key := range p.Keys {
		w := key.Live.Wire
		if w.Forwarded+w.AnsweredLocally+w.Refused != key.Live.Requests {
			t.Errorf("%s: %+v does not add up to %d requests", key.Name, *w, key.Live.Requests)
		}
		seen := requestsWhere(p.server, func(r fakegateway.Request) bool { return r.Container[2:] == key.Name })
		if want := w.Forwarded + w.Warmup + w.Loading + w.FurtherPages; int64(len(seen)) != want {
			t.Errorf("%s: the server saw %d requests, and %+v accounts for %d", key.Name, len(seen), *w, want)
		}
	}
}

func (p played) expectPassed(t *testing.T, want bool) {
	t.Helper()
	if p.Passed() != want {
		t.Errorf("passed is %t: %+v", !want, p.Keys[0].Reasons)
	}
}

func (p played) expectNoErrors(t *testing.T) {
	t.Helper()
	for _, key := range p.Keys {
		if len(key.Live.Errors) > 0 || key.Live.Operations == 0 {
			t.Errorf("%s: %d operations, with the errors %v", key.Name, key.Live.Operations, key.Live.Errors)
		}
	}
}

// playClean is play for a scenario that passes without an error.
func playClean(t *testing.T, options fakegateway.Options, scenario string) played {
	t.Helper()
	ran := play(t, options, scenario)
	ran.expectPassed(t, true)
	ran.expectNoErrors(t)
	return ran
}

func requestsWhere(server *fakegateway.Server, keep func(fakegateway.Request) bool) []fakegateway.Request {
	return slices.DeleteFunc(server.Requests(), func(r fakegateway.Request) bool { return !keep(r) })
}

func ofKind(kind fakegateway.Kind) func(fakegateway.Request) bool {
	return func(r fakegateway.Request) bool { return r.Kind == kind }
}

func writeRows(t *testing.T, rows string) string {
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
