// Package prose writes the sentences that the forms of a report share: the verdict, its reasons, what would mend a
// failing key, and where the figures came from.
package prose

import (
	"fmt"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

// Subject is what a result is a report on.
func Subject(r *result.Result) string {
	switch {
	case r.Target.Kind == result.TargetProxy:
		return "proxy"
	case result.HasDesigns(r):
		return "design"
	}
	return "partition key"
}

// Headline is the verdict in one sentence.
func Headline(r *result.Result) string {
	answer, reason := VerdictParts(r)
	return answer + ": " + format.FullStop(reason)
}

// VerdictParts splits the headline at its colon.
func VerdictParts(r *result.Result) (answer, reason string) {
	best, chosen := result.NamedKey(r, r.Verdict.Best), result.NamedKey(r, r.Verdict.Chosen)
	switch {
	case r.Target.Kind == result.TargetProxy && len(r.Keys) > 0:
		return proxyParts(&r.Keys[0])
	case result.Undecided(r) && !r.Complete:
		return "No verdict", "the run was cut short"
	case r.Shard != nil && r.Valid:
		return "No verdict", "this is one shard of a run, and only their sum can be judged"
	case len(r.Keys) == 0:
		return "No verdict", "the result holds no key"
	case result.Undecided(r):
		return "No verdict", "the run is not valid, so its measured figures decide nothing"
	case !HasGrounds(r):
		return groundlessParts(r)
	case best == nil && result.AnyBreaks(r, result.ReasonUnproven):
		return "No " + Noun(r) + " passes", ReasonClause(result.Reason{Code: result.ReasonUnproven})
	case best == nil:
		return "No " + Noun(r) + " passes", closestToPassing(r, chosen)
	}
	return decision(r, best, chosen)
}

func firstClause(k *result.Key) string {
	if reasons := WorstReasons(k); len(reasons) > 0 {
		first := reasons[0]
		first.OtherPartitions = 0
		return ReasonClause(first)
	}
	return "the result gives no reason"
}

// PlacementsText says in how many placements of its values a key passes.
func PlacementsText(l *result.Luck) string {
	return fmt.Sprintf("passes in %d of %d placements", l.Passes, l.Placements)
}

// nearestToPassing is the key that least throughput would save, or nil.
func nearestToPassing(r *result.Result) *result.Key {
	var nearest *result.Key
	for _, k := range result.RankedKeys(r) {
		if k.SavedByThroughput() && (nearest == nil || *k.Sizing.RUNeeded < *nearest.Sizing.RUNeeded) {
			nearest = k
		}
	}
	return nearest
}

// closestToPassing names the key that throughput alone would save, or else says why the most telling key fails.
func closestToPassing(r *result.Result, chosen *result.Key) string {
	if nearest := nearestToPassing(r); nearest != nil {
		text := fmt.Sprintf("%s comes closest, and would pass%s", nameOf(nearest), passingLayoutText(nearest))
		if cost := result.MonthlyCost(r, nearest, result.StatedNeed); cost != nil {
			text += ", for " + AtLeast(&nearest.Sizing.Need) + Money(r, *cost) + " a month"
		}
		return text
	}
	if chosen == nil {
		chosen = &r.Keys[0]
	}
	return fmt.Sprintf("under %s, %s", format.ShortName(chosen.Name), firstClause(chosen))
}

// passingLayoutText follows "would pass", for a key that throughput would save.
func passingLayoutText(k *result.Key) string {
	var raised []string
	for _, c := range k.Containers {
		if c.SavedByThroughput() {
			raised = append(raised, nameOf(&c)+" at "+layoutText(&c.Sizing.Need))
		}
	}
	if len(raised) > 0 {
		return " with " + format.List(raised)
	}
	return " at " + layoutText(&k.Sizing.Need)
}

// layoutText needs a Need with an RUNeeded.
func layoutText(n *result.Need) string {
	if n.AtLeast {
		return "no less than " + boughtText(n)
	}
	return boughtText(n)
}

func boughtText(n *result.Need) string {
	if n.Partitions == nil {
		return format.RUPerSecond(*n.RUNeeded)
	}
	return format.RUPerSecond(*n.RUNeeded) + " on " + format.Quantity(n.Ranges(), "partition")
}

// Roles are the key's parts in the verdict.
func Roles(r *result.Result, k *result.Key) []string {
	var roles []string
	switch {
	case result.Undecided(r), !HasGrounds(r):
	case slices.Contains(equalKeys(r), k):
		roles = append(roles, "tie")
	case result.NamedKey(r, r.Verdict.Best) == k:
		roles = append(roles, "best")
	}
	if len(k.Fragile) > 0 && k.Pass {
		roles = append(roles, "fragile")
	}
	if result.NamedKey(r, r.Verdict.Chosen) == k {
		roles = append(roles, "chosen")
	}
	return roles
}

// KeyOutcome is the key's result in a word.
func KeyOutcome(r *result.Result, k *result.Key) string { return outcome(r, k.Pass) }

// GateOutcome is the gate's outcome in a word.
func GateOutcome(r *result.Result) string { return outcome(r, r.Passed()) }

func outcome(r *result.Result, passes bool) string {
	switch {
	case r.Target.Kind == result.TargetProxy:
		return "seen"
	case result.Undecided(r):
		return "void"
	case passes:
		return "pass"
	}
	return "fail"
}
