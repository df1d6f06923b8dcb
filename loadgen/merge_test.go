package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/google/go-cmp/cmp"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/dockertest"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

func soon(wait time.Duration) string { return time.Now().Add(wait).Format(time.RFC3339Nano) }

func TestMergeJudgesTheSumOfItsShards(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		server := fakegateway.Simulate(t, likeAzure)
		parts := t.TempDir()
		createContainers(t, server.URL, server.Client(), "shared", map[string]string{
			"by-tenant": "/tenantId",
			"by-id":     "/id",
		})
		scenario := writeScenario(t,
			varied(skewedScenario, "ru: 1}", "ru: 1, limits: {p99: 1ms}}", "  by-id: /id\n", ""))
		startAt := soon(4 * time.Second)
		var shards [3]invocation
		var group sync.WaitGroup
		for i := range shards {
			group.Go(func() {
				shards[i] = invoke(t, nil, "run", "--target", server.URL, "--database", "shared", "--shard",
					fmt.Sprint(i, "/3"), "--start-at", startAt,
					"--no-sizing", "--label", "night", "--out", parts, scenario)
			})
		}
		group.Wait()
		var files []string
		var sum result.Figures
		for i, ran := range shards {
			ran.expect(t, statusPassed, "loadgen merge")
			files = append(files, filepath.Join(parts, fmt.Sprintf("test-night-shard-%d-of-3.json", i)))
			part := readResult(t, files[i]).Keys[0]
			sum.Operations += part.Operations
			sum.ThrottledRequests += part.ThrottledRequests
			sum.DemandRU += part.DemandRU
			sum.Latency.Max = max(sum.Latency.Max, part.Latency.Max)
		}

		ran := liveRun{invocation: invoke(t, nil, "merge", "--out", parts, parts)}
		ran.expect(t, statusGateFailed, "sum of 3 shards")
		ran.Result = readResult(t, filepath.Join(parts, "test-night.json"))
		ran.expectAccounted(t, server)
		key := &ran.Keys[0]
		if key.Operations != sum.Operations || key.Operations != key.Predicted.Operations ||
			key.ThrottledRequests != sum.ThrottledRequests ||
			key.Latency.Max != sum.Latency.Max || key.ByOperation[1].Name != "list" ||
			key.HotValues[0].Value[0] != `"contoso"` || ran.Shard != nil {
			t.Errorf("merged %+v\nfrom %+v", key.Figures, sum)
		}
		expectNear(t, "the demand", key.DemandRU, sum.DemandRU, 0.05)
		// No shard alone is over budget.
		for _, code := range []result.ReasonCode{result.ReasonOverBudget, result.ReasonThrottled,
			result.ReasonLatency} {
			if !breaks(key, code) || breaks(key, result.ReasonUnfinished) {
				t.Errorf("want %s among %+v", code, key.Reasons)
			}
		}

		changed := func(change func(*result.Result)) string {
			res := readResult(t, files[2])
			change(res)
			data, _ := json.Marshal(res)
			return writeFile(t, "changed.json", string(data))
		}
		for want, last := range map[string]string{
			"are both shard 1":         files[1],
			"shard 2 of 3 is missing":  files[0],
			"not the result of a run":  filepath.Join(parts, "test-night.json"),
			"they differ in the seed":  changed(func(r *result.Result) { r.Scenario.Seed++ }),
			"they differ in the start": changed(func(r *result.Result) { r.Run.StartedAt = new(time.Now()) }),
			"differ in the scenario":   changed(func(r *result.Result) { r.Scenario.Digest = "0" }),
			"its shard is damaged":     changed(func(r *result.Result) { r.Shard.State[50]++ }),
		} {
			invoke(t, nil, "merge", "--out", t.TempDir(), files[0], files[1], last).expect(t, statusBadInput, want)
		}
		invoke(t, nil, "merge", "--out", t.TempDir(), files[0], files[1], changed(func(r *result.Result) {
			r.Valid = false
			r.Problems = []string{"It fell behind."}
		})).expect(t, statusUnfinished, "Shard 2: It fell behind.", "No verdict")
		state := string(readResult(t, files[0]).Shard.State)
		if strings.Contains(state, "contoso") ||
			strings.Contains(state, "list") {
			t.Error("a shard's state holds the user's names, which anonymizing would miss")
		}
	})
}

// Both keys need the least that Azure sells, even at ten times the load, and each read costs 1 RU.
const lightScenario = `
container: {throughput: 400}
items:
  existing: 200
  fields:
    tenantId: {values: [a, b]}
operations:
  get: {kind: read, share: 100%, knows: [id, tenantId]}
load:
  - {for: 20s, rate: 5}
keys:
  by-tenant: /tenantId
  by-id: /id
`

func TestMergedShardsNameTheWinnerOfTheWholeRun(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		server := fakegateway.Simulate(t, likeAzure)
		scenario, out := writeScenario(t, lightScenario), t.TempDir()
		run := func(database string, flags ...string) {
			args := append([]string{"run", "--target", server.URL, "--database", database, "--out", out}, flags...)
			invoke(t, nil, append(args, scenario)...).expect(t, statusPassed)
		}
		for _, database := range []string{"whole", "parts"} {
			createContainers(t, server.URL, server.Client(), database,
				map[string]string{"by-tenant": "/tenantId", "by-id": "/id"})
		}
		run("whole", "--label", "whole")
		startAt := soon(20 * time.Second)
		var shards sync.WaitGroup
		for _, shard := range []string{"0/2", "1/2"} {
			shards.Go(func() { run("parts", "--shard", shard, "--start-at", startAt) })
		}
		shards.Wait()
		invoke(t, nil, "merge", "--out", out, filepath.Join(out, "test-shard-0-of-2.json"),
			filepath.Join(out, "test-shard-1-of-2.json")).expect(t, statusPassed)

		for _, name := range []string{"test-whole.json", "test.json"} {
			verdict := readResult(t, filepath.Join(out, name)).Verdict
			if *verdict.Best != "by-id" || verdict.DecidedBy != result.DecidedByHotValue {
				t.Errorf("in %s, %s wins by %s", name, *verdict.Best, verdict.DecidedBy)
			}
		}
	})
}

func TestShardFlagsAreChecked(t *testing.T) {
	t.Parallel()
	server := fakegateway.Start(t, fakegateway.Options{})
	for want, flags := range map[string][]string{
		`--shard is "3/3"`:       {"--shard", "3/3"},
		`--shard is "1/3x"`:      {"--shard", "1/3x"},
		"--shard needs --databa": {"--shard", "0/3", "--start-at", soon(time.Hour)},
		"has passed":             {"--start-at", soon(-time.Second)},
		"with its zone":          {"--start-at", "12:00"},
	} {
		runAt(t, server, steadyScenario, flags...).expect(t, statusBadInput, want)
	}
}

// jobArguments returns the arguments that the shipped manifest gives a shard.
func jobArguments(t *testing.T, shard int) []string {
	path, err := yaml.PathString("$.spec.template.spec.containers[0].args")
	var args []string
	if err == nil {
		err = path.Read(strings.NewReader(varied(readText(t, "deploy/job.yaml"), "$(SHARD)", fmt.Sprint(shard))), &args)
	}
	if err != nil {
		t.Fatal(err)
	}
	return args
}

// The shards must be ready by a set time, so they start while the tests still go one at a time.
func TestThreeShardsOnDockerSendTheUnshardedRun(t *testing.T) {
	scenario := varied(everyKindScenario, "24000", "1000", "  zip: /address/zip\n", "",
		`  buckets: "{tenantId}-{hash(userId, 4)}"`+"\n", "",
		`  nested: [/tenantId, "{userId}_x"]`+"\n", "  id: /id\n", ", pick: recent", "") + "name: sharded\n"
	options := fakegateway.Options{Ranges: 3, Charges: true}
	image := dockertest.Image(t, mainPackage, map[string][]byte{"scenario/scenario.yaml": []byte(scenario)})
	gateway := dockertest.Docker(t, "run", "--detach", "--publish", "127.0.0.1::8081", "--publish", "127.0.0.1::8080",
		dockertest.FakeImage(t, options))
	for deadline := time.Now().Add(time.Minute); requestsOfContainer(t, gateway) == nil &&
		time.Now().Before(deadline); {
		time.Sleep(100 * time.Millisecond)
	}
	endpoint := "http://" + dockertest.Docker(t, "port", gateway, "8081/tcp")
	containers := map[string]string{"tenant": "/tenantId", "id": "/id"}
	createContainers(t, endpoint, http.DefaultClient, "sharded", containers)

	// The shards share the gateway's network, so that to them it is on loopback.
	var shards []string
	startAt := soon(12 * time.Second)
	for i := range 3 {
		shards = append(shards,
			dockertest.Docker(t, append([]string{"run", "--detach", "--network", "container:" + gateway,
				"--env", "LOADGEN_TARGET=http://127.0.0.1:8081", "--env", "LOADGEN_DATABASE=sharded", "--env",
				"LOADGEN_START_AT=" + startAt,
				"--env", "LOADGEN_NO_SIZING=true", image}, jobArguments(t, i)...)...))
	}
	t.Parallel()

	var whole *fakegateway.Server
	var unsharded liveRun
	synctest.Test(t, func(t *testing.T) {
		whole = fakegateway.Simulate(t, options)
		createContainers(t, whole.URL, whole.Client(), "sharded", containers)
		unsharded = runAt(t, whole, scenario, "--database", "sharded")
		unsharded.expectNoErrors(t)
	})

	results := t.TempDir()
	for i, shard := range shards {
		if status := dockertest.Docker(t, "wait", shard); status != "0" {
			t.Fatalf("shard %d ended with status %s:\n%s", i, status, dockertest.Logs(shard))
		}
		dockertest.Docker(t, "cp", fmt.Sprintf("%s:/results/sharded-shard-%d-of-3.json", shard, i), results)
	}
	invoke(t, nil, "merge", "--out", results, results).expect(t, unsharded.status)
	merged := readResult(t, filepath.Join(results, "sharded.json"))
	for i, key := range merged.Keys {
		want := unsharded.Keys[i]
		if key.Operations != want.Operations || key.Requests != want.Requests ||
			key.Pass != want.Pass {
			t.Errorf("%s: %d operations in %d requests, and unsharded %d in %d",
				key.Name, key.Operations, key.Requests, want.Operations, want.Requests)
		}
	}
	diff := cmp.Diff(scheduled(whole.Requests(), unsharded.Result),
		scheduled(requestsOfContainer(t, gateway), merged))
	if diff != "" {
		t.Errorf("the shards' requests differ from the whole run's:\n%s", diff)
	}
	if _, err := os.Stat(filepath.Join(results, "sharded.html")); err != nil {
		t.Error(err)
	}
}

// scheduled describes a run's requests after its loading, in an order that timing has no part in.
func scheduled(log []fakegateway.Request, res *result.Result) []string {
	for _, key := range res.Keys {
		log = log[key.Wire.Loading:]
	}
	var lines []string
	for _, r := range log {
		lines = append(lines, fmt.Sprintln(r.Container, r.Kind, r.ID, r.Key, r.Range, r.Query, r.Parameters, r.Bytes))
	}
	slices.Sort(lines)
	return lines
}
