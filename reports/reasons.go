package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// reasonKind is a ReasonCode in plain words.
type reasonKind struct {
	code ReasonCode
	// breach labels a key that breaks the rule, and rule names the check that it failed.
	breach, rule string
}

// reasonKinds is in the order of telling: a broken design before a lack of throughput, and today before the horizon.
var reasonKinds = []reasonKind{
	{ReasonKeyChanges, "its value changes", "key never changes"},
	{ReasonIDsCollide, "ids collide", "ids stay apart"},
	{ReasonIDTwice, "an id can be written twice", "ids stay unique"},
	{ReasonSplitBatch, "splits a batch", "batches stay atomic"},
	{ReasonThrottled, "throttled", "429 rate"},
	{ReasonOverBudget, "over budget", "partition budget"},
	{ReasonFailed, "operations fail", "failed operations"},
	{ReasonLatency, "too slow", "p99 latency"},
	{ReasonStorage, "fills 20 GB", "20 GB a logical partition"},
	{ReasonNoThroughput, "outgrows any throughput", "throughput at the horizon"},
	{ReasonUnproven, "unproven", "server throttles"},
	{ReasonUnfinished, "unfinished", "run reaches its end"},
}

// rank puts a code from a later release last.
func (c ReasonCode) rank() int {
	if i := slices.IndexFunc(reasonKinds, func(kind reasonKind) bool { return kind.code == c }); i >= 0 {
		return i
	}
	return len(reasonKinds)
}

func (c ReasonCode) kind() reasonKind {
	if i := c.rank(); i < len(reasonKinds) {
		return reasonKinds[i]
	}
	return reasonKind{c, shortName(string(c)), shortName(string(c))}
}

// worstReasons holds the key's worst breach of each kind, in the order of telling.
func (k *Key) worstReasons() []Reason {
	return slices.CompactFunc(k.sortedReasons(), func(a, b Reason) bool { return a.Code == b.Code })
}

func (k *Key) sortedReasons() []Reason {
	return slices.SortedStableFunc(slices.Values(k.Reasons), func(a, b Reason) int {
		return cmp.Or(a.Code.rank()-b.Code.rank(), cmp.Compare(a.Code, b.Code),
			cmp.Compare(ratio(b.Value, b.Limit), ratio(a.Value, a.Limit)))
	})
}

// breaches labels each way in which the key fails.
func (k *Key) breaches() []string {
	return mapped(k.worstReasons(), func(r Reason) string { return r.Code.kind().breach })
}

// why is the first reason of a key that has one, and the kinds of its others.
func (k *Key) why() string {
	reasons := k.worstReasons()
	if len(reasons) == 1 {
		return reasons[0].Sentence()
	}
	return reasons[0].Sentence() + " Also: " + strings.Join(k.breaches()[1:], ", ") + "."
}

// Sentence says in plain words what was breached, where, and by how much.
func (r Reason) Sentence() string { return sentence(r.clause()) }

func (r Reason) clause() string {
	fields := cmp.Or(listed(mapped(r.Fields, shortName)), "a field")
	switch r.Code {
	case ReasonThrottled:
		return fmt.Sprintf("%s has %s of its requests throttled%s (limit %s)%s",
			r.culprit(), Percent(r.Value), r.when(), Percent(r.Limit), r.others())
	case ReasonFailed:
		return fmt.Sprintf("%s fails %s of the time%s (limit %s)", r.culprit(), Percent(r.Value), r.when(), Percent(r.Limit))
	case ReasonLatency:
		return fmt.Sprintf("%s has a p99 of %s%s (limit %s)", r.culprit(), Millis(r.Value), r.when(), Millis(r.Limit))
	case ReasonOverBudget:
		return fmt.Sprintf("%s is asked for %s%s, over its budget of %s%s",
			r.culprit(), RUPerSecond(r.Value), r.when(), RUPerSecond(r.Limit), r.others())
	case ReasonSplitBatch:
		return fmt.Sprintf("%s spans logical partitions in %s of its batches, which are then no longer atomic",
			r.culprit(), Percent(r.Value))
	case ReasonIDsCollide:
		return fmt.Sprintf("ids are unique only within %s, which the key leaves out, so different items would collide", fields)
	case ReasonIDTwice:
		return fmt.Sprintf("the key adds %s, which the id does not determine, so one %s could be written twice",
			fields, shortName(cmp.Or(r.Subject, "id")))
	case ReasonKeyChanges:
		return fmt.Sprintf("%s changes %s, and an item's partition key cannot change", r.culprit(), fields)
	case ReasonStorage:
		if r.Value <= 0 {
			return valuePhrase(r.HotValue) + " already holds the 20 GB that a logical partition can, so writes to it are refused"
		}
		return fmt.Sprintf("%s fills its 20 GB logical partition in %s, within the horizon of %s",
			valuePhrase(r.HotValue), Days(r.Value), Days(r.Limit))
	case ReasonNoThroughput:
		if len(r.HotValue) > 0 {
			return "no throughput is enough for " + valuePhrase(r.HotValue) + " at the growth horizon"
		}
		return "no throughput is enough at the growth horizon"
	case ReasonUnproven:
		return "the server never throttles, so its measurements clear no key"
	case ReasonUnfinished:
		return "the run was cut short before the key could pass"
	}
	return fmt.Sprintf("the limit %s is broken%s: %s against %s", quoted(string(r.Code)), r.when(), Number(r.Value), Number(r.Limit))
}

func (r Reason) culprit() string {
	switch {
	case r.Operation != "":
		return "operation " + quoted(r.Operation)
	case r.Partition != nil:
		return fmt.Sprintf("partition %d", *r.Partition)
	}
	return "the workload"
}

func (r Reason) when() string {
	switch {
	case r.Phase != "" && r.Minute > 0:
		return fmt.Sprintf(" in minute %d of %s", r.Minute, quoted(r.Phase))
	case r.Phase != "":
		return " during " + quoted(r.Phase)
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
		return "; " + Count(r.OtherPartitions) + " more partitions break the same limit"
	}
	return ""
}
