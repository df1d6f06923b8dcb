package live_test

import (
	"math"
	"testing"
	"time"

	"cosmos-loadgen/loadgen/internal/server/session"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

var lightScenario = varied(steadyScenario, "120", "30")

func TestTheGovernorServesTheBudgetAndNoMore(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		ran := play(t, fakegateway.Options{}, `
container: {throughput: 400}
items: {fields: {tenantId: {distinct: 50}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 10s, rate: 100}]
keys: {tenant: /tenantId}
client: {retries: 0}`)
		const served = 10 * 400 / 10
		live := ran.Keys[0].Live
		sent := int64(len(requestsWhere(ran.server, ofKind(fakegateway.Create))))
		if sent < served || sent > served+10 || live.RU != float64(10*sent) {
			t.Errorf("the server got %d creates for %g RU, want %d and at most one more a second",
				sent, live.RU, served)
		}
		if refused := live.Operations - sent; live.Wire.Refused != refused || live.FailedOperations != refused {
			t.Errorf("of %d operations %d failed, with %+v", live.Operations, live.FailedOperations, *live.Wire)
		}
	})
}

func TestLatencyIsTheServersDelay(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		live := playClean(t, fakegateway.Options{Latency: 80 * time.Millisecond}, lightScenario).Keys[0].Live
		for _, millis := range []float64{live.Latency.P50, live.Latency.P99, live.ServerTime.P50} {
			if math.Abs(millis-80) > 1 {
				t.Errorf("a request took %g ms, want 80", millis)
			}
		}
	})
}

func TestAStallShowsInP99(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		server := fakegateway.Simulate(t, fakegateway.Options{})
		go func() {
			for t.Context().Err() == nil && len(requestsWhere(server, ofKind(fakegateway.Create))) < 10 {
				time.Sleep(10 * time.Millisecond)
			}
			server.Stall(2 * time.Second)
		}()
		// With so few connections, most operations wait before they are even sent.
		ran := playOn(t, server, varied(steadyScenario, "2s", "4s", "120", "50"),
			func(s *session.Session) { s.Config.Concurrency = 4 })
		ran.expectPassed(t, true)
		if live := ran.Keys[0].Live; live.Latency.P99 < 1800 || live.ServiceTime.P50 > 500 {
			t.Errorf("p99 is %g ms, and the median request took %g", live.Latency.P99, live.ServiceTime.P50)
		}
	})
}

func TestARequestThatIsNeverAnsweredFailsAlone(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		ran := playOn(t, fakegateway.Simulate(t, fakegateway.Options{HangRequest: 200}), steadyScenario,
			func(s *session.Session) { s.Config.Timeout = 3 * time.Second })
		ran.expectPassed(t, true)
		if live := ran.Keys[0].Live; live.Errors["timeout"] != 1 || live.FailedOperations != 1 {
			t.Errorf("errors %v, %d failed", live.Errors, live.FailedOperations)
		}
	})
}

func TestAnItemWhoseCreateFailedIsMissed(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		ran := play(t, fakegateway.Options{}, varied(steadyScenario, "6000", "400", "2s", "3s",
			"tenantId]", "tenantId], pick: recent", "create,", "create, ru: 40,")+"client: {retries: 0}\n")
		ran.expectPassed(t, false)
		ran.expectNoErrors(t)
		if ran.Keys[0].Live.MissedOperations == 0 {
			t.Error("no read missed its item")
		}
	})
}

func TestAFullLogicalPartitionRefusesWrites(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		ran := play(t, fakegateway.Options{}, varied(steadyScenario, "items:", "items:\n  existing: 30000000",
			"distinct: 50", "distinct: 50, hot: {big: 90%}"))
		ran.expectPassed(t, false)
		live, modelled := ran.Keys[0].Live.Errors, ran.Keys[0].ModelAtScale.Errors
		if live["403/1014"] == 0 || live["403/1014"] != modelled["403/1014"] {
			t.Errorf("live errors %v, modelled %v", live, modelled)
		}
	})
}

func Test429sWhileLoadingAreInNoFigure(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		live := playClean(t, fakegateway.Options{ThrottleWrites: 200}, lightScenario).Keys[0].Live
		if live.Wire.Loading <= 200 || live.ThrottledRequests != 0 {
			t.Errorf("%d throttled, %+v", live.ThrottledRequests, *live.Wire)
		}
	})
}

func TestTheServersOwn429sAreRetried(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		writes := varied(lightScenario, "read, share: 50%, knows: [id, tenantId]", "create, share: 50%")
		live := playClean(t, fakegateway.Options{ThrottleWrites: 5}, writes).Keys[0].Live
		if live.Wire.ServerThrottled != 5 || live.Wire.Refused != 0 || live.FailedOperations != 0 {
			t.Errorf("%d failed, %+v", live.FailedOperations, *live.Wire)
		}
	})
}
