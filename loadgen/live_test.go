package main

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

// Tests named TestWellBehaved... need nothing of the fake gateway, and run on LOADGEN_TEST_IMAGE if that is set.

const everyKindScenario = `
container: {throughput: 24000}
items:
  size: 700B
  indexed: 12
  fields:
    tenantId: {distinct: 20, hot: {contoso: 30%}}
    userId: {distinct: 5, within: tenantId}
    address.zip: {distinct: 30}
    value: {range: [0, 1000]}
    status: {values: [open, closed]}
    createdAt: {time: true}
operations:
  create: {kind: create, share: 15%}
  read: {kind: read, share: 10%, knows: [id, tenantId]}
  fresh: {kind: read, share: 10%, knows: [id, tenantId, userId], pick: recent}
  upsert: {kind: upsert, share: 10%, new: 50%}
  replace: {kind: replace, share: 10%}
  patch: {kind: patch, share: 10%, knows: [id, tenantId], changes: [status]}
  delete: {kind: delete, share: 5%, knows: [id]}
  top: {kind: query, share: 10%, where: [tenantId], order_by: value desc, limit: 5}
  count: {kind: query, share: 5%, where: [address.zip], since: {createdAt: 30d}, aggregate: true,
    ru_per_1000_matches: 1}
  several: {kind: batch, share: 10%, count: [2, 4], same: [tenantId, userId]}
  mixed: {kind: batch, share: 5%, steps: [create, patch], same: [tenantId, userId]}
load:
  - {for: 1s, rate: 15, warmup: true}
  - {for: 3s, rate: 30}
keys:
  tenant: /tenantId
  zip: /address/zip
  buckets: "{tenantId}-{hash(userId, 4)}"
  nested: [/tenantId, "{userId}_x"]
`

func TestWellBehavedServerTakesEveryKindOfOperation(t *testing.T) {
	onWellBehaved(t, func(t *testing.T) {
		ran, server := runWellBehaved(t, everyKindScenario)
		ran.expect(t, statusPassed, "Live run at 100% of the load")
		ran.expectNoErrors(t)
		ran.expectAccounted(t, server)
		for _, key := range ran.Keys {
			live := key.Live
			model := key.ModelAtScale
			if live.Operations != model.Operations || live.FailedOperations != 0 || live.DemandRU != model.DemandRU ||
				live.FanOutShare != model.FanOutShare {
				t.Errorf("%s: live %d operations (%d failed) for %g RU, modelled %d for %g", key.Name,
					live.Operations, live.FailedOperations, live.DemandRU, model.Operations, model.DemandRU)
			}
			if live.Requests != model.Requests || live.Wire.AnsweredLocally == 0 || live.MissedOperations > 3 {
				t.Errorf("%s: %d requests against the model's %d, %d missed, %+v",
					key.Name, live.Requests, model.Requests, live.MissedOperations, *live.Wire)
			}
		}
		if server == nil {
			return
		}
		expectNoDatabase(t, server)
		for _, kind := range []fakegateway.Kind{"create", "upsert", "read", "replace", "patch", "delete", "query",
			"batch"} {
			if len(requestsWhere(server, ofKind(kind))) == 0 {
				t.Errorf("the server saw no %s", kind)
			}
		}
		for _, r := range requestsWhere(server, ofKind(fakegateway.Create)) {
			if r.Bytes != 700 {
				t.Fatalf("a document has %d bytes, want 700", r.Bytes)
			}
		}
		for _, r := range requestsWhere(server, ofKind(fakegateway.Query)) {
			if strings.Contains(r.Query, "TOP 5") && r.Items == 0 || (r.Key == "") == (r.Range == "") {
				t.Errorf("a query found nothing, or is not for one key or one range: %+v", r)
			}
		}
	})
}

func TestWellBehavedServerShowsTheModelsThrottling(t *testing.T) {
	onWellBehaved(t, func(t *testing.T) {
		ran, server := runWellBehaved(t, `
container: {throughput: 1000, partitions: 2}
items:
  fields:
    tenantId: {distinct: 100, hot: {contoso: 90%}}
operations:
  write: {kind: create, share: 90%, ru: 8}
  list: {kind: query, share: 10%, where: [tenantId], limit: 5}
load:
  - {for: 5s, rate: 90}
client: {retries: 2}
keys:
  by-tenant: /tenantId
  by-id: /id
`)
		ran.expect(t, statusPassed)
		ran.expectNoErrors(t)
		ran.expectAccounted(t, server)
		for _, key := range ran.Keys {
			expectNear(t, key.Name+"'s 429 rate", key.Live.ThrottledShare(), key.ModelAtScale.ThrottledShare(), 0.03)
		}
		hot := ran.Key("by-tenant").Live
		if hot.ThrottledShare() < 0.2 || hot.Wire.Refused != hot.ThrottledRequests ||
			hot.Latency.P99 < 500 {
			t.Errorf("the hot key has a 429 rate of %g and a p99 of %g ms: %+v",
				hot.ThrottledShare(), hot.Latency.P99, *hot.Wire)
		}
		if ran.Verdict.Basis != result.BasisModel || ran.Target.Throttle != result.ThrottleModel ||
			ran.Run.StartedAt == nil {
			t.Errorf("basis %s, target %+v", ran.Verdict.Basis, ran.Target)
		}
	})
}

const collidingScenario = `
container: {throughput: 6000}
items:
  id: "t\"{ticketId}"
  existing: 50
  fields:
    tenantId: {distinct: 2}
    ticketId: {distinct: 5}
operations:
  open: {kind: create, share: 25%}
  read: {kind: read, share: 25%, knows: [id, tenantId]}
  close: {kind: delete, share: 25%, knows: [id]}
  touch: {kind: patch, knows: [id, tenantId]}
  reply: {kind: batch, share: 25%, steps: [open, touch], same: [tenantId, ticketId]}
load:
  - {for: 2s, rate: 60}
keys:
  tenant: /tenantId
`

func TestWellBehavedServerIsNotVoidedByNaturalIDsThatCollide(t *testing.T) {
	onWellBehaved(t, func(t *testing.T) {
		ran, server := runWellBehaved(t, collidingScenario)
		ran.expect(t, statusPassed)
		ran.expectNoErrors(t)
		ran.expectAccounted(t, server)
	})
}

func TestLiveRun(t *testing.T) {
	t.Parallel()
	simulated.Each(t, map[string]func(*testing.T){
		"an id cannot name its container": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{})
			ran := runAt(t, server,
				varied(steadyScenario, "items:", "items:\n  id: \"{tenantId}\"", "{distinct: 50}", `{values: [".."]}`,
					"create, share: 50%", "delete, share: 50%, knows: [id]", "2s", "1s"))
			ran.expect(t, statusUnfinished, `the id ".." has no address`)
		},
		"the scale fits a slow server": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{Capacity: 100})
			ran := runAt(t, server, varied(steadyScenario, "120", "1000", "6000", "12000")+"  id: /id\n", "--scale",
				"auto")
			ran.expect(t, statusPassed, "writes a second")
			ran.expectAccounted(t, server)
			if scale := ran.Target.Scale; scale > 0.03 || scale < 0.002 || ran.Keys[0].Live.Budget != 6000*scale {
				t.Errorf("scale %g, budget %g", scale, ran.Keys[0].Live.Budget)
			}
		},
		"an interruption keeps what was measured": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{})
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			onceRunning(t, server, 10, interrupt)
			ran := runUntil(ctx, t, nil, varied(steadyScenario, "2s", "20s", "120", "20"), "--target", server.URL,
				"--scale", "1")
			ran.expect(t, statusInterrupted)
			expectNoDatabase(t, server)
			if live := ran.Keys[0].Live; ran.Complete || live.Operations == 0 || len(live.Errors) > 0 {
				t.Errorf("complete %t, %d operations, errors %v", ran.Complete, live.Operations, live.Errors)
			}
		},
		"a named target does not fall back": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{})
			server.Close()
			ran := runAt(t, server, steadyScenario)
			ran.expect(t, statusUnfinished, "tenant is the best key", "nothing answers at "+server.URL)
			ran.expectNoReport(t)
		},
	})
}

// Each case is a fault that users of the emulator have reported.
func TestEmulatorFaults(t *testing.T) {
	t.Parallel()
	tolerates := func(options fakegateway.Options, scenario string) func(*testing.T) {
		return func(t *testing.T) { expectNoDatabase(t, runClean(t, options, scenario)) }
	}
	light := varied(steadyScenario, "120", "30")
	oddKeys := varied(light, "{distinct: 50}", `{values: ["é😀\t\"", 7.5, null, true], missing: 20%}`,
		"read, share: 50%", "read, share: 30%", "load:", "  list: {kind: query, share: 20%, where: [tenantId]}\nload:")
	tests := map[string]func(*testing.T){
		"slow start": tolerates(fakegateway.Options{
			StartupResets:      2,
			StartupEOFs:        2,
			StartupUnavailable: 2,
		}, light),
		"never ready": func(t *testing.T) {
			ran := runAt(t, fakegateway.Simulate(t, fakegateway.Options{NeverReady: true}), light, "--timeout", "400ms")
			ran.expect(t, statusUnfinished, "is not ready", "503", "still starting")
			ran.expectNoReport(t)
		},
		"another address advertised": func(t *testing.T) {
			decoy := fakegateway.Simulate(t, fakegateway.Options{})
			tolerates(fakegateway.Options{Advertise: decoy.URL + "/"}, light)(t)
			if len(decoy.Requests())+len(decoy.Containers()) > 0 {
				t.Error("the advertised address was used")
			}
		},
		"creations that overlap, and duplicates": tolerates(fakegateway.Options{
			FailConcurrentCreates: true,
			FailDuplicates:        true,
		},
			collidingScenario+"  id: /id\n"),
		"random 500s": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{FailShare: 0.1})
			ran := runAt(t, server, steadyScenario)
			ran.expect(t, statusUnfinished, "not valid", "500", "a random failure")
			ran.expectAccounted(t, server)
			failed := requestsWhere(server, func(r fakegateway.Request) bool {
				return r.Status == 500 && r.Kind != fakegateway.Upsert
			})
			live := ran.Keys[0].Live
			if ran.Valid || !ran.Complete || live.ThrottledRequests != 0 ||
				live.Errors["500"] != int64(len(failed)) {
				t.Errorf("valid %t, %d throttled, errors %v; the server failed %d",
					ran.Valid, live.ThrottledRequests, live.Errors, len(failed))
			}
		},
		"queries crawl": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{QueryLatency: 400 * time.Millisecond})
			ran := runAt(t, server, varied(steadyScenario, "read, share: 50%, knows: [id, tenantId]",
				"query, share: 50%, where: [tenantId]"),
				"--concurrency", "4", "--timeout", "2s")
			ran.expect(t, statusUnfinished, "fell behind", "of an intended")
			pace := ran.Target.Pace
			wire := ran.Keys[0].Live.Wire
			if ran.Valid || pace.AchievedRate > pace.IntendedRate/2 || wire.Loading > 100 {
				t.Errorf("valid %t, %+v, %+v", ran.Valid, *pace, *wire)
			}
		},
	}
	for i, options := range []fakegateway.Options{{FailNonASCIIKeys: true}, {FailNumericKeys: true},
		{FailNullKeys: true}} {
		tests[fmt.Sprint("odd keys refused ", i)] = func(t *testing.T) {
			server := fakegateway.Simulate(t, options)
			runAt(t, server, oddKeys).expect(t, statusUnfinished, "the server answered 500", "cannot handle the key")
			expectNoDatabase(t, server)
		}
	}
	simulated.Each(t, tests)
}

func TestBadTargetFlagsStartNothing(t *testing.T) {
	t.Parallel()
	server := fakegateway.Start(t, fakegateway.Options{})
	withSecret := strings.Replace(server.URL, "//", "//me:hunter2@", 1)
	for want, flags := range map[string][]string{
		`did you mean "emulator"?`:     {"--target", "emulater"},
		"must be a URL":                {"--target", "AccountEndpoint=" + server.URL + ";AccountKey=hunter2"},
		"only a scheme, a host":        {"--target", withSecret},
		`--scale is "2"`:               {"--scale", "2"},
		`--scale is "NaN"`:             {"--scale", "NaN"},
		`did you mean "server"?`:       {"--throttle", "sever"},
		`--pull is "always"`:           {"--pull", "always"},
		"needs a server":               {"--target", "model", "--throttle", "server"},
		"cannot shrink":                {"--throttle", "server", "--scale", "0.5"},
		"--concurrency is 0":           {"--concurrency", "0"},
		"--timeout is 0s":              {"--timeout", "0s"},
		"needs an https URL":           {"--auth", "entra"},
		"--ca-file needs a URL":        {"--target", "model", "--ca-file", "x.pem"},
		"holds no PEM":                 {"--ca-file", writeScenario(t, "")},
		"--containers needs --databas": {"--containers", "tenant=a"},
		"--database needs --throttle":  {"--database", "d", "--throttle", "model"},
	} {
		ran := runAt(t, server, steadyScenario, flags...)
		ran.expect(t, statusBadInput, want)
		if ran.stdout != "" || strings.Contains(ran.stderr, "hunter2") {
			t.Errorf("%v:\n%s%s", flags, ran.stdout, ran.stderr)
		}
	}
	if len(server.Containers()) > 0 {
		t.Error("containers were created")
	}
}
