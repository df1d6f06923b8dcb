package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

// runForms runs scenario files at full size, and returns the first one's result and its forms that people read.
func runForms(t *testing.T, server *fakegateway.Server, args ...string) (liveRun, map[string]string) {
	t.Helper()
	out := t.TempDir()
	flags := []string{"run", "--no-sizing", "--out", out, "--target", server.URL, "--scale", "1"}
	ran := liveRun{invocation: invoke(t, nil, append(flags, args...)...)}
	ran.Result = readResult(t, filepath.Join(out, "test.json"))
	forms := map[string]string{"terminal": strings.Join(strings.Fields(ran.stdout+ran.stderr), " ")}
	for _, form := range []string{"html", "md", "xml"} {
		forms[form] = readText(t, filepath.Join(out, "test."+form))
	}
	return ran, forms
}

func expectInAll(t *testing.T, forms map[string]string, text string, want bool) {
	t.Helper()
	for form, content := range forms {
		if strings.Contains(content, text) != want {
			t.Errorf("%s holds %q: %t, want %t", form, text, !want, want)
		}
	}
}

func TestLiveReportsSayOnlyWhatIsSo(t *testing.T) {
	t.Parallel()
	simulated.Each(t, map[string]func(*testing.T){
		"the server's time stands apart from the governor's waits": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{Latency: 30 * time.Millisecond})
			// The governor answers nine of each lookup's ten requests itself, at once.
			scenario := varied(steadyScenario, "6000", "1000, partitions: 10", "[id, tenantId]", "[id]",
				"120", "60", "create,", "create, ru: 60,")
			ran, forms := runForms(t, server, writeScenario(t, scenario+"client: {retries: 2}\n"))
			ran.expect(t, statusGateFailed, "Server p99", "with waits", "no evidence about Azure")
			for _, text := range []string{"no request was sent", "Model off", "429s of its own"} {
				expectInAll(t, forms, text, false)
			}
			if live := ran.Keys[0].Live; live.ServerTime.P50 < 30 || live.ServerTime.P50 > live.Latency.P99/2 {
				t.Errorf("the server's median is %g ms, and the p99 with waits %g",
					live.ServerTime.P50, live.Latency.P99)
			}
		},
		"a server's own 429s are not the governor's": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{ThrottleWrites: 1 << 30})
			ran, forms := runForms(t, server, writeScenario(t, writesOnlyScenario+"client: {retries: 1}\n"))
			ran.expect(t, statusPassed, "governor modelled server", "tenant 0% 0% 100% 100%")
			expectInAll(t, forms, "429s of its own", true)
			expectInAll(t, forms, "Do not rely on the live figures", true)
			if len(ran.Problems) != 1 {
				t.Errorf("problems %q", ran.Problems)
			}
		},
		"a scale whose budgets are smaller than a request": func(t *testing.T) {
			// A write of 50 RU meets a budget of 6 RU/s, where the whole scenario uses two thirds of its own.
			scenario := varied(writesOnlyScenario, "create,", "create, ru: 50,", "2s, rate: 40", "5m, rate: 80")
			server := fakegateway.Simulate(t, fakegateway.Options{})
			const warning = "budgets are too small"
			runAt(t, server, scenario, "--scale", "0.001").expect(t, statusPassed, warning, "0% at full size")
			ran := runAt(t, server, scenario, "--scale", "0.5", "--for", "5s")
			if strings.Contains(ran.stdout, warning) {
				t.Errorf("half the size is no cause for a warning:\n%s", ran.stdout)
			}
		},
		"a dead server skips the later scenarios": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{ExitAfterRequests: 20})
			ran, forms := runForms(t, server, writeScenario(t, varied(writesOnlyScenario, "2s", "1m")),
				writeFile(t, "second.yaml", steadyScenario))
			ran.expect(t, statusUnfinished, "not run live: second")
			expectInAll(t, forms, "later scenarios were skipped", true)
		},
	})
}

// runClean expects a run with no error, of which the server saw every request.
func runClean(t *testing.T, options fakegateway.Options, scenario string, flags ...string) *fakegateway.Server {
	t.Helper()
	server := fakegateway.Simulate(t, options)
	ran := runAt(t, server, scenario, flags...)
	ran.expect(t, statusPassed)
	ran.expectNoErrors(t)
	ran.expectAccounted(t, server)
	return server
}

func TestRequestsSuitTheEmulatorAndAzure(t *testing.T) {
	t.Parallel()
	light := varied(steadyScenario, "120", "30")
	late := fakegateway.Options{ItemsCreatingFor: 2 * time.Second}
	simulated.Each(t, map[string]func(*testing.T){
		"a new container is not listed yet": func(t *testing.T) {
			runClean(t, fakegateway.Options{CreatingFor: 2 * time.Second}, light)
		},
		"it refuses loading": func(t *testing.T) { runClean(t, late, light) },
		"it refuses the probe": func(t *testing.T) {
			slow := late
			slow.Capacity = 500
			runClean(t, slow, light, "--scale", "auto")
		},
		"it refuses a run without loading": func(t *testing.T) {
			runClean(t, late, writesOnlyScenario+"  nested: [/tenantId, /id]\n")
		},
		"a quote in a key's path": func(t *testing.T) {
			scenario := varied(light, "tenantId: {", `'size 5"': {`, "[id, tenantId]", `[id, 'size 5"']`,
				"/tenantId", `'/size 5"'`)
			if got := runClean(t, fakegateway.Options{}, scenario).Containers()[0].Key.Paths[0]; got != `/"size 5\""` {
				t.Errorf("the path is %s", got)
			}
		},
	})
}

func TestForShortensOnlyTheLiveRun(t *testing.T) {
	t.Parallel()
	// 80 writes of 6 RU a second are 120% of the budget, which one second does not show.
	long := varied(writesOnlyScenario, "6000", "400", "create,", "create, ru: 6,", "  - {for: 2s, rate: 40}",
		"  - {name: quiet, for: 20m, rate: 20}\n  - {name: busy, for: 10m, rate: 80}")
	simulated.Each(t, map[string]func(*testing.T){
		"under the governor": func(t *testing.T) {
			ran, forms := runForms(t, fakegateway.Simulate(t, fakegateway.Options{}), "--for", "3s",
				writeScenario(t, long))
			ran.expect(t, statusGateFailed)
			expectInAll(t, forms, "shortened to 3 s of the scenario", true)
			expectInAll(t, forms, "will take", false)
			key := ran.Keys[0]
			expectNear(t, "the verdict's operations", float64(key.Operations), 1200*20+600*80, 1000)
			expectNear(t, "the quiet phase's end", key.Live.ByPhase[0].EndSeconds, 2, 1e-6)
			expectNear(t, "its operations", float64(key.Live.ByPhase[0].Operations), 2*20, 20)
			expectNear(t, "the busy phase's operations", float64(key.Live.ByPhase[1].Operations), 80, 27)
			played := ran.Target.Played
			if played.Seconds != 3 || played.WholeSeconds != 1800 ||
				key.ModelAtScale.Operations != key.Live.Operations {
				t.Errorf("%+v, %d operations modelled and %d sent",
					*played, key.ModelAtScale.Operations, key.Live.Operations)
			}
		},
		"a server that throttles does not decide": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{Charges: true})
			ran := runAt(t, server, long, "--for", "2s", "--throttle", "server")
			ran.expect(t, statusGateFailed, "Measured on the server")
			if ran.Verdict.Basis != result.BasisModel || ran.Keys[0].Live == nil ||
				strings.Contains(ran.stdout, "governor") {
				t.Errorf("basis %s\n%s", ran.Verdict.Basis, ran.stdout)
			}
		},
		"a trace is played from end to end": func(t *testing.T) {
			rows := "shop\n" + strings.Repeat("early\n", 15_000) + strings.Repeat("late\n", 15_000)
			server := fakegateway.Simulate(t, fakegateway.Options{})
			runAt(t, server, fmt.Sprintf("container: {throughput: 6000}\ntrace: {file: '%s', rate: 100}\n"+
				"operations: {put: {kind: create}}\nkeys: {shop: /shop}\n", writeFile(t, "rows.csv", rows)),
				"--for", "2s").expect(t, statusPassed)
			for _, key := range []string{`["early"]`, `["late"]`} {
				sent := requestsWhere(server, func(r fakegateway.Request) bool { return r.Key == key })
				expectNear(t, "the requests for "+key, float64(len(sent)), 100, 30)
			}
		},
		"a shorter scenario is played whole": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{})
			ran := runAt(t, server, varied(steadyScenario, "120", "20"), "--for", "1h")
			ran.expect(t, statusPassed, "for 2s")
			if ran.Target.Played != nil {
				t.Errorf("%+v", *ran.Target.Played)
			}
		},
		"a long run says so first": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{})
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			onceRunning(t, server, 1, interrupt)
			runUntil(ctx, t, nil, long, "--target", server.URL, "--scale", "1", "--for", "1h").
				expect(t, statusInterrupted, "will take 30 minutes", "--for")
		},
		"bad lengths": func(t *testing.T) {
			for _, length := range []string{"0s", "-5s", "10ms", "soon", ""} {
				runUntil(t.Context(), t, nil, steadyScenario, "--target", "model", "--for="+length).
					expect(t, statusBadInput, "--for is")
			}
		},
	})
}

func TestTheEstimateFollowsThePlayedPart(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		scenario := writeScenario(t, varied(writesOnlyScenario, "2s", "10h", "40", "1"))
		server := startRemote(t, fakegateway.Options{})
		args := []string{"run", "--no-sizing", "--out", t.TempDir(), "--target", server.URL, scenario}
		// 6,000 RU/s cost 60 × $0.008 an hour.
		answering(t, "n\n", args...).expect(t, statusBadInput, "will take 10 hours", "Estimated cost: $4.80")
		answering(t, "n\n", append(args, "--for", "90min")...).
			expect(t, statusBadInput, "will take 1.5 hours", "Estimated cost: $0.96")
	})
}
