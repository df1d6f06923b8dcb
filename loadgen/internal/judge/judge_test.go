package judge

import (
	"slices"
	"testing"

	"cosmos-loadgen/internal/result"
)

func TestRanking(t *testing.T) {
	inf := result.Infinite
	for name, c := range map[string]struct {
		merits    []result.Merit
		ranking   []int
		ties      int
		criterion result.Criterion
	}{
		"by cost": {[]result.Merit{{Cost: 106}, {Cost: 100}}, []int{1, 0}, 0, result.DecidedByCost},
		"storage aside": {
			[]result.Merit{{Cost: 1010, StorageCost: 900}, {Cost: 1000, StorageCost: 900}},
			[]int{1, 0}, 0, result.DecidedByCost,
		},
		"sound at 25% more": {
			[]result.Merit{{Cost: 100, Fragile: true}, {Cost: 125}}, []int{1, 0}, 0, result.DecidedBySoundness,
		},
		"fragile if far cheaper": {
			[]result.Merit{{Cost: 126}, {Cost: 100, Fragile: true}}, []int{1, 0}, 0, result.DecidedByCost,
		},
		"ten times the load": {
			[]result.Merit{{Cost: 100, NeedAtTenTimes: inf}, {Cost: 105, NeedAtTenTimes: 9}, {Cost: 200}},
			[]int{1, 0, 2}, 1, result.DecidedByTenTimes,
		},
		"max load": {
			[]result.Merit{{Cost: 100, MaxLoad: 20}, {Cost: 100, MaxLoad: inf}},
			[]int{1, 0}, 1, result.DecidedByMaxLoad,
		},
		"charges": {
			[]result.Merit{{Cost: 100, RUPerOperation: 7}, {Cost: 100, RUPerOperation: 5}},
			[]int{1, 0}, 1, result.DecidedByCharge,
		},
		"alike": {[]result.Merit{{Cost: 100}, {Cost: 100}}, []int{0, 1}, 1, result.DecidedByNothing},
		"without sizing": {
			[]result.Merit{{RUPerOperation: 7}, {RUPerOperation: 5}}, []int{1, 0}, 0, result.DecidedByCost,
		},
		"alone": {[]result.Merit{{Cost: 100}}, []int{0}, 0, result.DecidedByOnlyPass},
	} {
		var entries []Entry
		for _, merit := range c.merits {
			entries = append(entries, Entry{Merit: merit})
		}
		throttled := []result.Reason{{Code: result.ReasonThrottled}}
		entries = append(entries, Entry{Merit: result.Merit{Cost: 1}, Reasons: throttled})
		v := Decide(entries)
		if !slices.Equal(v.Ranking, c.ranking) || v.Ties != c.ties || v.DecidedBy != c.criterion {
			t.Errorf("%s: ranking %v with %d ties, by %s", name, v.Ranking, v.Ties, v.DecidedBy)
		}
	}
}

func TestABreachNeedsEnoughSamples(t *testing.T) {
	for _, c := range []struct {
		bad, all float64
		limit    float64
		want     bool
	}{{2, 2, 0.05, false}, {3, 3, 0.05, true}, {6, 100, 0.05, false}, {10, 100, 0.05, true},
		{5200, 100000, 0.05, true}, {1, 1e6, 0, true}, {0, 0, 0, false}, {9, 9, 1, false}} {
		if got := sampleExceeds(c.bad, c.all, c.limit); got != c.want {
			t.Errorf("%g of %g against %g: %v", c.bad, c.all, c.limit, got)
		}
	}
}
