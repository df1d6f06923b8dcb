package writeup_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/writeup"
)

func modelled(t *testing.T) *job.Run {
	t.Helper()
	s, _ := scenariotest.Source(t, scenariotest.OneTenant)
	j, err := job.New(s, 1)
	if err != nil {
		t.Fatal(err)
	}
	j.NoSizing = true
	return j.Model(t.Context(), func(float64) {})
}

func TestFiguresFollowFromTheScenario(t *testing.T) {
	r := writeup.Of(modelled(t))
	hot := r.Keys[0]
	even := r.Keys[1]
	if hot.Pass || !even.Pass || !slices.Equal(r.Verdict.Ranking, []string{"id"}) ||
		r.Verdict.Basis != result.BasisModel {
		t.Fatalf("verdict %+v", r.Verdict)
	}
	// Three standard deviations of 4,000 Poisson arrivals are under 5%.
	scenariotest.Within(t, "operations", float64(even.Operations), 200*20, 0.05)
	scenariotest.Within(t, "RU", even.RU, 10*float64(even.Operations), 0)
	scenariotest.Within(t, "the hot key's demand", hot.DemandRU, even.RU, 0)
	scenariotest.Within(t, "a partition's budget", even.Budget, 4000/4, 0)
	scenariotest.Within(t, "the even key's utilization", even.Utilization, 2000.0/4000, 0.05)
	scenariotest.Within(t, "the hot key's utilization", hot.Utilization, 1000.0/4000, 0.01)
	scenariotest.Within(t, "the tenant's share", hot.HotValues[0].Share, 1, 0)
	for _, partition := range even.Partitions {
		scenariotest.Within(t, "a partition's width", partition.Width, 0.25, 0)
		scenariotest.Within(t, "a partition's RU", partition.RU, even.RU/4, 0.1)
	}
	if got := hot.Partitions[hot.HotValues[0].Partition].Requests; got != hot.Requests {
		t.Errorf("the tenant's partition had %d of %d requests", got, hot.Requests)
	}
}

func TestARunThatWasCutShortSaysWhy(t *testing.T) {
	run := modelled(t)
	for cause, want := range map[error]string{
		context.Canceled:                 "The run was interrupted.",
		errors.New("the server is gone"): "The run ended early: the server is gone.",
	} {
		run.Cut = cause
		if r := writeup.Of(run); r.Complete || !slices.Equal(r.Problems, []string{want}) {
			t.Errorf("complete %t, problems %q, want %q", r.Complete, r.Problems, want)
		}
	}
}
