package judge

import (
	"slices"
	"testing"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// runOf is an empty run of one phase, of one operation, on one partition of 1,000 RU/s.
func runOf(phase traffic.Span, offer cosmos.Offer) *outcome.Tally {
	limits := scenario.Limits{Throttled: 0.05, Failed: 0.001, Lag: 5 * time.Second}
	s := &scenario.Scenario{Limits: limits, Operations: []scenario.Operation{{Name: "write", Limits: limits}}}
	offer.Mode, offer.Throughput = cosmos.Manual, 1000
	layout := cosmos.Layout{Ranges: cosmos.EvenRanges(1), Offer: offer, Scale: 1}
	t := outcome.NewBrief(s, traffic.Schedule{phase}, layout)
	for i := range t.Windows {
		t.Windows[i].Partitions = make([]outcome.PartitionLoad, 1)
		t.Windows[i].Operations = make([]outcome.OperationCounts, 1)
	}
	return t
}

// writes are what became of some writes of 10 RU.
type writes struct {
	count, throttled, failed int64
	lag                      time.Duration
}

func (c writes) fill(w *outcome.Window) {
	ru := 10 * float64(c.count)
	w.Partitions[0] = outcome.PartitionLoad{
		Requests: c.count - c.failed + c.throttled, Throttled: c.throttled, DemandRU: ru, SquaredRU: 10 * ru,
	}
	w.Operations[0].Counts = outcome.Counts{Operations: c.count, Failed: c.failed}
	w.Lag = c.lag
}

func halfAMinuteOf(c writes) *outcome.Tally {
	t := runOf(traffic.Span{Name: "day", Start: time.Minute, End: 90 * time.Second, Steady: true}, cosmos.Offer{})
	c.fill(&t.Windows[0])
	return t
}

func codesOf(reasons []result.Reason) []result.ReasonCode {
	var codes []result.ReasonCode
	for _, r := range reasons {
		codes = append(codes, r.Code)
	}
	return codes
}

func TestACountedDemandIsOverBudgetBeyondItsError(t *testing.T) {
	// The budget serves 3,000 writes, and n - 1.645 √n passes that at 3,092.
	for count, want := range map[int64][]result.ReasonCode{3091: nil, 3092: {result.ReasonOverBudget}} {
		if got := codesOf(Load(halfAMinuteOf(writes{count: count}))); !slices.Equal(got, want) {
			t.Errorf("%d writes break %v, want %v", count, got, want)
		}
	}
}

func TestARunOverrulesTheLongRunOnlyBeyondChance(t *testing.T) {
	for name, c := range map[string]struct {
		writes writes
		want   []result.ReasonCode
	}{
		"a cluster of 429s": {writes{count: 3000, throttled: 3000, failed: 30}, nil},
		// n - 4 √n passes 3,000 at 3,228.
		"demand within four errors": {writes{count: 3227}, nil},
		"demand beyond them":        {writes{count: 3228}, []result.ReasonCode{result.ReasonOverBudget}},
		"two failures of two":       {writes{count: 2, failed: 2}, nil},
		"most operations fail":      {writes{count: 1000, failed: 900}, []result.ReasonCode{result.ReasonFailed}},
		"fourteen times the budget": {
			writes{count: 42_000, throttled: 400_000, failed: 38_000},
			[]result.ReasonCode{result.ReasonThrottled, result.ReasonOverBudget, result.ReasonFailed},
		},
		// 2,500 writes are off by 500 RU, or half a second. Four of those and a second come on top of the limit.
		"a lag by chance": {writes{count: 2500, lag: 7900 * time.Millisecond}, nil},
		"a lag beyond it": {writes{count: 2500, lag: 8100 * time.Millisecond}, []result.ReasonCode{result.ReasonLag}},
	} {
		reasons := Reconcile(nil, halfAMinuteOf(c.writes))
		unmarked := slices.ContainsFunc(reasons, func(r result.Reason) bool { return !r.AgainstLongRun })
		if !slices.Equal(codesOf(reasons), c.want) || unmarked {
			t.Errorf("%s: got %+v, want %v against the long run", name, reasons, c.want)
		}
	}
}

func TestABurstBankIsJudgedOverItsWholeSpike(t *testing.T) {
	overloaded := writes{count: 8400, throttled: 50_000, failed: 2400}
	wanted := map[int][]result.ReasonCode{2: nil, 50: {result.ReasonThrottled, result.ReasonFailed}}
	for emptyMinutes, want := range wanted {
		ran := runOf(traffic.Span{Name: "sale", End: time.Hour, Spike: true}, cosmos.Offer{Burst: true})
		for i := range ran.Windows {
			writes{count: 8400}.fill(&ran.Windows[i])
			if i >= len(ran.Windows)-emptyMinutes {
				overloaded.fill(&ran.Windows[i])
			}
		}
		if got := codesOf(Reconcile(nil, ran)); !slices.Equal(got, want) {
			t.Errorf("a bank that is empty for the last %d minutes breaks %v, want %v", emptyMinutes, got, want)
		}
	}
}

func TestABreachThatTheLongRunExplainsIsNotAgainstIt(t *testing.T) {
	ran := halfAMinuteOf(writes{count: 6000})
	ran.Schedule = append(ran.Schedule, traffic.Span{Name: "dawn"}, traffic.Span{Name: "night", Start: time.Hour})
	for name, c := range map[string]struct {
		longRun result.Reason
		against bool
	}{
		"the same phase":   {result.Reason{Code: result.ReasonThrottled, Phase: "day"}, false},
		"an earlier phase": {result.Reason{Code: result.ReasonThrottled, Phase: "dawn"}, false},
		"a later phase":    {result.Reason{Code: result.ReasonThrottled, Phase: "night"}, true},
	} {
		reasons := Reconcile([]result.Reason{c.longRun}, ran)
		against := slices.ContainsFunc(reasons, func(r result.Reason) bool { return r.AgainstLongRun })
		if len(reasons) == 0 || against != c.against {
			t.Errorf("where the long run fails in %s, the reasons are %+v", name, reasons)
		}
	}
}
