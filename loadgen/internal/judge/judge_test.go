package judge

import (
	"testing"
)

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
