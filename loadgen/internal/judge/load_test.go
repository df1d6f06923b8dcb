package judge

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// threeMinutes is a phase on two partitions of 500 RU/s, whose second minute has the given loads.
func threeMinutes(spike bool, loads ...outcome.PartitionLoad) *outcome.Tally {
	s := &scenario.Scenario{Limits: scenario.Limits{Throttled: 0.05}}
	schedule := traffic.Schedule{{Name: "day", End: 3 * time.Minute, Spike: spike}}
	offer := cosmos.Offer{Mode: cosmos.Manual, Throughput: 1000}
	tally := outcome.NewBrief(s, schedule, cosmos.Layout{Ranges: cosmos.EvenRanges(2), Offer: offer, Scale: 1})
	tally.Windows[0].Partitions = []outcome.PartitionLoad{{Requests: 1e6}, {Requests: 1e6}}
	tally.Windows[1].Partitions = loads
	return tally
}

func TestLoadIsJudgedByPartitionAndMinute(t *testing.T) {
	type load = outcome.PartitionLoad
	for name, c := range map[string]struct {
		tally *outcome.Tally
		want  []result.Reason
	}{
		"just at the budget":    {threeMinutes(false, load{DemandRU: 500 * 60}), nil},
		"a spike may exceed it": {threeMinutes(true, load{DemandRU: 600 * 60}), nil},
		"a cool partition does not hide a hot one": {
			threeMinutes(false, load{}, load{DemandRU: 600 * 60}),
			[]result.Reason{{
				Code: result.ReasonOverBudget, Phase: "day", Minute: 2, Partition: new(1), Value: 600, Limit: 500,
			}},
		},
		"a quiet minute does not hide 429s, and the worst partition is named": {
			threeMinutes(false, load{Requests: 1000, Throttled: 100}, load{Requests: 1000, Throttled: 250}),
			[]result.Reason{{
				Code: result.ReasonThrottled, Phase: "day", Minute: 2, Partition: new(1), OtherPartitions: 1,
				Value: 0.25, Limit: 0.05,
			}},
		},
	} {
		if got := Load(c.tally); !cmp.Equal(got, c.want, cmpopts.IgnoreUnexported(result.Reason{})) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAServerOverrulesOnlyWhatItCanShow(t *testing.T) {
	for name, c := range map[string]struct {
		modelled  result.ReasonCode
		maxCharge float64
		want      []result.ReasonCode
	}{
		"load":          {result.ReasonThrottled, 6, nil},
		"storage":       {result.ReasonStorage, 6, []result.ReasonCode{result.ReasonStorage}},
		"a flat charge": {result.ReasonThrottled, 1, []result.ReasonCode{result.ReasonUnproven}},
	} {
		measured := outcome.Of(threeMinutes(false), 0)
		measured.MaxCharge = c.maxCharge
		ruling := Decide([]Entry{{Reasons: []result.Reason{{Code: c.modelled}}, Measured: measured}}).Rulings[0]
		var got []result.ReasonCode
		for _, reason := range ruling.Reasons {
			got = append(got, reason.Code)
		}
		if !cmp.Equal(got, c.want, cmpopts.IgnoreUnexported(result.Reason{})) || ruling.Pass != (c.want == nil) {
			t.Errorf("%s: pass %t for %v, want %v", name, ruling.Pass, got, c.want)
		}
	}
}
