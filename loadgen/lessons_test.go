package main

import (
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// lessons asserts what each shipped scenario's opening comment says.
var lessons = map[string]func(*testing.T, *result.Result){
	"leaderboard": func(t *testing.T, r *result.Result) {
		expectPassing(t, r, "by-player", "ten-buckets")
		expectWinner(t, r, "ten-buckets", result.DecidedByCost)
		if other := r.Verdict.OtherMode; other.Name != "by-player" || other.Mode != "manual" {
			t.Errorf("in another mode the best plan is %+v", other)
		}
		player, buckets := r.Key("by-player").Life.Months, r.Key("ten-buckets").Life.Months
		near(t, "the buckets' share of today's cost", buckets[0].MonthlyCost/player[0].MonthlyCost, 1, 0.02)
		for i, month := range player {
			cheaper := buckets[i].MonthlyCost < 0.95*month.MonthlyCost
			if month.GB < 1500 && cheaper || month.GB > 1640 && !cheaper {
				t.Errorf("at %.0f GB the buckets cost %.0f, and the player %.0f",
					month.GB, buckets[i].MonthlyCost, month.MonthlyCost)
			}
		}
		board := r.Key("by-board")
		if reason(t, board, result.ReasonThrottled).Phase != "viral" || board.Utilization > 0.33 ||
			board.Sizing.Obstacle.Value[0] != `"global-spring-event"` {
			t.Errorf("by-board uses %g of the container, with sizing %+v", board.Utilization, board.Sizing)
		}
		expectRoute(t, r, "by-player", "top-100", result.RouteAll)
		expectRoute(t, r, "ten-buckets", "top-100", result.RouteValues)
		expectRoute(t, r, "ten-buckets", "my-entry", result.RoutePoint)
		if board.MissedOperations == 0 || board.Exit == nil {
			t.Errorf("by-board has %d missed reads and the exit %+v", board.MissedOperations, board.Exit)
		}
	},
	"blog": func(t *testing.T, r *result.Result) {
		if want := []string{"with-copies", "denormalised", "normalised"}; !slices.Equal(r.Verdict.Ranking, want) {
			t.Errorf("the ranking is %v, and Microsoft's is %v", r.Verdict.Ranking, want)
		}
		expectBest(t, r, "with-copies")
		for _, list := range []string{"by-author", "front-page"} {
			expectRoute(t, r, "denormalised", list, result.RouteAll)
			expectRoute(t, r, "with-copies", list, result.RouteSingle)
		}
		if operationOf(t, r.Key("with-copies"), "post").MayBeStale {
			t.Error("a whole post is read from a copy of short ones")
		}
	},
	"large-tenant": func(t *testing.T, r *result.Result) {
		expectPassing(t, r, "more-throughput", "redistributed", "own-container")
		expectBest(t, r, "own-container")
		// A month of 100 RU/s is $5.84, and the 95 GB cost $24.
		for name, throughput := range map[string]float64{
			"more-throughput": 76000, "redistributed": 16800, "own-container": 7000 + 9500,
		} {
			near(t, name+"'s bill", *r.Key(name).Sizing.PresentCost, throughput*0.0584+24, 0.5)
		}
	},
	"tenants": func(t *testing.T, r *result.Result) {
		expectPassing(t, r, "tenant_user")
		for _, name := range []string{"tenant", "tenant_date", "hierarchical"} {
			reason(t, r.Key(name), result.ReasonThrottled)
		}
		near(t, "the hierarchy's 429 rate", r.Key("hierarchical").ThrottledShare(), r.Key("tenant").ThrottledShare(),
			0.01)
	},
	"iot": func(t *testing.T, r *result.Result) {
		expectPassing(t, r, "device_day")
		full := reason(t, r.Key("device"), result.ReasonStorage)
		if r.Key("device").ThrottledRequests != 0 || full.HotValue[0] != `"plant-7-gateway"` || full.Value > 28 {
			t.Errorf("device fails with %+v", r.Key("device").Reasons)
		}
		reason(t, r.Key("day"), result.ReasonThrottled)
		// Only the hour after midnight, which has 6.3% of the day's load, asks yesterday too. That holds half of a
		// query's 100 results, so 5% of 5.75 RU go there, of 7.4 an operation.
		near(t, "today's share", r.Key("day").HotValues[0].Share, 1-0.063*0.05*5.75/7.4, 0.001)
	},
	"orders": func(t *testing.T, r *result.Result) {
		expectPassing(t, r, "customer", "order")
		expectBest(t, r, "customer")
		expectRoute(t, r, "customer", "checkout", result.RouteBatch)
		expectRoute(t, r, "order", "checkout", result.RouteBatch)
		expectRoute(t, r, "order", "my-orders", result.RouteAll)
		changes := reason(t, r.Key("status"), result.ReasonKeyChanges)
		if !slices.Equal(changes.Fields,
			[]string{"status"}) {
			t.Errorf("status fails with %+v", changes)
		}
	},
	"flash-sale": func(t *testing.T, r *result.Result) {
		expectPassing(t, r, "all-buckets")
		product := r.Key("product")
		hot := map[string]int{}
		for _, reason := range product.Reasons {
			hot[reason.Phase] = *reason.Partition
		}
		if len(hot) != 2 || hot["console drop"] == hot["sneaker drop"] {
			t.Errorf("the hot partitions are %v", hot)
		}
		for i, partition := range product.Partitions {
			if seconds := 22.0; partition.RU/seconds > product.Budget {
				t.Errorf("partition %d is over its budget even on average", i)
			}
		}
		if phase := reason(t, r.Key("console-buckets"), result.ReasonThrottled).Phase; phase != "sneaker drop" {
			t.Errorf("console-buckets first fails in %s", phase)
		}
	},
	"help-desk": func(t *testing.T, r *result.Result) {
		expectPassing(t, r, "generic-pk")
		expectRoute(t, r, "generic-pk", "reply", result.RouteBatch)
		expectRoute(t, r, "generic-pk", "open-ticket", result.RoutePoint)
		expectRoute(t, r, "ticket", "open-ticket", result.RoutePoint)
		reason(t, r.Key("ticket"), result.ReasonThrottled)
		if hottest := r.Key("ticket").HotValues[0].Value[0]; hottest != result.MissingValue {
			t.Errorf("the hottest ticketId is %s", hottest)
		}
		reason(t, r.Key("id"), result.ReasonSplitBatch)
	},
	"chat": func(t *testing.T, r *result.Result) {
		expectPassing(t, r, "all-buckets", "broadcast-buckets")
		expectBest(t, r, "broadcast-buckets")
		reason(t, r.Key("channel"), result.ReasonThrottled)
		if full := reason(t, r.Key("channel"), result.ReasonStorage); full.HotValue[0] != `"broadcast"` {
			t.Errorf("the full channel is %v", full.HotValue)
		}
	},
	"event-store": func(t *testing.T, r *result.Result) {
		expectPassing(t, r, "stream")
		twice := prose.ReasonSentence(reason(t, r.Key("stream_month"), result.ReasonIDTwice))
		if !strings.Contains(twice, "one version could be written twice") ||
			r.Key("stream_month").ThrottledRequests != 0 {
			t.Errorf("stream_month fails with %q", twice)
		}
		reason(t, r.Key("id"), result.ReasonIDsCollide)
	},
}

func TestShippedScenariosTeachTheirLessons(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for _, name := range shippedNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if lessons[name] == nil {
				t.Fatal("no test asserts this scenario's lesson")
			}
			ran := recordShipped(t, name)
			ran.expect(t, statusPassed)
			res := readResult(t, writeFile(t, "result.json", ran.files[name+".json"]))
			if !res.Passed() {
				t.Error("make bench would fail on it")
			}
			lessons[name](t, res)
		})
	}
}

func expectBest(t *testing.T, r *result.Result, name string) {
	t.Helper()
	if r.Verdict.Best == nil || *r.Verdict.Best != name || len(r.Verdict.Ties) > 0 {
		t.Errorf("the ranking is %v with ties %v, want %s alone first", r.Verdict.Ranking, r.Verdict.Ties, name)
	}
}

func operationOf(t *testing.T, key *result.Key, name string) result.OperationFigures {
	t.Helper()
	i := slices.IndexFunc(key.ByOperation, func(op result.OperationFigures) bool { return op.Name == name })
	if i < 0 {
		t.Fatalf("%s never ran %s", key.Name, name)
	}
	return key.ByOperation[i]
}

func expectRoute(t *testing.T, r *result.Result, key, operation string, want result.Route) {
	t.Helper()
	if got := operationOf(t, r.Key(key), operation).Route; got != want {
		t.Errorf("%s under %s takes the route %s, want %s", operation, key, got, want)
	}
}

func variantOf(t *testing.T, shipped string, edits ...string) string {
	t.Helper()
	return writeScenario(t, edited(t, readText(t, "../scenarios/"+shipped+".yaml"), edits...))
}

func TestOrdinaryChatsNeverNearTheLimit(t *testing.T) {
	t.Parallel()
	edits := []string{"hot: {broadcast: 45%}", "hot: {broadcast: 0%}", ", ttl: 180d", "", "per_day: 2000000",
		"per_day: 2000000000"}
	growth := modelled(t, variantOf(t, "chat", edits...), "--keys", "channel", "--no-sizing").Keys[0].Growth
	if largest := growth.Curve[len(growth.Curve)-1].GB; growth.DaysToLimit != nil || largest > 0.01 {
		t.Errorf("a session holds %g GB", largest)
	}
	forever := modelled(t, variantOf(t, "chat", append(edits, "lifetime: 30m, ", "")...), "--keys", "channel",
		"--no-sizing")
	reason(t, &forever.Keys[0], result.ReasonStorage)
}

func TestTheJobMayBeThrottledAndCheckoutMayNot(t *testing.T) {
	t.Parallel()
	// The job settles one large customer at a time, on a partition that it overloads.
	job := []string{
		"changes: [status], limits: none}",
		"changes: [status], limits: none, fields: {customerId: {hot: {wholesaler: 100%}}}}",
		"rate: 800, plus: {settle: 400}", "rate: 0, plus: {settle: 900}",
	}
	flags := []string{"--keys", "customer", "--no-sizing"}
	alone := modelled(t, variantOf(t, "orders", job...), flags...)
	expectPassing(t, alone, "customer")
	if operationOf(t, &alone.Keys[0], "settle").ThrottledRequests == 0 {
		t.Error("the job was not throttled")
	}
	limited := modelled(t, variantOf(t, "orders", append(job, "limits: none, ", "")...), flags...)
	reason(t, &limited.Keys[0], result.ReasonThrottled)
	withCheckout := modelled(t, variantOf(t, "orders", append(job, "rate: 0,", "rate: 800,")...), flags...)
	slow := reason(t, &withCheckout.Keys[0], result.ReasonLatency)
	if slow.Operation != "checkout" ||
		slow.Phase != "nightly job" || slow.Value <= 250 {
		t.Errorf("the key fails with %+v", slow)
	}
}

func TestQuietMinutesDoNotDiluteAnOverload(t *testing.T) {
	t.Parallel()
	const overload = "  - {name: rush, for: 20s, rate: 2200}\n\nkeys:"
	for _, before := range []string{"", "  - {for: 20m, rate: 100}\n"} {
		key := modelled(t, variantOf(t, "orders", "\nkeys:", before+overload), "--keys", "customer",
			"--no-sizing").Key("customer")
		if reason(t, key, result.ReasonThrottled).Phase != "rush" {
			t.Errorf("the key fails with %+v", key.Reasons)
		}
	}
}
