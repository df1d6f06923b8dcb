package reports

import (
	"fmt"
	"slices"
)

// hotValueOf is the value to blame: the hottest on the partition that broke a limit, if one did.
func hotValueOf(k *Key) *HotValue {
	for _, reason := range k.worstReasons() {
		if !reason.Code.aboutLoad() {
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

// causeText says where a failing key's load comes from.
func causeText(k *Key) string {
	hot := hotValueOf(k)
	switch {
	case hot == nil:
		return ""
	case hot.Share >= hotShare:
		return sentence(fmt.Sprintf("%s draws %s of the RU asked for, all of it on partition %d",
			valuePhrase(hot.Value), Percent(hot.Share), hot.Partition))
	case sharesPrefix(k, hot):
		return fmt.Sprintf("The hottest values all start with %s, so the hierarchy keeps them on partition %d, which draws %s of the RU asked for.",
			valuePhrase(hot.Value[:1]), hot.Partition, Percent(k.Timeline.shareOf(hot.Partition)))
	}
	text := fmt.Sprintf("No one value is to blame: %s draws only %s of the RU asked for.", valuePhrase(hot.Value), Percent(hot.Share))
	if k.FanOutShare > 0 {
		text += fmt.Sprintf(" %s of operations fan out, and pay at each partition they visit.", Percent(k.FanOutShare))
	}
	return text
}

// sharesPrefix spots the hierarchical trap, in which no logical partition is hot but their first level is.
func sharesPrefix(k *Key, hot *HotValue) bool {
	neighbours := slices.DeleteFunc(slices.Clone(k.HotValues), func(h HotValue) bool { return h.Partition != hot.Partition })
	return len(neighbours) > 2 && !slices.ContainsFunc(neighbours, func(h HotValue) bool {
		return len(h.Value) < 2 || len(hot.Value) < 2 || h.Value[0] != hot.Value[0]
	})
}

// shareOf is a partition's part of all the demand.
func (t Timeline) shareOf(partition int) float64 {
	var part, whole float64
	for i, row := range t.Demand {
		for _, demand := range row {
			whole += demand
			if i == partition {
				part += demand
			}
		}
	}
	return ratio(part, whole)
}

// missingNote explains the hot value that surprises people most.
func missingNote(k *Key) string {
	for _, hot := range k.HotValues {
		if slices.Contains(hot.Value, MissingValue) && (hot.Share >= hotShare || hot.Share == k.HotValues[0].Share) {
			return fmt.Sprintf("Items that lack the key's field, such as rows with a blank cell, are all one logical partition: "+
				"the missing value. It draws %s of the RU; give those items a value of their own.", Percent(hot.Share))
		}
	}
	return ""
}

// obstacleText says why no throughput is enough.
func obstacleText(o *Obstacle) string {
	const lead = "no throughput is enough"
	if o == nil {
		return lead
	}
	when := Reason{Phase: o.Phase}.when()
	switch o.Kind {
	case ObstacleValue:
		return fmt.Sprintf("%s: %s alone asks for %s%s, and one partition serves at most %s",
			lead, valuePhrase(o.Value), RUPerSecond(o.RUPerSecond), when, Count(o.Ceiling))
	case ObstacleFanOut:
		return fmt.Sprintf("%s: queries that fan out ask for %s of every partition%s, and one serves at most %s",
			lead, RUPerSecond(o.RUPerSecond), when, Count(o.Ceiling))
	}
	return lead + ": a limit still breaks on the largest layouts tried"
}

// fixes says what would make a failing key pass.
func fixes(r *Result, k *Key) []string {
	var steps []string
	for _, reason := range k.worstReasons() {
		if step := fixFor(k, reason); !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	if k.SavedByThroughput() {
		if cost := r.monthly(&k.Sizing.Need); cost != nil {
			steps = append(steps, "That costs "+r.money(*cost)+" a month.")
		}
	}
	if best := r.namedKey(r.Verdict.Best); best != nil && !r.undecided() {
		step := "The key " + shortName(best.Name) + " passes as it is"
		if best.Sizing != nil && r.monthly(&best.Sizing.Need) != nil {
			step += ", and needs " + r.money(*r.monthly(&best.Sizing.Need)) + " a month"
		}
		steps = append(steps, step+".")
	}
	return present(steps...)
}

func fixFor(k *Key, reason Reason) string {
	fields := listed(mapped(reason.Fields, shortName))
	switch {
	case reason.Code.aboutLoad():
		return loadFix(k)
	case reason.Code == ReasonSplitBatch:
		return "Build the key only from fields that all items of a batch share."
	case reason.Code == ReasonIDsCollide:
		return "Put " + fields + " in the key, or in the id."
	case reason.Code == ReasonIDTwice:
		return "Take " + fields + " out of the key, or enforce uniqueness outside Cosmos DB."
	case reason.Code == ReasonKeyChanges:
		return "Key on fields that never change; otherwise each change is a delete and a create."
	case reason.Code == ReasonStorage:
		return "To stay under 20 GB, add a time bucket or a second level to the key, or expire items with a TTL."
	case reason.Code == ReasonNoThroughput && k.horizon() != nil && (k.Sizing == nil || k.Sizing.RUNeeded != nil):
		return sentence("at the horizon "+obstacleText(k.horizon().Obstacle)) + " " + obstacleFix(k, k.horizon().Obstacle)
	case reason.Code == ReasonUnproven:
		return "Run with --throttle model, or against an Azure account."
	}
	return ""
}

func loadFix(k *Key) string {
	switch {
	case k.Sizing == nil:
		return "Give the container more RU/s, or spread the load with buckets or a finer key."
	case k.Sizing.RUNeeded == nil:
		return sentence(obstacleText(k.Sizing.Obstacle)) + " " + obstacleFix(k, k.Sizing.Obstacle)
	case k.SavedByThroughput():
		return "More throughput is enough: it passes at " + layoutText(&k.Sizing.Need) + "."
	}
	return "The load alone would be served by " + layoutText(&k.Sizing.Need) + "."
}

func obstacleFix(k *Key, o *Obstacle) string {
	switch {
	case o != nil && o.Kind == ObstacleFanOut:
		return "Use a key that those queries can name."
	case o != nil && o.Kind == ObstacleLimits:
		return "Check that the scenario's limits can be met by any key."
	case o != nil && len(o.Value) < len(k.Paths):
		return "A hierarchical key keeps a first-level value on one partition until it holds 50 GB, " +
			"so put buckets or a finer field in the first level."
	}
	return "Spread that value with buckets or a finer key, which loadgen advise can find."
}

// caveats are what qualifies a key's pass or fail.
func caveats(k *Key) []string {
	var notes []string
	switch {
	case k.Pass && k.lucky():
		notes = append(notes, "It "+luckText(k.Luck)+": your real values hash differently, and warm ones may share a partition.")
	case !k.Pass && k.Luck != nil && k.Luck.Passes > 0 && k.SavedByThroughput():
		notes = append(notes, "It "+luckText(k.Luck)+", so the outcome depends on where your real values hash.")
	}
	if k.Sizing != nil && k.Sizing.PassesWithSlack {
		notes = append(notes, "It would pass with the 14% slack over a partition's budget that the service once showed, which Azure does not promise.")
	}
	return present(append(notes, missingNote(k))...)
}

// exitText says what moving off a failing key would take.
func exitText(r *Result, k *Key) string {
	e := k.Exit
	switch {
	case e == nil:
		return ""
	case e.Hours == nil:
		return fmt.Sprintf("A copy of %s items to %s, at %s, would never catch up with this traffic. With the traffic paused it would take %s.",
			roughly(e.Items), shortName(e.To), RUPerSecond(e.Throughput), Hours(e.PausedHours))
	}
	return fmt.Sprintf("A copy of %s items to %s would take %s at %s, and cost %s (%s RU).",
		roughly(e.Items), shortName(e.To), Hours(*e.Hours), RUPerSecond(e.Throughput), r.money(e.Cost), roughly(e.RU))
}

// provisioning says how to get a layout from Azure, or why none will do.
func provisioning(n *Need) string {
	if n.RUNeeded == nil {
		return sentence(obstacleText(n.Obstacle))
	}
	var text string
	switch {
	case n.CreateAt == 0:
		text = "Throughput cannot buy this layout: the partitions come from stored data or past splits."
	case n.CreateAt == *n.RUNeeded:
		text = "Create the container at " + RUPerSecond(n.CreateAt) + "."
	case n.CreateAt > *n.RUNeeded:
		text = fmt.Sprintf("Create at %s, then lower to %s; the partitions stay.", RUPerSecond(n.CreateAt), Count(*n.RUNeeded))
	default:
		text = fmt.Sprintf("Create at %s, then raise to %s; the partitions stay.", RUPerSecond(n.CreateAt), Count(*n.RUNeeded))
	}
	if n.SplitTo > 0 {
		text += " This key's data then splits them into " + Count(n.SplitTo) + "."
	}
	if n.AtMinimum {
		text += " This is the least that Azure sells for the data."
	}
	return text
}

// monthly is the cost of a Need in the scenario's own billing mode.
func (r *Result) monthly(n *Need) *float64 {
	switch {
	case n.Cost == nil:
		return nil
	case r.Scenario.Container.Mode == "autoscale":
		return &n.Cost.Autoscale
	case r.Scenario.Container.Mode == "serverless":
		return n.Cost.Serverless
	}
	return &n.Cost.Manual
}

func (r *Result) money(amount float64) string { return Money(amount, r.Scenario.Prices.Currency) }
