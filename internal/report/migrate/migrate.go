// Package migrate brings a result of an earlier release up to date, once, as it is read. So nothing else has to ask
// which release wrote it.
package migrate

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/rank"
	"cosmos-loadgen/internal/result"
)

// Result fills in the fields that were added since, from those that it has. It changes no figure and no verdict.
func Result(r *result.Result) {
	if r.ModelRevision == 0 {
		r.ModelRevision = 1
		r.Verdict.RankedBy = result.ByNeed
		r.Scenario.Container.Scaling = result.ScalingAtPeak
	}
	r.Verdict.RankedBy = cmp.Or(r.Verdict.RankedBy, result.ByLifeCost)
	if r.Target.Kind != result.TargetProxy && result.AnyKey(r, func(k result.Key) bool { return k.Merit == nil }) {
		addMerits(r)
	}
	addNotes(r, note.Warning, r.Scenario.Warnings)
	addNotes(r, note.Guess, r.Scenario.Guesses)
	addNotes(r, note.Problem, r.Problems)
	addNotes(r, note.Target, list.NonEmpty(r.Target.Note))
}

func addNotes(r *result.Result, topic note.Topic, sentences []string) {
	if len(topic.Among(r.Notes)) == 0 {
		r.Notes = append(r.Notes, list.Map(sentences, topic.Parse)...)
	}
}

// addMerits works out what the keys were ranked by.
func addMerits(r *result.Result) {
	var merits []result.Merit
	for i := range r.Keys {
		key := &r.Keys[i]
		key.Merit = meritOf(key)
		merits = append(merits, *key.Merit)
	}
	order := rank.Order{Ties: len(r.Verdict.Ties), DecidedBy: r.Verdict.DecidedBy}
	for _, name := range r.Verdict.Ranking {
		if i := slices.IndexFunc(r.Keys, func(k result.Key) bool { return k.Name == name }); i >= 0 {
			order.Ranking = append(order.Ranking, i)
		}
	}
	for place := 1; place < len(order.Ranking); place++ {
		r.Keys[order.Ranking[place]].BehindBy = order.BehindBy(merits, place)
	}
}

func meritOf(key *result.Key) *result.Merit {
	merit := &result.Merit{RUPerOperation: key.RUPerOperation(), Fragile: len(key.Fragile) > 0}
	if key.Sizing == nil {
		return merit
	}
	if key.Life == nil {
		// The model's first revision ranked by RU/s needed, at the horizon if there was one.
		need := cmp.Or(result.NeedAtHorizon(key), &key.Sizing.Need)
		merit.Cost = result.Unbounded(result.OrInfinity(need.RUNeeded))
		merit.Fragile = result.FailsSomePlacements(key)
		return merit
	}
	merit.Cost, merit.StorageCost = result.Unbounded(key.Life.Cost), key.Life.StorageCost
	if len(key.Life.Months) == 0 {
		merit.Cost = result.Infinite
	}
	merit.MaxLoad = result.Unbounded(result.OrInfinity(key.Sizing.MaxLoad))
	merit.NeedAtTenTimes = result.Infinite
	for _, point := range key.ByLoad {
		if point.Load == result.TenTimes {
			merit.NeedAtTenTimes = result.Unbounded(point.RUNeeded)
		}
	}
	// A shard's own figures cover only its part of the stream.
	if hottest := cmp.Or(key.Predicted, &key.Figures).HotValues; len(hottest) > 0 {
		merit.HotShare = hottest[0].Share
	}
	return merit
}
