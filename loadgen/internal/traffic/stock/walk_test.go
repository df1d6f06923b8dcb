package stock

import (
	"math"
	"testing"
)

func TestATimeToLiveKeepsSweptValuesMoreEven(t *testing.T) {
	// A value grows for one TTL after a sweep, and is swept at k times its size. For k = 1.25 it lasts 1.254 TTLs, at
	// a mean size of 0.638.
	s := Stratum{Undeleted: &Life{TTLDays: 100}}
	s.Eras = []Era{{End: Never, InsertsPerDay: 1, EmptiedShare: 1 / 125.4, MostSwept: Unlimited}}
	// A renewal for one item in a thousand makes no difference.
	for _, s.RenewalsPerDay = range []float64{0, 0.001} {
		if got := Lives([]Stratum{s}, 0)[0].Left(1000, 0, 1000); math.Abs(got/63.8-1) > 0.04 {
			t.Errorf("%g items are left under %g renewals a day, want 63.8", got, s.RenewalsPerDay)
		}
	}
}
