package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
)

// It is not parallel, so that every goroutine that starts meanwhile is its own.
func TestServerFaultsNameTheirCauseAndLeakNothing(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	long := varied(writesOnlyScenario, "2s", "5m")
	// keeps checks that the run ended early with status 3, and reported what it had measured.
	keeps := func(t *testing.T, ran liveRun, cause string, texts ...string) {
		t.Helper()
		ran.expect(t, statusUnfinished, texts...)
		live := ran.Keys[0].Live
		if ran.Complete || ran.Valid || live.Operations == live.FailedOperations || live.Errors[cause] == 0 ||
			!strings.Contains(ran.Problems[0], texts[0]) {
			t.Errorf("complete %t, valid %t, %d operations, %d failed, errors %v, problems %q",
				ran.Complete, ran.Valid, live.Operations, live.FailedOperations, live.Errors, ran.Problems)
		}
		if strings.Contains(ran.stdout+ran.stderr, "\x1b") {
			t.Error("the server's bytes reached the terminal")
		}
	}
	together(t, map[string]func(*testing.T){
		"dies": func(t *testing.T) {
			server := fakegateway.Start(t, fakegateway.Options{ExitAfterRequests: 20})
			keeps(t, runAt(t, server, long), "network", "the server stopped serving", "the connection failed",
				"loadgen clean --target "+server.URL)
		},
		"hangs": func(t *testing.T) {
			server := fakegateway.Start(t, fakegateway.Options{})
			onceRunning(t, server, 20, func() { server.Stall(time.Hour) })
			keeps(t, runAt(t, server, long, "--timeout", "2s"), "timeout", "no answer within 2s")
			expectNoDatabase(t, server)
		},
		"sends garbage": func(t *testing.T) {
			server := fakegateway.Start(t, fakegateway.Options{GarbageShare: 1, SpareFirst: 20})
			keeps(t, runAt(t, server, long), "garbage", "not the JSON that Cosmos DB sends")
			expectNoDatabase(t, server)
		},
		"sends no HTTP": func(t *testing.T) {
			server := fakegateway.Start(t, fakegateway.Options{NotHTTPShare: 1, SpareFirst: 20})
			keeps(t, runAt(t, server, long), "garbage", "is not HTTP")
			expectNoDatabase(t, server)
		},
		"garbles some answers of every kind": func(t *testing.T) {
			server := fakegateway.Start(t, fakegateway.Options{GarbageShare: 0.1})
			ran := runAt(t, server, everyKindScenario, "--keys", "tenant")
			ran.expect(t, statusUnfinished, "not valid", "garbage")
			ran.expectAccounted(t, server)
		},
		"pages for ever": func(t *testing.T) {
			server := fakegateway.Start(t, fakegateway.Options{EmptyPages: 1 << 30})
			ran := runAt(t, server, varied(steadyScenario, "[id, tenantId]", "[id]", "120", "10"))
			ran.expect(t, statusUnfinished, "the pages of a query do not end")
			ran.expectAccounted(t, server)
		},
		"dies while loading": func(t *testing.T) {
			ran := runAt(t, fakegateway.Start(t, fakegateway.Options{ExitAfterRequests: 20}), steadyScenario)
			ran.expect(t, statusUnfinished, "loading an item", "the connection failed")
			ran.expectNoReport(t)
		},
		"hangs when probed": func(t *testing.T) {
			server := fakegateway.Start(t, fakegateway.Options{})
			server.Stall(time.Hour)
			runAt(t, server, steadyScenario, "--scale", "auto", "--timeout", "2s").expect(t, statusUnfinished,
				"probing", "no answer within 2s")
			expectNoDatabase(t, server)
		},
		"is not Cosmos DB": func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				_, _ = w.Write([]byte("<html>"))
			}))
			defer server.Close()
			ran := runUntil(t.Context(), t, nil, steadyScenario, "--target", server.URL)
			ran.expect(t, statusUnfinished, "not the JSON that Cosmos DB sends")
			if strings.Contains(ran.stderr, "loadgen clean") {
				t.Errorf("nothing was created, so nothing is to be cleaned:\n%s", ran.stderr)
			}
		},
	})
}
