package table

import (
	"testing"

	"cosmos-loadgen/internal/result"
)

func TestALiveRunShowsTheLagOfTheSlowestCopy(t *testing.T) {
	lagging := func(ms float64) result.Key {
		return result.Key{Live: &result.Figures{Lag: &result.Latency{P99: ms, Max: ms}}}
	}
	containers := []result.Key{{Live: &result.Figures{}}, lagging(12.5), lagging(3)}
	live := Live(&result.Result{
		Target: result.Target{Kind: result.TargetEndpoint, Throttle: result.ThrottleModel},
		Keys:   []result.Key{{Name: "copied", Live: &result.Figures{}, Containers: containers}},
	})
	last := len(live.Columns) - 1
	if heading, lag := live.Columns[last].Heading(), live.Rows[0].Cells[last].Text; lag != "12.5" {
		t.Errorf("%s is %s, want 12.5", heading, lag)
	}
}
