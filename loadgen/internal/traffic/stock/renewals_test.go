package stock

import (
	"math"
	"testing"
)

func renewedCount(f Flows, renewalsPerDay, day float64) float64 {
	s := Stratum{Undeleted: &Life{TTLDays: 10}, ExistingPerDay: f.ExistingPerDay, ExistingDays: f.ExistingDays}
	s.RenewalsPerDay, s.Eras = renewalsPerDay, []Era{{End: Never, InsertsPerDay: f.InsertsPerDay}}
	old, arrived := stored(Lives([]Stratum{s}, f.DeletesPerDay)[0], f, day)
	return old + arrived
}

func TestDeletesLeaveMoreRenewalsForEachItem(t *testing.T) {
	// Of 300 writes a day, the 50 that expire meet none of 250 deletes and updates in 10 days.
	got := renewedCount(Flows{InsertsPerDay: 100, DeletesPerDay: 50}, 200, 300)
	within(t, "the items", got, 250*10/math.Log(300.0/50))
}

func TestRenewalsKeepSomeItemsWithoutInserts(t *testing.T) {
	// Of 100 updates a day, e^(-1000/n) are the last of their item. That cannot take n from 200 to 100 in 400 days,
	// nor leave it above 250.
	if n := renewedCount(Flows{ExistingPerDay: 100, ExistingDays: 10}, 100, 400); n < 100 || n > 250 {
		t.Errorf("%g items are left", n)
	}
}

func TestItemsThatAreRenewedOftenAllStay(t *testing.T) {
	f := Flows{ExistingPerDay: 100, ExistingDays: 10, InsertsPerDay: 1}
	within(t, "the items", renewedCount(f, 1e6, 500), 1500)
}

func TestRenewedItemsOutlastNewerOnes(t *testing.T) {
	// Each of 1,000 items is renewed at 0.01 a day, and 95.1 new ones a day keep the count about level.
	s := Stratum{Undeleted: &Life{TTLDays: 10}, ExistingPerDay: 100, ExistingDays: 10, RenewalsPerDay: 10}
	s.Eras = []Era{{End: Never, InsertsPerDay: 95.1}}
	f := Flows{ExistingPerDay: 100, ExistingDays: 10, InsertsPerDay: 95.1}
	// By day 10 the others have expired, at 95.1 a day. Then 9.05 a day expire that were last written by a
	// renewal, of which today's items had 1 - 0.0951 t on day t: 1.81 days' worth in two, and 3.81 in five.
	for day, want := range map[float64]float64{12: 49 - 9.05*1.81, 15: 49 - 9.05*3.81} {
		if old, _ := stored(Lives([]Stratum{s}, 0)[0], f, day); math.Abs(old-want) > 2 {
			t.Errorf("day %g has %g of today's items, want %g", day, old, want)
		}
	}
}
