package main

import (
	"math"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func largestAtHorizon(key *result.Key) float64 { return key.Growth.Curve[len(key.Growth.Curve)-1].GB }

func TestEachFieldOfAnIDKeepsItsSkew(t *testing.T) {
	t.Parallel()
	keys := unsized(t, "paired-votes").Keys
	for i, share := range []float64{0.04, 0.02} {
		days := (fullKB - share*4e6*2) / (share * 50 * 86400 * 2)
		scenariotest.Within(t, keys[i].Name, reason(t, &keys[i], result.ReasonStorage).Value, days, 0.01)
	}
}

func TestIDsSayHowManyItemsAQueryFinds(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, query string
		results     float64
	}{
		{"paired-scores", "times", 80},
		{"seats-of-a-firm", "seats", 100},
		{"repeated-ids", "copies", 400},
	} {
		key := unsized(t, c.name).Keys[0]
		scenariotest.Within(t, c.name, chargeOf(t, &key, c.query), queryRU+c.results*resultRU, 0.01)
	}
}

func TestAValueHoldsNoMoreItemsThanItHasIDs(t *testing.T) {
	t.Parallel()
	key := unsized(t, "paired-scores").Keys[0]
	scenariotest.Within(t, "the largest value", largestAtHorizon(&key), 80.0/kbPerGB, 0.01)
}

func TestValuesThatRetireSpreadOverThoseThatTheyLeadTo(t *testing.T) {
	t.Parallel()
	// The largest of 100 normal draws lies 2.5 deviations above their mean.
	const jobsEach, linesOfAJob = 4 * 96 * 90 / 100.0, 50 * 900 / 4.0
	largest := (jobsEach + 2.5*math.Sqrt(jobsEach)) * linesOfAJob / kbPerGB
	keys := unsized(t, "retiring-sources").Keys
	for _, key := range keys {
		scenariotest.Within(t, key.Name, largestAtHorizon(&key), largest, 0.01)
	}
	// A job that exists has 100 lines.
	scenariotest.Within(t, "a count", chargeOf(t, &keys[0], "lines"), queryRU+(jobsEach+1)*100/1000, 0.01)
}

func TestAQueryFindsWhatWasWrittenWithItsItem(t *testing.T) {
	t.Parallel()
	const steps = "kind: create, type: scan, share: 1%, then: [{do: page, times: 19}]"
	const batch = "kind: create, type: scan}\n" +
		"  all: {kind: batch, share: 1%, steps: [store, page, page, page], same: scanId"
	for _, c := range []struct {
		name    string
		edits   []string
		results float64
	}{
		{"steps", nil, 19},
		{"steps, of any type", []string{"kind: query, type: page", "kind: query"}, 20},
		{"a batch's members", []string{steps, batch}, 3},
	} {
		key := unsized(t, "pages-of-a-scan", c.edits...).Keys[0]
		scenariotest.Within(t, c.name, chargeOf(t, &key, "show"), queryRU+c.results*resultRU, 0.005)
	}
}

func TestChildrenTakeTheOneValueThatAHotParentHas(t *testing.T) {
	t.Parallel()
	key := unsized(t, "bids-of-a-listing").Keys[0]
	days := fullKB / ((0.1 + 0.9/1000) * 100 * 86400)
	scenariotest.Within(t, "the day of 20 GB", reason(t, &key, result.ReasonStorage).Value, days, 0.01)
}

func TestChildrenOfParentsThatComeAndGoSplitTheirPartitions(t *testing.T) {
	t.Parallel()
	scenariotest.Long(t)
	growth := modelCase(t, "passing-parents", longRun).Keys[0].Growth
	if partitions := *growth.Horizon.Partitions; float64(partitions) < growth.TotalGB/50 {
		t.Errorf("%.0f GB lie on %d partitions", growth.TotalGB, partitions)
	}
}

func TestAKeyMadeFromAHotSourceFillsAsThatDoes(t *testing.T) {
	t.Parallel()
	for name, days := range map[string]float64{
		"one-source":          (fullKB - 0.1*1e6) / (0.1 * 100 * 86400),
		"backlog-of-a-source": (fullKB - 0.2*1e6) / ((0.2 - 0.02) * 50 * 86400),
	} {
		for _, key := range unsized(t, name).Keys {
			scenariotest.Within(t, name+", "+key.Name, reason(t, &key, result.ReasonStorage).Value, days, 0.01)
		}
	}
}

func TestIDsCollideWhereTheyRepeatInOneKeyValue(t *testing.T) {
	t.Parallel()
	for name, colliding := range map[string]string{"ids-of-a-shop": "id", "types-with-one-id": "owner"} {
		for _, key := range unsized(t, name).Keys {
			if key.Name == colliding {
				reason(t, &key, result.ReasonIDsCollide)
			} else if !key.Pass {
				t.Errorf("%s fails under %s with %+v", name, key.Name, key.Reasons)
			}
		}
	}
}

// 2,800 new parents lie evenly on 5,000 shops, and so do their children. Four partitions then need what one does, and
// three more charges for asking.
func TestChildrenOfNewParentsLieAsThoseDo(t *testing.T) {
	t.Parallel()
	need := func(partitions string) float64 {
		text := `
container: {throughput: 4000, partitions: ` + partitions + `}
items:
  existing: 10000
  fields: {shop: {distinct: 5000}, product: {distinct: 50}}
  id: "{product}"
  id_within: [shop]
operations:
  add: {kind: create, share: 0.001, then: [{do: part, times: 12}]}
  part: {kind: create}
  stocked: {kind: query, where: [product], page: 5000, share: 0.999}
load: [{for: 1min, rate: 100}]
keys: {key: /shop}
growth: {horizon: 365d, per_day: 100}
`
		return *modelled(t, writeScenario(t, text), "--engine", "demand").Keys[0].Growth.Horizon.RUNeeded
	}
	near(t, "the need on four partitions over that", need("4")/(need("1")+3*2.8*100), 1, 0.05)
}
