package design_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

func filtered(t testing.TB, filter, key string) *design.Container {
	t.Helper()
	return scenariotest.Container(t, fmt.Sprintf(`
container: {throughput: 60000}
items:
  existing: 1M
  fields:
    tenant: {distinct: 1001, hot: {big: 50%%}}
    status: {values: {open: 10%%, held: 20%%, done: 70%%}}
    score: {range: [1, 1000]}
    tag: {values: [a, b], missing: 40%%}
    at: {time: true}
operations: {q: {sql: "SELECT * FROM c WHERE %s"}}
load: [{for: 10s, rate: 100}]
keys: {key: %s}`, filter, key))
}

func meanOver(d *design.Container, figure func(*traffic.Op) float64) (mean float64) {
	const samples = 2000
	d.Stored().Examples(0, &d.Scenario.Operations[0], samples, func(op *traffic.Op) { mean += figure(op) / samples })
	return mean
}

func TestFiltersFollowPlainLogic(t *testing.T) {
	const weekAgo, dayAgo = "'2026-03-23T12:00:00Z'", "'2026-03-29T12:00:00Z'"
	for filter, share := range map[string]float64{
		"c.status != 'done'":                                   0.3,
		"NOT (c.status = 'done')":                              0.3,
		"c.status NOT IN ('done', 'open')":                     0.2,
		"NOT (c.status != 'open')":                             0.1,
		"c.status != @s":                                       0.1*0.9 + 0.2*0.8 + 0.7*0.3,
		"c.status > 'done'":                                    0.3,
		"c.status = 'open' AND c.status = 'held'":              0,
		"c.status IN ('open', 'held') AND c.status != 'open'":  0.2,
		"c.status = 'done' OR c.tenant = 'big'":                0.85,
		"c.status = 'done' OR c.status != 'open'":              0.9,
		"c.status = 'done' OR c.status = 'done'":               0.7,
		"NOT (c.status = 'done' OR c.tenant = 'big')":          0.15,
		"NOT (c.status = 'done' AND c.tenant = 'big')":         0.65,
		"c.tenant != 'big' AND c.status = 'open'":              0.05,
		"c.score > 990":                                        0.01,
		"c.score >= 990":                                       0.011,
		"c.score BETWEEN 101 AND 300 AND c.score != 200":       0.199,
		"c.score NOT BETWEEN 101 AND 300":                      0.8,
		"c.score < 501 OR c.score < 101":                       0.5,
		"c.score > 'x'":                                        0,
		"c.score = 5000":                                       0,
		"c.tag != 'a'":                                         0.3,
		"IS_DEFINED(c.tag)":                                    0.6,
		"NOT IS_DEFINED(c.tag) OR c.tag = 'a'":                 0.7,
		"c.at < " + weekAgo:                                    23.0 / 30,
		"c.at > " + weekAgo + " AND c.at > " + dayAgo:          1.0 / 30,
		"c.at > " + weekAgo + " OR c.status = 'done'":          1 - 0.3*23/30,
		"c.tenant = 'big' AND c.email = @e":                    1e-6,
		"c.tenant = 'big' AND CONTAINS(c.text, 'word')":        1e-4,
		"c.tenant = 'big' AND c.colour = @c ORDER BY c.colour": 0.25,
	} {
		d := filtered(t, filter, "/id")
		if got := meanOver(d, d.NewRouter().Results); math.Abs(got-1e6*share) > 0.002*1e6*share {
			t.Errorf("%s finds %g items, want %g", filter, got, 1e6*share)
		}
	}
}

// matchesAt returns the share of a query's charge for results that falls on the partition of one value, among 1,000.
func matchesAt(d *design.Container, value string) float64 {
	ranges, router := cosmos.EvenRanges(1000), d.NewRouter()
	home, all := ranges.Find(cosmos.PositionOf(cosmos.Text(value))), 0.0
	own := meanOver(d, func(op *traffic.Op) (ru float64) {
		access := router.Route(op)
		access.Place(ranges)
		for _, visit := range access.Visits {
			// Each page has its own base, which is no part of the results' charge.
			results := visit.Charge() - 2.8 - 2.67*float64(visit.Pages-1)
			all += results
			if visit.Partition == home {
				ru += results
			}
		}
		return ru
	})
	return own * 2000 / all
}

func TestMatchesLieWhereTheirItemsDo(t *testing.T) {
	for _, c := range []struct {
		filter, key, value string
		share              float64
	}{
		{"c.score = @s", "/tenant", "big", 0.5},
		{"c.score = @s AND c.tenant != 'big'", "/status", "done", 0.7},
		{"c.status != 'done'", "/status", "held", 2.0 / 3},
		{"c.status IN ('open', 'done')", "/status", "done", 7.0 / 8},
		{"c.tenant = 'big'", `"{tenant}_{status}"`, "big_done", 0.7},
		{"c.status = 'open' AND c.at > '2026-03-29T18:00:00Z'", `"{status}_{day(at)}"`, "open_2026-03-30", 2.0 / 3},
	} {
		got := matchesAt(filtered(t, c.filter, c.key), c.value)
		scenariotest.Within(t, c.filter+" under "+c.key, got, c.share, 0.015)
	}
}

// A long list's call is made once, and must still follow the values that each query picks.
func TestALongListFindsWhatItsValuesDo(t *testing.T) {
	var scores []string
	for score := range 500 {
		scores = append(scores, fmt.Sprint(score+1))
	}
	d := filtered(t, "c.status = @s AND c.score IN ("+strings.Join(scores, ", ")+")", "/score")
	router := d.NewRouter()
	meanOver(d, func(op *traffic.Op) float64 {
		call := router.Route(op).Calls[0]
		share := map[string]float64{"open": 0.1, "held": 0.2, "done": 0.7}[op.Actions[0].Item.Value(3).Str]
		if len(call.Targets) != 500 || math.Abs(call.Query.Matches/(500_000*share)-1) > 1e-9 ||
			!slices.Contains(call.Targets, cosmos.PositionOf(cosmos.Num(500))) {
			t.Fatalf("%g matches at %d values, for a status with %g", call.Query.Matches, len(call.Targets), share)
		}
		return 0
	})
}

func BenchmarkRouteAList(b *testing.B) {
	for _, length := range []int{10, 1000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			values := make([]string, length)
			for i := range values {
				values[i] = fmt.Sprint(i + 1)
			}
			d := filtered(b, "c.score IN ("+strings.Join(values, ", ")+")", "/score")
			router := d.NewRouter()
			d.Stored().Examples(0, &d.Scenario.Operations[0], b.N, func(op *traffic.Op) { router.Route(op) })
		})
	}
}
