package prose

import (
	"fmt"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/reports/internal/schema"
)

// hotValueOf is the value to blame: the hottest on the partition that broke a limit, if one did.
func hotValueOf(k *schema.Key) *schema.HotValue {
	for _, reason := range WorstReasons(k) {
		if !schema.IsAboutLoad(reason.Code) {
			continue
		}
		for i, hot := range k.HotValues {
			if reason.Partition == nil || hot.Partition == *reason.Partition {
				return &k.HotValues[i]
			}
		}
	}
	return nil
}

// hotShare is the least share of a key's RU for which one value is called hot.
const hotShare = 0.05

// CauseText says where a failing key's load comes from.
func CauseText(k *schema.Key) string { return OfContainers(k, ownCause) }

func ownCause(k *schema.Key) string {
	hot := hotValueOf(k)
	switch {
	case hot == nil:
		return ""
	case SharingText(k) != "":
		return SharingText(k)
	case hot.Share >= hotShare:
		return format.Sentence(fmt.Sprintf("%s draws %s of the RU asked for, all of it on %s",
			schema.ValuePhrase(hot.Value), format.Percent(hot.Share), schema.PartitionName(k, hot.Partition)))
	case sharesPrefix(k, hot):
		return fmt.Sprintf("The hottest values all start with %s, so the hierarchy keeps them on %s, "+
			"which draws %s of the RU asked for.",
			schema.ValuePhrase(hot.Value[:1]), schema.PartitionName(k, hot.Partition),
			format.Percent(demandShare(k, hot.Partition)))
	}
	text := fmt.Sprintf("No one value is to blame: %s draws only %s of the RU asked for.",
		schema.ValuePhrase(hot.Value), format.Percent(hot.Share))
	if k.FanOutShare > 0 {
		text += fmt.Sprintf(" %s of operations fan out, and pay at each partition they visit.",
			format.Percent(k.FanOutShare))
	}
	return text
}

// sharesPrefix spots the hierarchical trap, in which no logical partition is hot but their first level is.
func sharesPrefix(k *schema.Key, hot *schema.HotValue) bool {
	neighbours := slices.DeleteFunc(slices.Clone(k.HotValues), func(h schema.HotValue) bool {
		return h.Partition != hot.Partition
	})
	return len(neighbours) > 2 && !slices.ContainsFunc(neighbours, func(h schema.HotValue) bool {
		return len(h.Value) < 2 || len(hot.Value) < 2 || h.Value[0] != hot.Value[0]
	})
}

// missingNote explains the hot value that surprises people most.
func missingNote(k *schema.Key) string {
	for _, hot := range k.HotValues {
		if slices.Contains(hot.Value, schema.MissingValue) &&
			(hot.Share >= hotShare || hot.Share == k.HotValues[0].Share) {
			return fmt.Sprintf(
				"Items that lack the key's field, such as rows with a blank cell, are all one logical partition: "+
					"the missing value. It draws %s of the RU; give those items a value of their own.",
				format.Percent(hot.Share))
		}
	}
	return ""
}

// ObstacleText says why no throughput is enough.
func ObstacleText(o *schema.Obstacle) string {
	const lead = "no throughput is enough"
	if o == nil {
		return lead
	}
	when := schema.ReasonTime(schema.Reason{Phase: o.Phase})
	switch o.Kind {
	case schema.ObstacleValue:
		return fmt.Sprintf("%s: %s alone asks for %s%s, and one partition serves at most %s",
			lead, schema.ValuePhrase(o.Value), format.RUPerSecond(o.RUPerSecond), when, format.Count(o.Ceiling))
	case schema.ObstacleFanOut:
		return fmt.Sprintf("%s: queries that fan out ask for %s of every partition%s, and one serves at most %s",
			lead, format.RUPerSecond(o.RUPerSecond), when, format.Count(o.Ceiling))
	case schema.ObstacleFull:
		return lead + ": a value that holds 20 GB takes no more items"
	}
	return lead + ": a limit still breaks on the largest layouts tried"
}

// ownFixes says what would mend one container.
func ownFixes(r *schema.Result, k *schema.Key) []string {
	var steps []string
	for _, reason := range WorstReasons(k) {
		if step := fixFor(k, reason); !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	if k.SavedByThroughput() {
		if cost := schema.MonthlyCost(r, k, schema.StatedNeed); cost != nil {
			steps = append(steps, "That costs "+Money(r, *cost)+" a month.")
		}
	}
	return list.NonEmpty(steps...)
}

// Fixes says what would make a failing key pass.
func Fixes(r *schema.Result, k *schema.Key) []string {
	steps := ownFixes(r, k)
	if len(k.Containers) > 0 {
		steps = designFixes(r, k)
	}
	if best := schema.NamedKey(r, r.Verdict.Best); best != nil && !schema.Undecided(r) {
		step := "The " + schema.Noun(r) + " " + format.ShortName(best.Name) + " passes as it is"
		if cost := schema.MonthlyCost(r, best, schema.StatedNeed); cost != nil && !schema.RanksByLife(r) {
			step += ", and needs " + Money(r, *cost) + " a month"
		}
		steps = append(steps, step+".")
	}
	return list.NonEmpty(steps...)
}

func fixFor(k *schema.Key, reason schema.Reason) string {
	fields := format.List(list.Map(reason.Fields, format.ShortName))
	switch {
	case schema.IsAboutLoad(reason.Code):
		return loadFix(k)
	case reason.Code == schema.ReasonAtBudget && reason.Limit == 0:
		return "State container.throughput, or export the log with its refused requests."
	case reason.Code == schema.ReasonAtBudget:
		return "Export the log with its refused requests, to learn how much more it needs."
	case reason.Code == schema.ReasonRefused:
		return loadFix(k)
	case reason.Code == schema.ReasonSplitBatch:
		return "Build the key only from fields that all items of a batch share."
	case reason.Code == schema.ReasonIDsCollide:
		return "Put " + fields + " in the key, or in the id."
	case reason.Code == schema.ReasonIDTwice:
		return "Take " + fields + " out of the key, or enforce uniqueness outside Cosmos DB."
	case reason.Code == schema.ReasonKeyChanges:
		return "Key on fields that never change; otherwise each change is a delete and a create."
	case reason.Code == schema.ReasonStorage:
		return "To stay under 20 GB, add a time bucket or a second level to the key, or expire items with a TTL."
	case reason.Code == schema.ReasonNoThroughput && schema.NeedAtHorizon(k) != nil &&
		(k.Sizing == nil || k.Sizing.RUNeeded != nil):
		return format.Sentence("at the horizon "+ObstacleText(schema.NeedAtHorizon(k).Obstacle)) + " " +
			obstacleFix(k, schema.NeedAtHorizon(k).Obstacle)
	case reason.Code == schema.ReasonOutgrowsServerless:
		return "Serverless has no throughput to buy: move to manual or autoscale by then."
	case reason.Code == schema.ReasonUnproven:
		return "Run with --throttle model, or against an Azure account."
	}
	return ""
}

func loadFix(k *schema.Key) string {
	switch {
	case schema.FailsAgainstLongRun(k):
		return "Size it with --engine exact."
	case k.Sizing == nil:
		return "Give the container more RU/s, or spread the load with buckets or a finer key."
	case k.Sizing.RUNeeded == nil:
		return format.Sentence(ObstacleText(k.Sizing.Obstacle)) + " " + obstacleFix(k, k.Sizing.Obstacle)
	case k.SavedByThroughput():
		return "More throughput is enough: it passes at " + layoutText(&k.Sizing.Need) + "."
	}
	return "The load alone would be served by " + layoutText(&k.Sizing.Need) + "."
}

func obstacleFix(k *schema.Key, o *schema.Obstacle) string {
	switch {
	case o != nil && o.Kind == schema.ObstacleFanOut:
		return "Use a key that those queries can name."
	case o != nil && o.Kind == schema.ObstacleFull:
		return "Split that value with a time bucket, buckets or a second level."
	case o != nil && o.Kind == schema.ObstacleLimits:
		return "Check that the scenario's limits can be met by any key."
	case o != nil && len(o.Value) < len(k.Paths):
		return "A hierarchical key keeps a first-level value on one partition until it holds 50 GB, " +
			"so put buckets or a finer field in the first level."
	}
	return "Spread that value with buckets or a finer key, which loadgen advise can find."
}

// Caveats are what qualifies a key's pass or fail.
func Caveats(r *schema.Result, k *schema.Key) []string {
	var notes []string
	switch {
	case len(k.Fragile) > 0:
		notes = append(notes, FragileNote(r, k))
	case k.Pass && schema.FailsSomePlacements(k):
		notes = append(notes,
			"It "+PlacementsText(k.Luck)+": your real values hash differently, and warm ones may share a partition.")
	case !k.Pass && k.Luck != nil && k.Luck.Passes > 0 && k.SavedByThroughput():
		notes = append(notes, "It "+PlacementsText(k.Luck)+", so the outcome depends on where your real values hash.")
	}
	if k.Sizing != nil && k.Sizing.PassesWithSlack {
		notes = append(notes,
			"It would pass with the 14% slack over a partition's budget that the service once showed, "+
				"which Azure does not promise.")
	}
	notes = append(notes, Cautions(r, k)...)
	return list.NonEmpty(append(notes, OfContainers(k, missingNote))...)
}

// MigrationText says what moving off a failing key would take.
func MigrationText(r *schema.Result, k *schema.Key) string {
	e := k.Exit
	switch {
	case e == nil:
		return ""
	case e.Hours == nil:
		return fmt.Sprintf("A copy of %s items to %s, at %s, would never catch up with this traffic. "+
			"With the traffic paused it would take %s.",
			format.Roughly(e.Items), format.ShortName(e.To), format.RUPerSecond(e.Throughput),
			format.Hours(e.PausedHours))
	}
	return fmt.Sprintf("A copy of %s items to %s would take %s at %s, and cost %s (%s RU).",
		format.Roughly(e.Items), format.ShortName(e.To), format.Hours(*e.Hours), format.RUPerSecond(e.Throughput),
		Money(r, e.Cost), format.Roughly(e.RU))
}
