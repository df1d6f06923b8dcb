// Package migrate brings a result of an earlier release up to date, once, as it is read. So nothing else has to ask
// which release wrote it.
package migrate

import (
	"cmp"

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
	for i := range r.Keys {
		addPlan(r, &r.Keys[i])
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

// addPlan takes the plan from the life that the key was ranked by.
func addPlan(r *result.Result, key *result.Key) {
	if key.Plan != nil || key.Life == nil {
		return
	}
	var modes []string
	for i := range key.Containers {
		addPlan(r, &key.Containers[i])
	}
	for _, c := range result.EachContainer(key) {
		modes = append(modes, result.ModeOf(r, c))
	}
	key.Plan = key.Life.Plan(result.SharedMode(modes))
	// Only a container for today's load alone was stored with its way to get the partitions.
	need, plan := result.NewNeed(key), key.Plan
	if need != nil && plan.RUNeeded != nil && need.Ranges() == *plan.Partitions && need.CreateAt != need.Throughput() {
		plan.CreateAt = need.CreateAt
	}
}

// addMerits works out what the keys were ranked by, and orders those that fail.
func addMerits(r *result.Result) {
	var entries []rank.Entry
	for i := range r.Keys {
		key := &r.Keys[i]
		key.Merit = meritOf(key)
		entries = append(entries, rank.Entry{Name: key.Name, Merit: *key.Merit, Reasons: key.Reasons})
	}
	r.Verdict.Failing = list.Map(rank.Of(entries).Failing, func(i int) string { return r.Keys[i].Name })
	if ranking := r.Verdict.Ranking; len(ranking) > 1 && r.Key(ranking[1]) != nil {
		r.Key(ranking[1]).BehindBy = r.Verdict.DecidedBy
	}
}

func meritOf(key *result.Key) *result.Merit {
	merit := &result.Merit{RUPerOperation: key.RUPerOperation()}
	if key.Sizing == nil {
		return merit
	}
	if key.Life == nil {
		// The model's first revision ranked by RU/s needed, at the horizon if there was one.
		need := cmp.Or(result.NeedAtHorizon(key), &key.Sizing.Need)
		merit.Cost = result.Unbounded(result.OrInfinity(need.RUNeeded))
		return merit
	}
	merit.Cost, merit.StorageCost = result.Unbounded(key.Life.Cost), key.Life.StorageCost
	if len(key.Life.Months) == 0 {
		merit.Cost = result.Infinite
	}
	merit.MaxLoad = result.Unbounded(result.OrInfinity(key.Sizing.MaxLoad))
	// A shard's own figures cover only its part of the stream.
	if hottest := cmp.Or(key.Predicted, &key.Figures).HotValues; len(hottest) > 0 {
		merit.HotShare = hottest[0].Share
	}
	return merit
}
