package result

import (
	"cmp"
	"fmt"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
)

// Sentence says in plain words what was breached, where, and by how much.
func (r Reason) Sentence() string { return format.Sentence(ReasonClause(r)) }

// ReasonClause is Reason.Sentence without its capital and full stop.
func ReasonClause(r Reason) string {
	switch {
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

func breachClause(r Reason) string {
	fields := cmp.Or(format.List(list.Map(r.Fields, format.ShortName)), "a field")
	switch r.Code {
	case ReasonThrottled:
		return fmt.Sprintf("%s has %s of its requests throttled%s (limit %s)%s",
			r.subject(), format.Percent(r.Value), ReasonTime(r), format.Percent(r.Limit), r.others())
	case ReasonFailed:
		return fmt.Sprintf("%s fails %s of the time%s (limit %s)",
			r.subject(), format.Percent(r.Value), ReasonTime(r), format.Percent(r.Limit))
	case ReasonLatency:
		return fmt.Sprintf("%s has a p99 of %s%s (limit %s)",
			r.subject(), format.Millis(r.Value), ReasonTime(r), format.Millis(r.Limit))
	case ReasonOverBudget:
		return fmt.Sprintf("%s is asked for %s%s, over its budget of %s%s",
			r.subject(), format.RUPerSecond(r.Value), ReasonTime(r), format.RUPerSecond(r.Limit), r.others())
	case ReasonLag:
		return fmt.Sprintf("the copy falls %s behind its source%s (limit %s)",
			LagText(r.Value), ReasonTime(r), LagText(r.Limit))
	case ReasonSplitBatch:
		return fmt.Sprintf("%s spans logical partitions in %s of its batches, which are then no longer atomic",
			r.subject(), format.Percent(r.Value))
	case ReasonIDsCollide:
		return fmt.Sprintf("ids are unique only within %s, which the key leaves out, so different items would collide",
			fields)
	case ReasonIDTwice:
		return fmt.Sprintf("the key adds %s, which the id does not determine, so one %s could be written twice",
			fields, format.ShortName(cmp.Or(r.Subject, "id")))
	case ReasonKeyChanges:
		return fmt.Sprintf("%s changes %s, and an item's partition key cannot change", r.subject(), fields)
	case ReasonStorage:
		if r.Value <= 0 {
			return HotValuePhrase(r) +
				" already holds the 20 GB that a logical partition can, so writes to it are refused"
		}
		return fmt.Sprintf("%s fills its 20 GB logical partition in %s, within the horizon of %s",
			HotValuePhrase(r), format.Days(r.Value), format.Days(r.Limit))
	case ReasonNoThroughput:
		if r.Day == nil {
			return "no throughput is enough" + r.forValue() + " at the growth horizon"
		}
		return DayText(*r.Day) + " no throughput is enough" + r.forValue()
	case ReasonOutgrowsServerless:
		return fmt.Sprintf("%s the %s of a serverless partition are not enough",
			DayText(*cmp.Or(r.Day, new(0.0))), format.RUPerSecond(r.Limit))
	case ReasonLowMaxLoad:
		if r.Day == nil || *r.Day == 0 {
			return fmt.Sprintf("past %s the load no throughput is enough%s", format.Multiple(r.Value), r.forValue())
		}
		return fmt.Sprintf("%s, past %s that day's load, no throughput is enough%s",
			DayText(*r.Day), format.Multiple(r.Value), r.forValue())
	case ReasonLucky:
		return fmt.Sprintf("it passes in only %s of %s placements, and your real values hash differently",
			format.Count(r.Value), format.Count(r.Limit))
	case ReasonNearStorage:
		clause := fmt.Sprintf("%s reaches %s of its 20 GB", HotValuePhrase(r), format.Percent(r.Value))
		if r.Day != nil {
			clause += ", and 20% more inserts would fill it on day " + format.Count(*r.Day)
		}
		return clause
	case ReasonFillsAtThisRate:
		return fmt.Sprintf("if the load's own rate went on, %s new items a day, %s would fill its 20 GB in %s; "+
			"state growth.per_day to have that judged",
			format.Count(r.Limit), HotValuePhrase(r), format.Days(r.Value))
	case ReasonAtBudget, ReasonRefused:
		return loggedClause(r)
	case ReasonWideLatency:
		return fmt.Sprintf("the p99 limit of %s ms is unproven for “%s”, which visits %s: the model asks "+
			"them all at once and merges for nothing, and an SDK does neither",
			format.Number(r.Limit), format.ShortName(r.Operation), format.Quantity(r.Value, "partition"))
	case ReasonUnproven:
		return "the server never throttles, so its measurements clear no key"
	case ReasonUnfinished:
		return "the run was cut short before the key could pass"
	}
	return fmt.Sprintf("the limit %s is broken%s: %s against %s",
		format.Quoted(string(r.Code)), ReasonTime(r), format.Number(r.Value), format.Number(r.Limit))
}

// HotValuePhrase names the key value that a reason is about.
func HotValuePhrase(r Reason) string {
	if r.InLaterPeriod {
		return "a later period's counterpart of " + ValuePhrase(r.HotValue)
	}
	return ValuePhrase(r.HotValue)
}

func (r Reason) forValue() string {
	if len(r.HotValue) == 0 {
		return ""
	}
	return " for " + HotValuePhrase(r)
}

func (r Reason) subject() string {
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
func ReasonTime(r Reason) string {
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

func (r Reason) others() string {
	switch {
	case r.OtherPartitions == 1:
		return "; 1 more partition breaks the same limit"
	case r.OtherPartitions > 1:
		return "; " + format.Count(r.OtherPartitions) + " more partitions break the same limit"
	}
	return ""
}

// Sentence says what the hazard would do to the copy.
func (w RekeyWarning) Sentence() string {
	fields, operation := format.List(list.Map(w.Fields, format.ShortName)), format.Quoted(w.Operation)
	switch w.Hazard {
	case HazardFull:
		return format.Sentence(fmt.Sprintf("%s would hold %s under the new key, so the copy would fail at 20 GB",
			ValuePhrase(w.Value), format.Bytes(w.Bytes)))
	case HazardIDs:
		return "Ids are unique only within " + fields +
			", which the new key leaves out, so items would collide in the copy."
	case HazardTwice:
		return "The new key adds " + fields +
			", which the id does not determine, so after the move one id could be written twice."
	case HazardDeletes:
		return "The change feed carries no deletes, so items that " + operation +
			" removes during the copy would live on in the new container. " +
			"Mark them as deleted instead until it ends."
	case HazardBatch:
		return "The new key splits the batches of " + operation + ", which would no longer be atomic."
	}
	return "Operation " + operation + " changes " + fields +
		", so the copy would hold a changed item under both its old and its new key value."
}
