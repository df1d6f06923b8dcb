package reports

import (
	"strings"
	"testing"
)

func TestEveryReasonHasItsOwnWords(t *testing.T) {
	hot, month := []Value{text("contoso"), "7"}, []string{"month(createdAt)"}
	cases := map[string]Reason{
		"Partition 0 has 49.8% of its requests throttled in minute 21 of “night” (limit 5%); 2 more partitions break the same limit.": {
			Code: ReasonThrottled, Partition: new(0), Phase: "night", Minute: 21, OtherPartitions: 2, Value: 0.498, Limit: 0.05},
		"Operation “pay” fails 2% of the time (limit 0.1%).":                   {Code: ReasonFailed, Operation: "pay", Value: 0.02, Limit: 0.001},
		"has a p99 of 1,200 ms during “sale” (limit 250 ms).":                  {Code: ReasonLatency, Phase: "sale", Value: 1200, Limit: 250},
		"is asked for 10,400 RU/s, over its budget of 10,000 RU/s.":            {Code: ReasonOverBudget, Value: 10400, Limit: 10000},
		"in 75% of its batches, which are then no longer atomic.":              {Code: ReasonSplitBatch, Value: 0.75},
		"unique only within a and b, which the key leaves out":                 {Code: ReasonIDsCollide, Fields: []string{"a", "b"}},
		"one version could be written twice.":                                  {Code: ReasonIDTwice, Fields: month, Subject: "version"},
		"Operation “ship” changes status":                                      {Code: ReasonKeyChanges, Operation: "ship", Fields: []string{"status"}},
		"“contoso › 7” fills its 20 GB logical partition in 4.2 days, within ": {Code: ReasonStorage, HotValue: hot, Value: 4.2, Limit: 1095},
		"The missing value already holds the 20 GB":                            {Code: ReasonStorage, HotValue: []Value{MissingValue}},
		"No throughput is enough at the growth horizon.":                       {Code: ReasonNoThroughput},
		"The run was cut short before":                                         {Code: ReasonUnfinished},
		"The server never throttles":                                           {Code: ReasonUnproven},
		"The limit “from_the_future” is broken: 2 against 1.":                  {Code: "from_the_future", Value: 2, Limit: 1},
	}
	covered := map[ReasonCode]bool{}
	for want, reason := range cases {
		wantParts(t, reason.Sentence(), want)
		covered[reason.Code] = true
	}
	for _, kind := range reasonKinds {
		if !covered[kind.code] {
			t.Errorf("no case for %s", kind.code)
		}
	}
}

func noKeyPasses(r *Result) {
	r.Keys, r.Verdict = []Key{r.Keys[0], r.Keys[2]}, Verdict{Basis: r.Verdict.Basis}
}

func TestHeadline(t *testing.T) {
	for want, change := range map[string]func(*Result){
		"bucketed is the best key: it keeps every limit and needs 18,000 RU/s (54,000 in 3 years); the runner-up, by-player, needs": func(*Result) {},
		"in a tie with by-player.":                                                     func(r *Result) { r.Verdict.Ties = []string{"by-player"} },
		"The chosen key, bucketed, is the best":                                        func(r *Result) { r.Verdict.Chosen = new("bucketed") },
		"The chosen key, by-player, passes: it needs 24,000":                           func(r *Result) { r.Verdict.Chosen = new("by-player") },
		"The chosen key, by-board, fails: partition 1 has 49.8%":                       func(r *Result) { r.Verdict.Chosen = new("by-board") },
		"No key passes: by-day comes closest, and would pass at 21,000 RU/s on 3 part": noKeyPasses,
		"No key passes: under by-board, partition 1":                                   func(r *Result) { noKeyPasses(r); r.Keys = r.Keys[:1] },
		"No key passes: the server never throttles": func(r *Result) {
			noKeyPasses(r)
			r.Keys[0].Reasons = []Reason{{Code: ReasonUnproven}}
		},
		"No verdict: the run was cut short.": func(r *Result) { r.Complete = false },
		"No verdict: the run was cut": func(r *Result) {
			r.Complete, r.Target.Kind, r.Keys[0].Reasons = false, TargetEmulator, []Reason{{Code: ReasonUnfinished}}
		},
		"No verdict: the run is not valid": func(r *Result) { r.Valid, r.Verdict.Basis = false, BasisMeasured },
		"bucketed is the best key":         func(r *Result) { r.Valid, r.Target.Kind = false, TargetEmulator },
	} {
		r := sample(ordinary)
		change(r)
		wantParts(t, Headline(r), want)
	}
}

func TestTheFixFollowsFromTheReason(t *testing.T) {
	r := sample(ordinary)
	fix := func(name string) string { return strings.Join(fixes(r, r.Key(name)), " ") }
	wantParts(t, fix("by-board"), "No throughput is enough: “global-spring-event” alone asks for 19,200 RU/s", "buckets or a finer key", "bucketed passes")
	wantParts(t, fix("by-day"), "More throughput is enough: it passes at 21,000 RU/s on 3 partitions", "$1,840 a month")

	r.Key("by-board").Paths = []string{"/tenant", "/user"}
	wantParts(t, fix("by-board"), "first-level value")
	r.Key("by-day").Reasons = append(r.Key("by-day").Reasons, Reason{Code: ReasonSplitBatch})
	if got := fix("by-day"); strings.Contains(got, "is enough") || !strings.Contains(got, "all items of a batch share") {
		t.Errorf("throughput mends no batch, but the fix is %q", got)
	}
}

func TestAHotPrefixIsNamedThoughNoValueIsHot(t *testing.T) {
	k := &sample(ordinary).Keys[0]
	k.Timeline.Demand = [][]float64{{0.2}, {1.6}, {0.2}}
	k.HotValues = mapped([]string{"ann", "bo", "cy"}, func(user string) HotValue {
		return HotValue{Value: []Value{text("contoso"), text(user)}, Partition: 1, Share: 0.001}
	})
	wantParts(t, causeText(k), "all start with “contoso”", "partition 1, which draws 80%")
	k.HotValues[2].Value[0] = text("fabrikam")
	wantParts(t, causeText(k), "No one value is to blame")
}

func TestMeasuredChargesComeFromOperationsThatWentAsWritten(t *testing.T) {
	r := measuredSample(ordinary)
	r.Key("bucketed").ByOperation[0].Route = RouteLookup
	r.Key("by-player").ByOperation[0].Route = RouteSplit
	wantParts(t, measuredCharges(r), `"submit": {ru: 10.65}  # measured under by-board`, `"query-2": {ru_per_partition: 3}  # measured under bucketed`)
	if got := measuredCharges(governedSample(ordinary)); got != "" {
		t.Errorf("the governor's charges are modelled, but are offered as measured: %s", got)
	}
}
