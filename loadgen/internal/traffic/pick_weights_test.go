package traffic

import (
	"math"
	"testing"
)

func TestAPickIsAmongAllItemsWhereNoneHasItsValues(t *testing.T) {
	// The second cohort has a tenth of the items, and all that have the values.
	// Of ln 2 expected, half the time none is.
	for having, want := range map[float64]float64{1e-8: 0.1, math.Ln2: 0.55, 50: 1} {
		items := []float64{900, 100}
		preferIfAny(items, []float64{0, having})
		if got := items[1] / (items[0] + items[1]); math.Abs(got-want) > 1e-6 {
			t.Errorf("with %g such items the cohort gets %g of the picks, want %g", having, got, want)
		}
	}
}
