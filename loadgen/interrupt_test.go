package main

import (
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

// stuck is an output that holds up whoever writes to it until it is closed, as a long computation would.
type stuck chan struct{}

func (s stuck) Write([]byte) (int, error) {
	<-s
	return 0, io.ErrClosedPipe
}

func TestACommandThatIgnoresItsContextIsStopped(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		interrupt()
		stdout := make(stuck)
		defer close(stdout)
		var stderr sharedText
		began := time.Now()
		status := executeOrStop(ctx, newProcess("", stdout, &stderr, nil), []string{"version"})
		invocation{status: status, stderr: stderr.String()}.expect(t, statusInterrupted, "interrupted")
		if took := time.Since(began); took >= time.Second {
			t.Errorf("it took %v of simulated time", took)
		}
	})
}

func TestStoppingWaitsForASlowCleanUpAndTheReport(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		gateway := fakegateway.New(fakegateway.Options{})
		var removed atomic.Bool
		server := simulated.NewServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodDelete && !strings.Contains(r.URL.Path, "/colls") {
				time.Sleep(5 * stopDelay)
				removed.Store(true)
			}
			gateway.ServeHTTP(w, r)
		}))
		server.Start()
		time.AfterFunc(10*time.Second, interrupt)
		out := t.TempDir()
		var printed sharedText
		status := executeOrStop(ctx, newProcess("", &printed, &printed, nil), []string{
			"run", "--target", server.URL, "--scale", "0.1", "--no-sizing", "--out", out,
			writeScenario(t, varied(steadyScenario, "2s", "30s")),
		})
		invocation{status: status, stdout: printed.String()}.expect(t, statusInterrupted, "Report:")
		if !removed.Load() || readResult(t, filepath.Join(out, "test.json")).Complete {
			t.Errorf("the database was removed: %v\n%s", removed.Load(), printed.String())
		}
	})
}
