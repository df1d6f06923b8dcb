package main

import (
	"math"
	"slices"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

var figuresOnly = []string{"--engine", "demand", "--no-sizing"}

func TestAPartitionPaysForTheSizesThatItHolds(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "sizes-by-partition", figuresOnly).Keys[0]
	hottest := slices.MaxFunc(key.Partitions, func(a, b result.Partition) int { return int(a.RU - b.RU) })
	// 100 items of 100 KB take three pages.
	scenariotest.Within(t, "RU a query", hottest.RU/float64(key.Operations), 2.8+2*2.67+100*(0.024+3.5), 0.03)
}

func TestAFewMatchesLeaveSomePartitionsEmpty(t *testing.T) {
	t.Parallel()
	key := modelCase(t, "few-matches-limit", figuresOnly).Keys[0]
	holding := 4 * (1 - math.Pow(0.75, 4))
	scenariotest.Within(t, "RU a query", key.RU/float64(key.Operations), 4*2.8+holding*(0.024+3.5), 0.03)
}

func TestAFurtherEqualityFindsNoMore(t *testing.T) {
	t.Parallel()
	operations := unsized(t, "narrower-finds-more").Keys[0].ByOperation
	wide, narrow := operations[0], operations[1]
	if narrow.RU/float64(narrow.Operations) > 1.01*wide.RU/float64(wide.Operations) {
		t.Errorf("the narrower query costs more: %+v against %+v", narrow, wide)
	}
}
