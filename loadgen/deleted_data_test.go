package main

import (
	"math"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func TestASmallNamedValueBacksUpAtItsOwnRate(t *testing.T) {
	t.Parallel()
	key := unsized(t, "stuck-tenant").Keys[0]
	days := (fullKB - 0.015*1e7) / (200 * (0.015 - 0.001) * 86400)
	scenariotest.Within(t, "the day of 20 GB", reason(t, &key, result.ReasonStorage).Value, days, 0.01)
}

func TestDeletesOfAFewValuesLeaveTheOthers(t *testing.T) {
	t.Parallel()
	key := unsized(t, "few-users-delete").Keys[0]
	scenariotest.Within(t, "the data", key.Growth.TotalGB, 0.8*(1e6+10*86400*100)/kbPerGB, 0.01)
}

func TestASweepMeetsEachValueAsOftenAsItPicksIt(t *testing.T) {
	t.Parallel()
	key := unsized(t, "emptied-tenants").Keys[0]
	// The large tenant keeps a fifth of a day's items, and each of the others is emptied every 200 days.
	items := 0.1*86400/5 + 0.9*86400*200*-math.Expm1(-730.0/200)
	scenariotest.Within(t, "the data", key.Growth.TotalGB, items/kbPerGB, 0.02)
	// Of a thousand, some 26 are never emptied.
	last := key.Growth.Curve[len(key.Growth.Curve)-1]
	scenariotest.Within(t, "the largest value", last.GB, 0.9*86.4*730/kbPerGB, 0.05)
}

func TestAResultPassesItsFilterAndLiesInOneContainer(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "results-of-others", longRun).Keys[0]
	const seconds = 3600
	// The large tenant's container is asked each query, and has the one result of half of the look-ups.
	scenariotest.Within(t, "large", key.Containers[0].DemandRU/seconds, 100*queryRU+25*resultRU, 0.003)
	scenariotest.Within(t, "rest", key.Containers[1].DemandRU/seconds, 100*queryRU+525*resultRU+500, 0.003)
}

func TestASweepIsNoWeakerBesideDeletesByAnotherField(t *testing.T) {
	t.Parallel()
	plain := []string{
		", fields: {tenantId: {hot: {big: 50%}}}", "", "1001, hot: {big: 10%}}", "1000}\n    kind: {values: [a, b]}",
	}
	alone := unsized(t, "emptied-tenants", plain...).Keys[0]
	beside := unsized(t, "emptied-tenants", append(plain,
		"  take:", "  drop: {kind: delete, knows: [id, tenantId], fields: {kind: {values: [a]}}}\n  take:",
		"clear: 0.0001", "drop: 0.0001, clear: 0.0001")...).Keys[0]
	// Each sweep takes π/2 times the mean, and ten of them a day take a day's items.
	items := 86400 / 10 * 1000 / (math.Pi / 2)
	scenariotest.Within(t, "alone", alone.Growth.TotalGB, items/kbPerGB, 0.01)
	scenariotest.Within(t, "beside a few deletes", beside.Growth.TotalGB, items/kbPerGB, 0.01)
}
