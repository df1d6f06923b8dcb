package prose

import (
	"cmp"
	"fmt"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// ReasonSentence says in plain words what was breached, where, and by how much.
func ReasonSentence(r result.Reason) string { return format.Sentence(ReasonClause(r)) }

// ReasonClause is ReasonSentence without its capital and full stop.
func ReasonClause(r result.Reason) string {
	switch {
	case r.Busiest != "":
		whose := fmt.Sprintf("; container %s asks for %s of those RU",
			format.Quoted(r.Busiest), format.Percent(r.BusiestShare))
		r.Container, r.Busiest = "", ""
		return "in the shared database, " + ReasonClause(r) + whose
	case r.Container == result.DatabaseName:
		r.Container = ""
		return "in the shared database, " + ReasonClause(r)
	case r.Container != "":
		where := "in container " + format.Quoted(r.Container) + ", "
		r.Container = ""
		return where + ReasonClause(r)
	case r.OnAnotherDate:
		return "on another date, when the key's values fall differently, " + breachClause(r)
	case r.IfItLasts:
		return "if it lasts, " + breachClause(r)
	}
	return breachClause(r)
}

// DayText says when a day comes, counted from today.
func DayText(day float64) string {
	if day <= 0 {
		return "today"
	}
	return "in " + format.Days(day)
}

// LagText writes the seconds by which a copy is behind.
func LagText(seconds float64) string {
	if seconds < 120 {
		return format.Number(seconds) + " s"
	}
	return format.Hours(seconds / 3600)
}

func breachClause(r result.Reason) string {
	fields := cmp.Or(format.List(list.Map(r.Fields, format.ShortName)), "a field")
	switch r.Code {
	case result.ReasonThrottled:
		return fmt.Sprintf("%s has %s of its requests throttled%s (limit %s)%s",
			subjectOf(r), format.Percent(r.Value), ReasonTime(r), format.Percent(r.Limit), otherPartitions(r))
	case result.ReasonFailed:
		return fmt.Sprintf("%s fails %s of the time%s (limit %s)",
			subjectOf(r), format.Percent(r.Value), ReasonTime(r), format.Percent(r.Limit))
	case result.ReasonLatency:
		return fmt.Sprintf("%s has a p99 of %s%s (limit %s)",
			subjectOf(r), format.Millis(r.Value), ReasonTime(r), format.Millis(r.Limit))
	case result.ReasonOverBudget:
		return fmt.Sprintf("%s is asked for %s%s, over its budget of %s%s",
			subjectOf(r), format.RUPerSecond(r.Value), ReasonTime(r), format.RUPerSecond(r.Limit), otherPartitions(r))
	case result.ReasonLag:
		return fmt.Sprintf("the copy falls %s behind its source%s (limit %s)",
			LagText(r.Value), ReasonTime(r), LagText(r.Limit))
	case result.ReasonSplitBatch:
		return fmt.Sprintf("%s spans logical partitions in %s of its batches, which are then no longer atomic",
			subjectOf(r), format.Percent(r.Value))
	case result.ReasonIDsCollide:
		return fmt.Sprintf("ids are unique only within %s, which the key leaves out, so different items would collide",
			fields)
	case result.ReasonIDTwice:
		return fmt.Sprintf("the key adds %s, which the id does not determine, so one %s could be written twice",
			fields, format.ShortName(cmp.Or(r.Subject, "id")))
	case result.ReasonKeyChanges:
		return fmt.Sprintf("%s changes %s, and an item's partition key cannot change", subjectOf(r), fields)
	case result.ReasonStorage:
		if r.Value <= 0 {
			return HotValuePhrase(r) +
				" already holds the 20 GB that a logical partition can, so writes to it are refused"
		}
		return fmt.Sprintf("%s fills its 20 GB logical partition in %s, within the horizon of %s",
			HotValuePhrase(r), format.Days(r.Value), format.Days(r.Limit))
	case result.ReasonNoThroughput:
		if r.Day == nil {
			return "no throughput is enough" + forValue(r) + " at the growth horizon"
		}
		return DayText(*r.Day) + " no throughput is enough" + forValue(r)
	case result.ReasonOutgrowsServerless:
		return fmt.Sprintf("%s the %s of a serverless partition are not enough",
			DayText(*cmp.Or(r.Day, new(0.0))), format.RUPerSecond(r.Limit))
	case result.ReasonLowMaxLoad:
		lacking := "no throughput is enough" + forValue(r)
		if r.Serverless {
			lacking = "serverless is not enough"
		}
		if r.Day == nil || *r.Day == 0 {
			return fmt.Sprintf("past %s the load %s", format.Multiple(r.Value), lacking)
		}
		return fmt.Sprintf("%s, past %s that day's load, %s", DayText(*r.Day), format.Multiple(r.Value), lacking)
	case result.ReasonLucky:
		return "as provisioned it " + HashesText(&result.Luck{Passes: int(r.Value), Placements: int(r.Limit)})
	case result.ReasonNearStorage:
		clause := fmt.Sprintf("%s reaches %s of its 20 GB", HotValuePhrase(r), format.Percent(r.Value))
		if r.Day != nil {
			clause += ", and 20% more inserts would fill it on day " + format.Count(*r.Day)
		}
		return clause
	case result.ReasonFillsAtThisRate:
		return fmt.Sprintf("if the load's own rate went on, %s new items a day, %s would fill its 20 GB in %s; "+
			"state growth.per_day to have that judged",
			format.Count(r.Limit), HotValuePhrase(r), format.Days(r.Value))
	case result.ReasonJobLate:
		return lateClause(r)
	case result.ReasonAtBudget, result.ReasonRefused:
		return loggedClause(r)
	case result.ReasonWideLatency:
		return fmt.Sprintf("the p99 limit of %s ms is unproven for %s, which visits %s: the model asks "+
			"them all at once and merges for nothing, and an SDK does neither; state client.parallel",
			format.Number(r.Limit), format.Quoted(r.Operation), format.Quantity(r.Value, "partition"))
	case result.ReasonUnproven:
		return "the server never throttles, so its measurements clear no key"
	case result.ReasonUnfinished:
		return "the run was cut short before the key could pass"
	}
	return fmt.Sprintf("the limit %s is broken%s: %s against %s",
		format.Quoted(string(r.Code)), ReasonTime(r), format.Number(r.Value), format.Number(r.Limit))
}

// HotValuePhrase names the key value that a reason is about.
func HotValuePhrase(r result.Reason) string {
	if r.InLaterPeriod {
		return "a later period's counterpart of " + ValuePhrase(r.HotValue)
	}
	return ValuePhrase(r.HotValue)
}

func forValue(r result.Reason) string {
	if len(r.HotValue) == 0 {
		return ""
	}
	return " for " + HotValuePhrase(r)
}

func subjectOf(r result.Reason) string {
	switch {
	case r.Operation != "":
		return "operation " + format.Quoted(r.Operation)
	case r.Range != nil:
		return rangeName(*r.Range)
	case r.Partition != nil:
		return fmt.Sprintf("partition %d", *r.Partition)
	}
	return "the workload"
}

// ReasonTime says when a breach happened, after a space, or is empty.
func ReasonTime(r result.Reason) string {
	switch {
	case r.Phase != "" && r.Minute > 0:
		return fmt.Sprintf(" in minute %d of %s", r.Minute, format.Quoted(r.Phase))
	case r.Phase != "":
		return " during " + format.Quoted(r.Phase)
	case r.Minute > 0:
		return fmt.Sprintf(" in minute %d", r.Minute)
	}
	return ""
}

func otherPartitions(r result.Reason) string {
	switch {
	case r.OtherPartitions == 1:
		return "; 1 more partition breaks the same limit"
	case r.OtherPartitions > 1:
		return "; " + format.Count(r.OtherPartitions) + " more partitions break the same limit"
	}
	return ""
}
