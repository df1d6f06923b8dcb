package reports

import (
	"fmt"
	"slices"
)

// Headline is the verdict in one sentence.
func Headline(r *Result) string {
	answer, reason := verdictParts(r)
	return answer + ": " + fullStop(reason)
}

// undecided reports whether the figures that a verdict would rest on are void, partial or absent. A governed
// live run that goes wrong leaves the model's verdict standing.
func (r *Result) undecided() bool {
	governed := r.basis() == modelled && r.Target.Kind != TargetModel && !r.anyBreaks(ReasonUnfinished)
	return len(r.Keys) == 0 || r.Shard != nil || !governed && (!r.Valid || !r.Complete)
}

func (r *Result) anyBreaks(code ReasonCode) bool {
	return r.anyKey(func(k Key) bool { return k.breaks(code) })
}

func (r *Result) namedKey(name *string) *Key {
	if name == nil {
		return nil
	}
	return r.Key(*name)
}

// verdictParts splits the headline at its colon.
func verdictParts(r *Result) (answer, reason string) {
	best, chosen := r.namedKey(r.Verdict.Best), r.namedKey(r.Verdict.Chosen)
	switch {
	case r.undecided() && !r.Complete:
		return "No verdict", "the run was cut short"
	case r.Shard != nil && r.Valid:
		return "No verdict", "this is one shard of a run, and only their sum can be judged"
	case len(r.Keys) == 0:
		return "No verdict", "the result holds no key"
	case r.undecided():
		return "No verdict", "the run is not valid, so its measured figures decide nothing"
	case best == nil && r.anyBreaks(ReasonUnproven):
		return "No key passes", Reason{Code: ReasonUnproven}.clause()
	case best == nil:
		return "No key passes", nearestMiss(r, chosen)
	case chosen == nil:
		return shortName(best.Name) + " is the best key", "it " + merit(r, best) + runnerUp(r, best)
	case chosen == best:
		return "The chosen key, " + shortName(best.Name) + ", is the best", "it " + merit(r, best) + runnerUp(r, best)
	case !chosen.Pass:
		return "The chosen key, " + shortName(chosen.Name) + ", fails",
			fmt.Sprintf("%s; the best key is %s, which %s", firstClause(chosen), shortName(best.Name), merit(r, best))
	}
	relation := "ranks below"
	if slices.Contains(r.Verdict.Ties, chosen.Name) {
		relation = "ties with"
	}
	return "The chosen key, " + shortName(chosen.Name) + ", passes",
		fmt.Sprintf("it %s, and %s %s, which %s", demand(r, chosen), relation, shortName(best.Name), demand(r, best))
}

func firstClause(k *Key) string {
	if reasons := k.worstReasons(); len(reasons) > 0 {
		first := reasons[0]
		first.OtherPartitions = 0
		return first.clause()
	}
	return "the result gives no reason"
}

func merit(r *Result, k *Key) string { return "keeps every limit and " + demand(r, k) }

// demand is the figure that a passing key is ranked by.
func demand(r *Result, k *Key) string {
	if k.Sizing == nil || k.Sizing.RUNeeded == nil {
		return "costs " + RU(k.RUPerOperation()) + " an operation"
	}
	text := "needs " + RUPerSecond(*k.Sizing.RUNeeded)
	if later := k.horizon(); later != nil && later.RUNeeded != nil && *later.RUNeeded != *k.Sizing.RUNeeded {
		text += fmt.Sprintf(" (%s in %s)", Count(*later.RUNeeded), Days(r.Scenario.HorizonDays))
	}
	return text
}

func (k *Key) horizon() *Need {
	if k.Growth == nil {
		return nil
	}
	return k.Growth.Horizon
}

func (k *Key) lucky() bool { return k.Luck != nil && k.Luck.Passes < k.Luck.Placements }

func runnerUp(r *Result, best *Key) string {
	if len(r.Verdict.Ties) > 0 {
		return ", in a tie with " + listed(mapped(r.Verdict.Ties, shortName))
	}
	for _, k := range r.rankedKeys() {
		if k == best || !k.Pass {
			continue
		}
		text := fmt.Sprintf("; the runner-up, %s, %s", shortName(k.Name), demand(r, k))
		if k.lucky() {
			text += " and " + luckText(k.Luck)
		}
		return text
	}
	if len(r.Keys) == 1 {
		return "; no other key was tried"
	}
	return "; no other key passes"
}

func luckText(l *Luck) string {
	return fmt.Sprintf("passes in %d of %d placements", l.Passes, l.Placements)
}

// nearestMiss names the key that throughput alone would save, or else says why the most telling key fails.
func nearestMiss(r *Result, chosen *Key) string {
	var nearest *Key
	for _, k := range r.rankedKeys() {
		if k.SavedByThroughput() && (nearest == nil || *k.Sizing.RUNeeded < *nearest.Sizing.RUNeeded) {
			nearest = k
		}
	}
	if nearest != nil {
		return fmt.Sprintf("%s comes closest, and would pass at %s", shortName(nearest.Name), layoutText(&nearest.Sizing.Need))
	}
	if chosen == nil {
		chosen = &r.Keys[0]
	}
	return fmt.Sprintf("under %s, %s", shortName(chosen.Name), firstClause(chosen))
}

// layoutText needs a Need with an RUNeeded.
func layoutText(n *Need) string {
	if n.Partitions == nil {
		return RUPerSecond(*n.RUNeeded)
	}
	return RUPerSecond(*n.RUNeeded) + " on " + quantity(max(*n.Partitions, n.SplitTo), "partition")
}

// aboutLoad reports whether throughput bears on the breach.
func (c ReasonCode) aboutLoad() bool {
	return c == ReasonThrottled || c == ReasonOverBudget || c == ReasonFailed || c == ReasonLatency
}

// SavedByThroughput reports whether the key fails only for want of RU/s.
func (k *Key) SavedByThroughput() bool {
	return k.Sizing != nil && k.Sizing.RUNeeded != nil && len(k.Reasons) > 0 &&
		!slices.ContainsFunc(k.Reasons, func(r Reason) bool { return !r.Code.aboutLoad() })
}

// rankedKeys lists the passing keys, best first, and then the others in the scenario's order.
func (r *Result) rankedKeys() []*Key {
	keys := make([]*Key, len(r.Keys))
	for i := range r.Keys {
		keys[i] = &r.Keys[i]
	}
	place := func(k *Key) int {
		if i := slices.Index(r.Verdict.Ranking, k.Name); i >= 0 {
			return i
		}
		return len(r.Verdict.Ranking)
	}
	slices.SortStableFunc(keys, func(a, b *Key) int { return place(a) - place(b) })
	return keys
}

// roles are the key's parts in the verdict.
func (r *Result) roles(k *Key) []string {
	var roles []string
	if !r.undecided() && r.namedKey(r.Verdict.Best) == k {
		roles = append(roles, "best")
	}
	if !r.undecided() && slices.Contains(r.Verdict.Ties, k.Name) {
		roles = append(roles, "tie")
	}
	if r.namedKey(r.Verdict.Chosen) == k {
		roles = append(roles, "chosen")
	}
	return roles
}

// outcome is the key's result in a word.
func (r *Result) outcome(k *Key) string {
	switch {
	case r.undecided():
		return "void"
	case k.Pass:
		return "pass"
	}
	return "fail"
}
