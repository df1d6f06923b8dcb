package outcome_test

import (
	"bytes"
	"encoding/gob"
	"testing"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// The twenty measured operations of played ask 10 RU each.
const playedRU, playedSquares = 20 * 10, 20 * 10 * 10

func expectLoad(t *testing.T, tally *outcome.Tally, ru, squares float64) {
	t.Helper()
	if load := tally.Windows[0].Partitions[1]; load.DemandRU != ru || load.SquaredRU != squares {
		t.Errorf("the load is %+v, want %g RU and squares of %g", load, ru, squares)
	}
}

func TestAnOperationsVisitsToAPartitionAreSquaredAsOne(t *testing.T) {
	tally := played()
	tally.Begin(&traffic.Op{At: 15 * second}, &design.Access{Visits: []cosmos.Visit{
		{Partition: 1, Pages: 1, RU: 3}, {Partition: 0, Pages: 1, RU: 100}, {Partition: 1, Pages: 1, RU: 4},
	}})
	expectLoad(t, tally, playedRU+7, playedSquares+7*7)
}

func TestAServersChargeReplacesTheEstimatesSquare(t *testing.T) {
	tally := played()
	tally.Recharge(tally.Resume(0, 15*second), 1, 10, 30)
	expectLoad(t, tally, playedRU+20, playedSquares-10*10+30*30)
}

func TestShardsAddTheirSquaresIfTheyHaveAny(t *testing.T) {
	// This is a window as earlier releases stored it.
	type load struct {
		Requests, Throttled int64
		DemandRU            float64
	}
	var stored bytes.Buffer
	if err := gob.NewEncoder(&stored).Encode(struct{ Partitions []load }{[]load{{}, {DemandRU: 50}}}); err != nil {
		t.Fatal(err)
	}
	earlier := played().Snapshot()
	earlier.Windows[0] = outcome.WindowSnapshot{}
	if err := gob.NewDecoder(&stored).Decode(&earlier.Windows[0]); err != nil {
		t.Fatal(err)
	}
	sum := earlier.Empty(nil)
	for _, shard := range []*outcome.Snapshot{earlier, played().Snapshot(), played().Snapshot()} {
		if err := sum.Add(shard, nil); err != nil {
			t.Fatal(err)
		}
	}
	expectLoad(t, sum, 50+2*playedRU, 2*playedSquares)
}

func TestAServersChargeCountsForAnExemptOperationToo(t *testing.T) {
	tally := played()
	tally.Scenario.Operations[0].Exempt = true
	tally.Recharge(tally.Resume(0, 15*second), 1, 10, 30)
	expectLoad(t, tally, playedRU, playedSquares)
	if asked := tally.Windows[0].Partitions[1].AskedRU(); asked != playedRU+20 {
		t.Errorf("the partition is asked %g RU, want %d", asked, playedRU+20)
	}
}
