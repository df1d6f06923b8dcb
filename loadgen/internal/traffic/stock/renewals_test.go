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
