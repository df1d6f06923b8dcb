package judge

import (
	"cmp"
	"math"
	"slices"

	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/reports"
)

// tieMargin is how near in RU/s needed two keys are called a tie.
const tieMargin = 0.05

// Verdict ranks the keys that pass. chosen may be empty.
func Verdict(keys []reports.Key, basis reports.Basis, chosen string) reports.Verdict {
	verdict := reports.Verdict{Basis: basis, Ties: []string{}, Ranking: []string{}}
	if chosen != "" {
		verdict.Chosen = &chosen
	}
	var waiting []*reports.Key
	for i := range keys {
		if keys[i].Pass {
			waiting = append(waiting, &keys[i])
		}
	}
	slices.SortStableFunc(waiting, func(a, b *reports.Key) int {
		return cmp.Or(cmp.Compare(luckClass(a), luckClass(b)), cmp.Compare(Bill(a), Bill(b)))
	})
	for len(waiting) > 0 {
		size := 1
		for size < len(waiting) && luckClass(waiting[size]) == luckClass(waiting[0]) && Bill(waiting[size]) <= Bill(waiting[0])*(1+tieMargin) {
			size++
		}
		tied := waiting[:size]
		slices.SortStableFunc(tied, func(a, b *reports.Key) int {
			return cmp.Or(
				cmp.Compare(measure.Round(a.RUPerOperation(), 2), measure.Round(b.RUPerOperation(), 2)),
				cmp.Compare(headroom(b), headroom(a)))
		})
		for _, key := range tied {
			verdict.Ranking = append(verdict.Ranking, key.Name)
		}
		if verdict.Best == nil {
			verdict.Best, verdict.Ties = &tied[0].Name, slices.Clone(verdict.Ranking[1:])
		}
		waiting = waiting[size:]
	}
	return verdict
}

// luckClass puts keys that pass only by luck of the hash after those that always do.
func luckClass(key *reports.Key) int {
	if key.Luck != nil && key.Luck.Passes < key.Luck.Placements {
		return 1
	}
	return 0
}

// Bill is what keys are ranked by: RU/s needed, at the horizon if there is one, since fan-out is free on day one and
// dear later. Without sizing it is RU an operation.
func Bill(key *reports.Key) float64 {
	if key.Sizing == nil {
		return key.RUPerOperation()
	}
	need := &key.Sizing.Need
	if key.Growth != nil && key.Growth.Horizon != nil {
		need = key.Growth.Horizon
	}
	if need.RUNeeded == nil {
		return math.Inf(1)
	}
	return *need.RUNeeded
}

func headroom(key *reports.Key) float64 {
	if key.Sizing == nil || key.Sizing.Headroom == nil {
		return 0
	}
	return *key.Sizing.Headroom
}
