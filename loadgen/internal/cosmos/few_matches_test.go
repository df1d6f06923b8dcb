package cosmos

import (
	"math"
	"testing"
)

func TestAFewMatchesPassTheFilterByChance(t *testing.T) {
	t.Parallel()
	// Six of a user's 20 items pass, and a third of those lie here: each of the 20 does one time in ten.
	q := Query{Matches: 6, Among: 20, Limit: 2, ItemBytes: 100 * KB, ByChance: true}
	none, one := math.Pow(0.9, 20), 20*0.1*math.Pow(0.9, 19)
	want := firstPageRU + (2-2*none-one)*ResultRU(q.ItemBytes)
	if _, got := q.At(1.0 / 3); math.Abs(got-want) > 1e-9 {
		t.Errorf("a partition is charged %v RU, want %v", got, want)
	}
}

func TestAPageEndsByChanceWhereTheMeanFillsIt(t *testing.T) {
	t.Parallel()
	q := Query{Matches: 401, Page: 200, ItemBytes: KB, ByChance: true}
	want := firstPageRU + laterPageRU/2 + 200.5*ResultRU(KB)
	if pages, each := q.At(0.5); math.Abs(float64(pages)*each-want) > 1e-6 {
		t.Errorf("a partition is charged %v times %v RU, want %v in all", pages, each, want)
	}
}
