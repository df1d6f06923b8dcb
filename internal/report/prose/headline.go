// Package prose writes the sentences that the forms of a report share: the verdict, its reasons, what would mend a
// failing key, and where the figures came from.
package prose

import (
	"cmp"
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

// Headline is the verdict, the plan and the runner-up.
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

// HashesText says for how many ways of hashing its values a key passes.
func HashesText(l *result.Luck) string {
	return fmt.Sprintf("passes for %d of %d ways in which its values could hash", l.Passes, l.Placements)
}

// closestToPassing gives the plan of the key that throughput alone would save, or else says why the nearest key fails.
func closestToPassing(r *result.Result, chosen *result.Key) string {
	switch nearest := Lead(r); {
	case nearest == nil:
		chosen = cmp.Or(chosen, result.RankedKeys(r)[0])
		return fmt.Sprintf("under %s, %s", nameOf(chosen), firstClause(chosen))
	case nearest.Plan == nil:
		return nameOf(nearest) + " comes closest, and would pass" + passingLayoutText(nearest)
	default:
		return nameOf(nearest) + " comes closest. " + format.Sentence(planText(r, nearest))
	}
}

// Line is the verdict in a line or two, for a list of scenarios.
func Line(r *result.Result) string {
	lead := Lead(r)
	if lead == nil || lead.Plan == nil || lead.Plan.MonthlyCost == nil {
		return Headline(r)
	}
	answer, _ := VerdictParts(r)
	plan := boughtText(lead.Plan) + ", " + AtLeast(result.StatedNeed(lead)) + Money(r, *lead.Plan.MonthlyCost) +
		" a month (modelled)."
	if !lead.Pass || r.Verdict.Chosen != nil && *r.Verdict.Chosen != lead.Name {
		return answer + ". The plan is " + nameOf(lead) + ": " + plan
	}
	return answer + ": " + plan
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
