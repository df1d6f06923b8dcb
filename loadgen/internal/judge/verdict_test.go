package judge

import (
	"slices"
	"testing"

	"cosmos-loadgen/reports"
)

func TestRanking(t *testing.T) {
	key := func(name string, ru, ruPerOperation, headroom float64) reports.Key {
		return reports.Key{
			Name: name, Pass: true, Figures: reports.Figures{Operations: 1, DemandRU: ruPerOperation},
			Sizing: &reports.Sizing{Need: reports.Need{RUNeeded: &ru}, Headroom: &headroom},
		}
	}
	failing, lucky, dearLater := key("failing", 100, 1, 9), key("lucky", 500, 1, 9), key("dear later", 900, 1, 9)
	failing.Pass, lucky.Luck = false, &reports.Luck{Passes: 13, Placements: 20}
	dearLater.Growth = &reports.Growth{Horizon: &reports.Need{RUNeeded: new(9000.0)}}
	verdict := Verdict([]reports.Key{
		failing, lucky, dearLater, key("no tie", 1100, 1, 9), key("least RU/s", 1000, 7, 9), key("less room", 1040, 5, 1), key("best", 1050, 5, 2),
	}, reports.BasisModel, "")
	if want := []string{"best", "less room", "least RU/s", "no tie", "dear later", "lucky"}; !slices.Equal(verdict.Ranking, want) || *verdict.Best != "best" || !slices.Equal(verdict.Ties, want[1:3]) {
		t.Errorf("ranking %q with ties %q", verdict.Ranking, verdict.Ties)
	}
	if none := Verdict([]reports.Key{failing}, reports.BasisModel, "failing"); none.Best != nil || *none.Chosen != "failing" {
		t.Errorf("with no passing key the verdict is %+v", none)
	}
}

func TestABreachNeedsEnoughSamples(t *testing.T) {
	for _, c := range []struct {
		bad, all int64
		limit    float64
		want     bool
	}{{2, 2, 0.05, false}, {3, 3, 0.05, true}, {6, 100, 0.05, false}, {10, 100, 0.05, true}, {5200, 100000, 0.05, true}, {1, 1e6, 0, true}, {0, 0, 0, false}, {9, 9, 1, false}} {
		if got := exceeds(c.bad, c.all, c.limit); got != c.want {
			t.Errorf("%d of %d against %g: %v", c.bad, c.all, c.limit, got)
		}
	}
}
