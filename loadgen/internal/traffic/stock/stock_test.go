package stock

import (
	"math"
	"testing"
)

func within(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 0.005*want+1e-6) {
		t.Errorf("%s: got %g, want %g", what, got, want)
	}
}

func stored(l *Life, f Flows, day float64) (old, arrived float64) {
	return f.ExistingPerDay * l.OfExisting().Left(day, -f.ExistingDays, 0), f.InsertsPerDay * l.Left(day, 0, day)
}

func TestEachDeleteRemovesOneItem(t *testing.T) {
	for _, deletes := range []float64{0, 50, 90, 100, 104} {
		f := Flows{ExistingPerDay: 100, ExistingDays: 30, InsertsPerDay: 100, DeletesPerDay: deletes}
		life := Life{TTLDays: Never}.Under(f)
		for _, day := range []float64{1, 30, 500} {
			old, arrived := stored(life, f, day)
			within(t, "the items", old+arrived, 3000+(100-deletes)*day)
		}
	}
}

func TestDeletesPickOldAndNewAlike(t *testing.T) {
	// A thirtieth of the items goes each day, so the old ones fall by e in 30 days.
	f := Flows{ExistingPerDay: 100, ExistingDays: 30, InsertsPerDay: 100, DeletesPerDay: 100}
	old, _ := stored(Life{TTLDays: Never}.Under(f), f, 60)
	within(t, "the old items", old, 3000/math.E/math.E)
}

func TestMoreDeletesThanItemsLeaveNone(t *testing.T) {
	for _, inserts := range []float64{100, 2e6} {
		f := Flows{ExistingPerDay: 100, ExistingDays: 30, InsertsPerDay: inserts, DeletesPerDay: 2 * inserts}
		if old, arrived := stored(Life{TTLDays: Never}.Under(f), f, 40); old+arrived > inserts/1e5 {
			t.Errorf("%g items are left", old+arrived)
		}
	}
}

func TestAnItemThatIsDeletedDoesNotAlsoExpire(t *testing.T) {
	// Half of the items outlive the deletes, so the hazard is ln 2 a TTL, and the count is the deletes over that.
	f := Flows{InsertsPerDay: 100, DeletesPerDay: 50}
	_, arrived := stored(Life{TTLDays: 10}.Under(f), f, 200)
	within(t, "the items", arrived, 50*10/math.Ln2)
}

func TestTrafficRisesToTheHorizonAndThenStays(t *testing.T) {
	life := Life{Traffic: Traffic{DailyRate: math.Ln2 / 100, HorizonDays: 100}, TTLDays: Never}
	within(t, "by the horizon", life.Left(100, 0, 100), 100/math.Ln2)
	within(t, "in ten days after it", life.Left(200, 150, 160), 20)
	f := Flows{InsertsPerDay: 3, DeletesPerDay: 1}
	_, arrived := stored(life.Under(f), f, 110)
	within(t, "under deletes", arrived, 2*(100/math.Ln2+20))
}
