package prose

import (
	"cmp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/reports/internal/schema"
)

// ReasonKind is a ReasonCode in plain words.
type ReasonKind struct {
	code schema.ReasonCode
	// breach labels a key that breaks the rule, and rule names the check that it failed.
	breach, Rule string
}

// reasonKinds is in the order of telling: a broken design before a lack of throughput, and today before the horizon.
var reasonKinds = []ReasonKind{
	{schema.ReasonKeyChanges, "its value changes", "key never changes"},
	{schema.ReasonIDsCollide, "ids collide", "ids stay apart"},
	{schema.ReasonIDTwice, "an id can be written twice", "ids stay unique"},
	{schema.ReasonSplitBatch, "splits a batch", "batches stay atomic"},
	{schema.ReasonRefused, "throttled in the log", "429 rate in the log"},
	{schema.ReasonAtBudget, "capped in the log", "room in the log"},
	{schema.ReasonThrottled, "throttled", "429 rate"},
	{schema.ReasonOverBudget, "over budget", "partition budget"},
	{schema.ReasonFailed, "operations fail", "failed operations"},
	{schema.ReasonLatency, "too slow", "p99 latency"},
	{schema.ReasonLag, "a copy lags", "copies keep up"},
	{schema.ReasonStorage, "fills 20 GB", "20 GB a logical partition"},
	{schema.ReasonNoThroughput, "outgrows any throughput", "throughput at the horizon"},
	{schema.ReasonOutgrowsServerless, "outgrows serverless", "serverless at the horizon"},
	{schema.ReasonUnproven, "unproven", "server throttles"},
	{schema.ReasonUnfinished, "unfinished", "run reaches its end"},
}

// reasonRank puts a code from a later release last.
func reasonRank(c schema.ReasonCode) int {
	if i := slices.IndexFunc(reasonKinds, func(kind ReasonKind) bool { return kind.code == c }); i >= 0 {
		return i
	}
	return len(reasonKinds)
}

// tellingRank puts a value that is full already before the failures that it causes.
func tellingRank(r schema.Reason) int {
	if r.Code == schema.ReasonStorage && r.Value <= 0 {
		return reasonRank(schema.ReasonSplitBatch)
	}
	return reasonRank(r.Code)
}

// KindOf also has words for a code from a later release.
func KindOf(c schema.ReasonCode) ReasonKind {
	if i := reasonRank(c); i < len(reasonKinds) {
		return reasonKinds[i]
	}
	return ReasonKind{c, format.ShortName(string(c)), format.ShortName(string(c))}
}

// WorstReasons holds the key's worst breach of each kind, in the order of telling.
func WorstReasons(k *schema.Key) []schema.Reason {
	return slices.CompactFunc(SortedReasons(k), func(a, b schema.Reason) bool { return a.Code == b.Code })
}

// SortedReasons holds the key's breaches in the order of telling, the worst of a kind first.
func SortedReasons(k *schema.Key) []schema.Reason {
	return slices.SortedStableFunc(slices.Values(k.Reasons), func(a, b schema.Reason) int {
		return cmp.Or(tellingRank(a)-tellingRank(b), cmp.Compare(a.Code, b.Code),
			cmp.Compare(schema.Ratio(b.Value, b.Limit), schema.Ratio(a.Value, a.Limit)))
	})
}

// BreachLabels labels each way in which the key fails.
func BreachLabels(k *schema.Key) []string {
	return list.Map(WorstReasons(k), func(r schema.Reason) string { return KindOf(r.Code).breach })
}

// WhyItFails is the first reason of a key that has one, and the kinds of its others.
func WhyItFails(k *schema.Key) string {
	reasons := WorstReasons(k)
	if len(reasons) == 1 {
		return reasons[0].Sentence()
	}
	return reasons[0].Sentence() + " Also: " + strings.Join(BreachLabels(k)[1:], ", ") + "."
}
