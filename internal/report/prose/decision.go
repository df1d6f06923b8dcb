package prose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// decision is the headline of a result that has a best key.
func decision(r *result.Result, best, chosen *result.Key) (answer, reason string) {
	equals, noun := equalKeys(r), Noun(r)
	switch {
	case chosen != nil && !chosen.Pass:
		return "The chosen " + noun + ", " + nameOf(chosen) + ", fails",
			fmt.Sprintf("%s; the best %s is %s, under which %s",
				firstClause(chosen), noun, nameOf(best), costClause(r, best))
	case slices.Contains(equals, chosen):
		others := slices.DeleteFunc(equals, func(k *result.Key) bool { return k == chosen })
		return "The chosen " + noun + ", " + nameOf(chosen) + ", passes",
			costClause(r, chosen) + ", and no figure tells it from " + namesOf(others) + cheaperButFragile(r, best)
	case chosen != nil && chosen != best:
		return "The chosen " + noun + ", " + nameOf(chosen) + ", passes",
			"it ranks below " + nameOf(best) + ", under which " + whyAhead(r, best, chosen)
	case len(equals) > 0:
		return namesOf(equals) + " tie",
			"no figure tells them apart, and under each " + costClause(r, best) + cheaperButFragile(r, best)
	case chosen == best:
		return "The chosen " + noun + ", " + nameOf(best) + ", is the best", whyBest(r, best)
	}
	return nameOf(best) + " is the best " + noun, whyBest(r, best)
}

func nameOf(k *result.Key) string { return format.ShortName(k.Name) }

func namesOf(keys []*result.Key) string { return format.List(list.Map(keys, nameOf)) }

func passingKeys(r *result.Result) []*result.Key {
	return slices.DeleteFunc(result.RankedKeys(r), func(k *result.Key) bool { return !k.Pass })
}

// equalKeys are the first keys, if nothing decided among them. Other ties on cost lost on a later figure.
func equalKeys(r *result.Result) []*result.Key {
	passing := passingKeys(r)
	if r.Verdict.DecidedBy != result.DecidedByNothing || len(passing) < 2 {
		return nil
	}
	equal := func(k *result.Key) bool { return k.BehindBy == result.DecidedByNothing }
	return slices.Concat(passing[:2], list.Where(passing[2:], equal))
}

func needAtTenTimes(k *result.Key) float64 { return float64(k.Merit.NeedAtTenTimes) }

func maxLoad(k *result.Key) float64 {
	if k.Sizing == nil {
		return math.Inf(1)
	}
	return result.OrInfinity(k.Sizing.MaxLoad)
}

// rankedCost is what a key is ranked by: its life's cost, or else its RU/s needed, or else its RU an operation.
func rankedCost(k *result.Key) float64 {
	switch {
	case k.Life != nil:
		return k.Life.Cost
	case k.Sizing != nil:
		return cmp.Or(result.NeedAtHorizon(k), &k.Sizing.Need).Throughput()
	}
	return k.RUPerOperation()
}

func rankedCostText(r *result.Result, k *result.Key) string {
	switch {
	case k.Life != nil:
		return Money(r, rankedCost(k))
	case k.Sizing != nil:
		return format.RUPerSecond(rankedCost(k))
	}
	return format.RU(rankedCost(k))
}

// LifeSpan is the time that a life's cost covers, as it follows an amount.
func LifeSpan(r *result.Result) string {
	if r.Scenario.HorizonDays > 0 {
		return "over " + format.Days(r.Scenario.HorizonDays)
	}
	return "a month"
}

func costClause(r *result.Result, k *result.Key) string {
	switch {
	case k.Sizing == nil:
		return "an operation costs " + rankedCostText(r, k)
	case k.Life == nil:
		return "the container needs " + rankedCostText(r, k) + " " + DayText(r.Scenario.HorizonDays)
	}
	subject := "a new container costs "
	if len(k.Containers) > 0 {
		subject = "new containers cost "
	}
	return subject + AtLeast(result.NewNeed(k)) + rankedCostText(r, k) + " " + LifeSpan(r)
}

func whyBest(r *result.Result, best *result.Key) string {
	others := slices.DeleteFunc(passingKeys(r), func(k *result.Key) bool { return k == best })
	switch {
	case len(r.Keys) == 1:
		return "it keeps every limit, and " + costClause(r, best) + "; no other " + Noun(r) + " was tried"
	case len(others) == 0:
		return "it keeps every limit, and " + costClause(r, best) + "; no other " + Noun(r) + " passes"
	case len(r.Verdict.Ties) > 0:
		return whyAhead(r, best, others[0]) + cheaperButFragile(r, best)
	}
	return whyAhead(r, best, slices.MinFunc(others, byCost))
}

func byCost(a, b *result.Key) int { return cmp.Compare(rankedCost(a), rankedCost(b)) }

// whyAhead gives both keys' costs and, unless those decide, the figure that does.
func whyAhead(r *result.Result, best, rival *result.Key) string {
	costs := fmt.Sprintf("%s, against %s under %s", costClause(r, best), rankedCostText(r, rival), nameOf(rival))
	if rankedCostText(r, best) == rankedCostText(r, rival) {
		costs = costClause(r, best) + ", as under " + nameOf(rival)
	}
	if !slices.Contains(r.Verdict.Ties, rival.Name) {
		if len(rival.Fragile) > 0 && len(best.Fragile) == 0 {
			return costs + ", which is fragile"
		}
		return costs
	}
	return costs + "; " + tieText(best, rival)
}

func tieText(best, rival *result.Key) string {
	const lead = "that is a tie, but "
	switch criterion := rival.BehindBy; {
	case criterion == result.DecidedByTenTimes && math.IsInf(needAtTenTimes(rival), 1):
		return fmt.Sprintf(lead+"at ten times the load %s needs %s, and no throughput serves %s",
			nameOf(best), format.RUPerSecond(needAtTenTimes(best)), nameOf(rival))
	case criterion == result.DecidedByTenTimes:
		return fmt.Sprintf(lead+"at ten times the load %s needs %s, against %s",
			nameOf(best), format.RUPerSecond(needAtTenTimes(best)), format.Count(needAtTenTimes(rival)))
	case criterion == result.DecidedByMaxLoad:
		return fmt.Sprintf(lead+"%s can take %s the load, against %s",
			nameOf(best), MaxLoadText(maxLoad(best)), MaxLoadText(maxLoad(rival)))
	case criterion == result.DecidedByCharge && best.RUPerOperation() < rival.RUPerOperation():
		return fmt.Sprintf(lead+"an operation costs %s RU under %s, against %s",
			format.Decimals(best.RUPerOperation(), 3), nameOf(best), format.Decimals(rival.RUPerOperation(), 3))
	case criterion == result.DecidedByCharge:
		return lead + "in the long run an operation costs a little less under " + nameOf(best)
	case criterion == result.DecidedByHotValue:
		return lead + "one value draws more of the load under " + nameOf(rival)
	}
	return "that is a tie"
}

// cheaperButFragile accounts for a passing key that costs less than the best, and yet is not among its ties.
func cheaperButFragile(r *result.Result, best *result.Key) string {
	cheapest := slices.MinFunc(append([]*result.Key{best}, passingKeys(r)...), byCost)
	if cheapest == best || len(cheapest.Fragile) == 0 || slices.Contains(r.Verdict.Ties, cheapest.Name) {
		return ""
	}
	return fmt.Sprintf("; %s costs %s, but is fragile", nameOf(cheapest), rankedCostText(r, cheapest))
}

// MaxLoadText writes the multiple of the load at which no throughput is enough.
func MaxLoadText(multiple float64) string {
	if math.IsInf(multiple, 1) {
		return ">1,000×"
	}
	return format.Multiple(multiple)
}
