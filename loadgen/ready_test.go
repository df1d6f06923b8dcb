package main

import (
	"net/http"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

// Microsoft lists the feeds of databases and of containers as not yet implemented in the emulator.
func TestAServerThatCannotListIsReady(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		gateway := fakegateway.New(fakegateway.Options{StartupAccountOnly: 3})
		server := simulated.NewServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet && (r.URL.Path == "/dbs" || strings.HasSuffix(r.URL.Path, "/colls")) {
				w.WriteHeader(http.StatusNotImplemented)
				return
			}
			gateway.ServeHTTP(w, r)
		}))
		server.Start()
		invoke(t, nil, "run", "--target", server.URL, "--scale", "1", "--no-sizing", "--out", t.TempDir(),
			writeScenario(t, steadyScenario)).expect(t, statusPassed)
	})
}
