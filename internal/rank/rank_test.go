package rank

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

var throttled = []result.Reason{{Code: result.ReasonThrottled}}

func TestThePremiumIsAQuarterAtEachLineForFragile(t *testing.T) {
	for want, merit := range map[float64]result.Merit{
		100:    {Cost: 100, MaxLoad: result.Infinite},
		125:    {Cost: 100, MaxLoad: 3},
		106.25: {Cost: 100, MaxLoad: 6},
		250:    {Cost: 200, MaxLoad: result.Infinite, Fullness: 0.8},
		150:    {Cost: 100, MaxLoad: 3, Fullness: 0.8},
	} {
		if got := Score(merit); math.Abs(got-want) > 1e-9 {
			t.Errorf("%+v scores %g, not %g", merit, got, want)
		}
	}
}

func TestRanking(t *testing.T) {
	inf := result.Infinite
	for name, c := range map[string]struct {
		merits    []result.Merit
		ranking   []int
		ties      int
		criterion result.Criterion
	}{
		"by cost":    {[]result.Merit{{Cost: 106}, {Cost: 100}}, []int{1, 0}, 0, result.DecidedByCost},
		"close call": {[]result.Merit{{Cost: 104}, {Cost: 100}}, []int{1, 0}, 1, result.DecidedByCost},
		"storage aside": {
			[]result.Merit{{Cost: 1010, StorageCost: 900}, {Cost: 1000, StorageCost: 900}},
			[]int{1, 0}, 0, result.DecidedByCost,
		},
		"sound at 15% more": {
			[]result.Merit{{Cost: 100, MaxLoad: 3}, {Cost: 115, MaxLoad: inf}}, []int{1, 0}, 0, result.DecidedByMaxLoad,
		},
		"fragile if far cheaper": {
			[]result.Merit{{Cost: 140, MaxLoad: inf}, {Cost: 100, MaxLoad: 3}}, []int{1, 0}, 0, result.DecidedByCost,
		},
		"nearly full": {
			[]result.Merit{{Cost: 100, Fullness: 0.8}, {Cost: 115}}, []int{1, 0}, 0, result.DecidedByLargestValue,
		},
		"max load": {
			[]result.Merit{{Cost: 100, MaxLoad: 20}, {Cost: 100, MaxLoad: inf}},
			[]int{1, 0}, 1, result.DecidedByMaxLoad,
		},
		"charges": {
			[]result.Merit{{Cost: 100, RUPerOperation: 7}, {Cost: 100, RUPerOperation: 5}},
			[]int{1, 0}, 1, result.DecidedByCharge,
		},
		"a hot value": {
			[]result.Merit{{Cost: 100, HotShare: 0.5}, {Cost: 100, HotShare: 0.01}},
			[]int{1, 0}, 1, result.DecidedByHotValue,
		},
		"alike": {
			[]result.Merit{{Cost: 100, HotShare: 0.04}, {Cost: 100, HotShare: 0.01}},
			[]int{0, 1}, 1, result.DecidedByNothing,
		},
		"without sizing": {
			[]result.Merit{{RUPerOperation: 7}, {RUPerOperation: 5}}, []int{1, 0}, 0, result.DecidedByCost,
		},
		"alone": {[]result.Merit{{Cost: 100}}, []int{0}, 0, result.DecidedByOnlyPass},
	} {
		entries := list.Map(c.merits, func(merit result.Merit) Entry { return Entry{Merit: merit} })
		order := Of(append(entries, Entry{Merit: result.Merit{Cost: 1}, Reasons: throttled}))
		if !slices.Equal(order.Ranking, c.ranking) || order.Ties != c.ties || order.DecidedBy != c.criterion {
			t.Errorf("%s: ranking %v with %d ties, by %s", name, order.Ranking, order.Ties, order.DecidedBy)
		}
	}
}

func TestFailingDesignsGoByHowLongTheyLastAndThenByScore(t *testing.T) {
	fullIn := func(days float64) []result.Reason { return []result.Reason{{Code: result.ReasonStorage, Value: days}} }
	entries := []Entry{
		{"breaks a rule", result.Merit{Cost: 1}, []result.Reason{{Code: result.ReasonSplitBatch}}},
		{"no throughput is enough", result.Merit{Cost: result.Infinite}, throttled},
		{"full soon", result.Merit{Cost: 2}, fullIn(30)},
		{"full later", result.Merit{Cost: 3}, fullIn(300)},
		{"short of RU/s, and dear", result.Merit{Cost: 1200}, throttled},
		{"short of RU/s", result.Merit{Cost: 100}, throttled},
	}
	if failing := Of(entries).Failing; !slices.Equal(failing, []int{5, 4, 3, 2, 1, 0}) {
		t.Errorf("the order is %v", failing)
	}
}

// drawEntry draws from few and close figures, where a chain of ties would go wrong.
func drawEntry(random *rand.Rand, name string) Entry {
	oneOf := func(figures ...float64) float64 { return figures[random.IntN(len(figures))] }
	e := Entry{Name: name, Merit: result.Merit{
		Cost:           result.Unbounded(oneOf(100, 100, 103, 106, 109, 125)),
		MaxLoad:        result.Unbounded(oneOf(2.9, 3.1, 10, 40, math.Inf(1), math.Inf(1))),
		Fullness:       oneOf(0, 0, 0.5, 0.85),
		RUPerOperation: oneOf(5, 5.004, 5.008, 7),
		HotShare:       oneOf(0.01, 0.04, 0.3),
	}}
	switch random.IntN(6) {
	case 0:
		e.Reasons = throttled
	case 1:
		e.Reasons = []result.Reason{{Code: result.ReasonStorage, Value: oneOf(0, 90, 400)}}
	}
	return e
}

func namesInOrder(entries []Entry) []string {
	order := Of(entries)
	return list.Map(slices.Concat(order.Ranking, order.Failing), func(i int) string { return entries[i].Name })
}

func TestOtherDesignsNeverChangeTheOrderOfTwo(t *testing.T) {
	random := rand.New(rand.NewPCG(22, 1))
	for range 2000 {
		var all []Entry
		for i := range 8 {
			all = append(all, drawEntry(random, fmt.Sprint("key-", i)))
		}
		want := namesInOrder(all)
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		got := namesInOrder(all[:2+random.IntN(7)])
		want = list.Where(want, func(name string) bool { return slices.Contains(got, name) })
		if !slices.Equal(got, want) {
			t.Fatalf("among all they go %v, and alone %v: %+v", want, got, all)
		}
	}
}
