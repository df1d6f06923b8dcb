package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func TestAValueOfItsParentsDateGoesOnFilling(t *testing.T) {
	t.Parallel()
	// The tickets of the first period are days/(30 + t) of all on day t, and get that share of a tenant's notes.
	const notesKB, ticketsKB = 99 * 86400 / 20, 86400 / 20
	heldKB := func(days, day float64) float64 { return 2*days*ticketsKB + days*notesKB*math.Log((30+day)/30) }

	key := unsized(t, "notes-by-tickets-month").Keys[0]
	full := 30 * math.Expm1((fullKB-heldKB(31, 0))/(31*notesKB))
	scenariotest.Within(t, "the day of 20 GB", reason(t, &key, result.ReasonStorage).Value, full, 0.03)
	curve := key.Growth.Curve
	scenariotest.Within(t, "a month", curve[len(curve)-1].GB, heldKB(31, 1095)/kbPerGB, 0.02)

	curve = unsized(t, "notes-by-tickets-month", "{distinct: 20}", "{distinct: 20, lifetime: 7d}",
		`"{tenantId}_{month(openedAt)}"`, "/tenantId").Keys[0].Growth.Curve
	scenariotest.Within(t, "a value that retires", curve[len(curve)-1].GB, heldKB(7, 1095)/kbPerGB, 0.02)
}

func TestLaterPicksAreAmongThatDaysItems(t *testing.T) {
	t.Parallel()
	// Today the favourite has 3.7% of the reads, which five times the traffic would take past 10,000 RU/s.
	// Among the horizon's 780 million items it has 0.34%.
	expectPassing(t, modelCase(t, "favourite-among-more", longRun), "id")

	// Each of 20 items would get 1,250 patches a second at the horizon, if no more arrived.
	few := []string{
		"16KB", "1KB", "10k", "20", "rate: 50000", "rate: 5000", "kind: read", "kind: patch", "{zipf: 0.8}", "any",
	}
	expectPassing(t, modelCase(t, "favourite-among-more", longRun, few...), "id")
	// One more every 100 days leaves them few.
	expectPassing(t, modelCase(t, "favourite-among-more", longRun, append(few, "1y,", "1y, per_day: 0.01,")...))
}

func TestAFavouriteParentsShareFallsAsParentsArrive(t *testing.T) {
	t.Parallel()
	curve := unsized(t, "notes-by-tickets-month", "5.2M", "20k", "knows: [id,", "pick: {zipf: 0.8}, knows: [id,",
		`"{tenantId}_{month(openedAt)}"`, "/ticketId", "{unique: true}", "{distinct: 1B}").Keys[0].Growth.Curve
	// The favourite of n has 1/(5 n^0.2 - 4.44) of the picks.
	notes := 0.0
	for day := 0.5; day < 1095; day++ {
		notes += 99 * 86400 / (5*math.Pow(10_000+86400*day, 0.2) - 4.44)
	}
	scenariotest.Within(t, "its notes", curve[len(curve)-1].GB, notes/kbPerGB, 0.03)
}

func TestARecentPickMeetsWhatStepsAndUpdatesWrite(t *testing.T) {
	finely(t)
	t.Parallel()
	const small, large = 1, 4.76
	for _, engine := range []string{"demand", "exact"} {
		flags := []string{"--engine", engine, "--no-sizing"}
		key := modelCase(t, "recent-of-steps", flags).Keys[0]
		scenariotest.Within(t, engine+", steps", demandOf(t, &key, "get"), (small+3*large)/4, 0.02)

		// A patch for each item has met 1 - e^-x of those that are x of the way through the window: 1/e of all.
		key = modelCase(t, "recent-of-steps", flags, ", then: [{do: attach, times: 3}]", "",
			"share: 80%", "share: 60%", "{kind: create, size: 64KB}",
			"{kind: patch, size: 64KB, share: 20%, knows: [id], pick: recent}").Keys[0]
		scenariotest.Within(t, engine+", updates", demandOf(t, &key, "get"), small+(large-small)/math.E, 0.03)
	}
}

func TestASampleCostsTheMeanOfItsDocumentsCharges(t *testing.T) {
	t.Parallel()
	document := func(bytes int) string { return `{"text": "` + strings.Repeat("x", bytes) + `"}` }
	sample := filepath.Join(t.TempDir(), "mixed.json")
	documents := "[" + strings.Repeat(document(800)+",", 32) + document(600_000) + "]"
	if err := os.WriteFile(sample, []byte(documents), 0o600); err != nil {
		t.Fatal(err)
	}
	key := unsized(t, "favourite-among-more", "size: 16KB", "sample: '"+sample+"'", "rate: 50000", "rate: 100").Keys[0]
	scenariotest.Within(t, "a read", demandOf(t, &key, "get"), (32*1+145.9)/33, 0.001)
	scenariotest.Within(t, "a create", demandOf(t, &key, "add"), (32*4.95+625)/33+5*0.4, 0.001)
}
