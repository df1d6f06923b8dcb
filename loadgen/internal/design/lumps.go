package design

import (
	"math"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// lumps are the values that retire, and whose items fall on a key value all together, by chance.
type lumps struct {
	// one is a single such value's items, and mean those that all of them bring on average.
	one, mean inflows
	// odds is the chance that one of them falls here.
	odds float64
}

// bytesOn is what the fullest of the key values that they fall on holds above the mean.
func (l *lumps) bytesOn(day float64) float64 {
	if len(l.one) == 0 {
		return 0
	}
	// Blom's estimate of the largest of so many normal draws.
	values := 1 / l.odds
	deviations := math.Sqrt2 * math.Erfinv(1-1.25/(min(values, 1e12)+0.25))
	one := l.one.bytesOn(day) * (1 - l.odds)
	return max(one, deviations*math.Sqrt(one*l.mean.bytesOn(day)))
}

// churnOf returns that of an item's key value, which holds some fields whole.
func (w *weigher) churnOf(item *traffic.Item, whole scenario.FieldSet) traffic.Churn {
	churn := item.Churn(whole)
	for i := range w.Key.Levels {
		for _, part := range templateFor(&w.Key.Levels[i], item).Parts {
			if part.Kind == scenario.PartHash {
				churn.AddBuckets(item, whole, part.Field, part.Buckets)
			}
		}
	}
	return churn
}
