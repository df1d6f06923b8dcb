package job_test

import (
	"context"
	"testing"

	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/writeup"
)

func TestAnAbandonedModelStillGetsAnIncompleteReport(t *testing.T) {
	s, _ := scenariotest.Source(t, `
container: {throughput: auto}
items: {existing: 100M, fields: {tenant: {distinct: 100}, user: {distinct: 1000}}}
operations: {write: {kind: create}}
load: [{for: 5s, rate: 100}]
growth: {per_day: 1000, horizon: 30d}
designs:
  one: {containers: {main: {key: /tenant}}}
  two: {containers: {main: {key: /tenant}, byUser: {key: /user, copy_of: main}}}`)
	j, err := job.New(s, 1)
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	// Telling of progress holds each study up, as a long step would.
	run := j.Model(ctx, func(float64) {
		interrupt()
		<-t.Context().Done()
	})
	if len(run.Studies) != 2 {
		t.Fatalf("%d studies", len(run.Studies))
	}
	unrun := *run
	unrun.Studies = []*study.Study{study.Unrun(j.Designs[0], 1), study.Unrun(j.Designs[1], 1)}
	if writeup.Of(&unrun).Passed() {
		t.Error("a design passes of which nothing is known")
	}
	for _, r := range []*result.Result{writeup.Of(run), writeup.Of(&unrun)} {
		if r.Complete || r.Problems[0] != "The run was interrupted." {
			t.Errorf("complete %t, problems %q", r.Complete, r.Problems)
		}
		if _, err := store.Write(t.TempDir(), r); err != nil {
			t.Error(err)
		}
	}
}
