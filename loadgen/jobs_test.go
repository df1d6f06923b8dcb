package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

// backfill is 100 million RU of work, on five partitions of 6,000 RU/s.
const backfill = `
container: {throughput: 30000, partitions: 5}
items:
  size: 1KB
  existing: 1M
  fields: {tenantId: {distinct: 100000, hot: {big: 40%}}, region: {distinct: 4}}
operations:
  get: {kind: read, knows: [id, tenantId, region], ru: 1, share: 100%}
  put: {kind: create, ru: 10}
jobs:
  plain: {do: put, count: 10M}
  sorted: {do: put, count: 10M, sorted_by: region}
keys: {id: /id, tenant: /tenantId, region: /region}
`

func jobOf(t *testing.T, key *result.Key, name string) result.Job {
	t.Helper()
	i := slices.IndexFunc(key.Jobs, func(j result.Job) bool { return j.Name == name })
	if i < 0 || key.Jobs[i].Seconds == nil {
		t.Fatalf("%s has the jobs %+v", key.Name, key.Jobs)
	}
	return key.Jobs[i]
}

func TestAJobTakesAsLongAsItsSlowestPartition(t *testing.T) {
	t.Parallel()
	res := modelled(t, writeScenario(t, backfill), noSizing...)
	for _, c := range []struct {
		key, job string
		seconds  float64
	}{
		{"id", "plain", 1e8 / 30_000},
		{"id", "sorted", 1e8 / 30_000},
		{"tenant", "plain", (0.4 + 0.6/5) * 1e8 / 6000},
		{"region", "sorted", 1e8 / 6000},
	} {
		job := jobOf(t, res.Key(c.key), c.job)
		scenariotest.Within(t, c.job+"'s seconds under "+c.key, *job.Seconds, c.seconds, 0.04)
		scenariotest.Within(t, c.job+"'s rate under "+c.key, *job.Rate, 1e7/c.seconds, 0.04)
	}
}

func TestAJobAtItsRateLeavesTheTrafficWithinItsLimits(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	small := varied(backfill, "30000", "5000", ", region: /region", "") + "load: {for: 30s, rate: 500}\n"
	res := modelled(t, writeScenario(t, small), noSizing...)
	for key, seconds := range map[string]float64{"id": 1e8 / 4500, "tenant": 0.52 * 1e8 / (1000 - 0.52*500)} {
		job := jobOf(t, res.Key(key), "plain")
		if *job.Seconds < seconds*0.98 || *job.Seconds > seconds*1.2 {
			t.Errorf("under %s it takes %g s, and the RU/s that are left need %g", key, *job.Seconds, seconds)
		}
		for times, passes := range map[float64]bool{1: true, 1.5: false} {
			plus := fmt.Sprint("load.plus={put: ", *job.Rate*times, "}")
			ran := modelled(t, writeScenario(t, small), "--no-sizing", "--engine", "exact", "--keys", key,
				"--set", plus, "--set", "jobs=null").Keys[0]
			if ran.Pass != passes {
				t.Errorf("under %s, at %g times its rate: %+v", key, times, ran.Reasons)
			}
		}
	}
}

func TestAJobsDeadlineRaisesTheThroughputOrFailsTheKey(t *testing.T) {
	t.Parallel()
	text := varied(backfill, "sorted_by: region", "sorted_by: region, within: 40m")
	res := modelled(t, writeScenario(t, text), noSizing...)
	raised := jobOf(t, res.Key("id"), "sorted").Meanwhile
	if len(raised) != 1 || raised[0].SplitsTo != 0 {
		t.Fatalf("%+v", raised)
	}
	scenariotest.Within(t, "the RU/s meanwhile", raised[0].Throughput, 1e8/2400, 0.04)
	late := reason(t, res.Key("region"), result.ReasonJobLate)
	scenariotest.Within(t, "one partition's best", late.Value, 1e8/10_000, 0.04)
}

func TestABurstOfWritesIsPointedToJobs(t *testing.T) {
	t.Parallel()
	const path = "testdata/workloads/backfill.yaml"
	invoke(t, nil, "check", path).expect(t, statusPassed, "under jobs")
	res := modelled(t, path, "--set", "load=null", "--set", "jobs={fill: {do: put, count: 10000}}")
	near(t, "10,000 writes of 5.7 RU on 3,000 RU/s", *jobOf(t, &res.Keys[0], "fill").Seconds, 19.5, 1)
	expectPassing(t, res, "ref")
}

func TestAdviseSpreadsOutTrafficThatCanWait(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	text := readText(t, "testdata/workloads/nightly-import.yaml")
	ran := advised(t, writeScenario(t, text))
	ran.expect(t, statusGateFailed, "Spread the extra traffic out: it passes at $234 a month.")
	flags := strings.Fields(strings.Join(regexp.MustCompile(`--set \S+\w`).FindAllString(ran.stdout, 2), " "))
	spread := modelled(t, writeScenario(t, text), append(flags, "--engine", "exact", "--no-sizing")...)
	expectPassing(t, spread, "isbn")
	scenariotest.Within(t, "the wave's writes", float64(spread.Keys[0].ByOperation[1].Operations), 3000, 0.05)

	limited := advised(t, writeScenario(t, varied(text, ", limits: none", "")))
	if strings.Contains(limited.stdout, "Spread the") {
		t.Errorf("traffic with limits of its own is told to wait:\n%s", limited.stdout)
	}
}

// steady asks 1,900 RU/s, of which one tenant draws a fifth, beside a job of 100 million RU.
const steady = `
container: {throughput: auto}
items: {size: 1KB, existing: 1M, fields: {tenantId: {distinct: 100000, hot: {big: 20%}}}}
operations:
  get: {kind: read, knows: [id, tenantId], ru: 1, share: 90%}
  put: {kind: create, ru: 10, share: 10%}
load: {for: 1h, rate: 1000}
jobs: {fill: {do: put, count: 10M, within: 45m}}
keys: {id: /id, tenant: /tenantId}
`

func TestAPlanIsForWhatAJobsDeadlineLeaves(t *testing.T) {
	t.Parallel()
	// Job and load ask 37,000 + 1,900 RU/s, of which the large tenant's partition may take 25.4%, with 1% to spare.
	// Its share is 20% + 80%/n, so a new container needs 15, and each needs what that one does.
	res := modelled(t, writeScenario(t, steady))
	plan, even := res.Key("tenant").Plan, res.Key("id").Plan
	scenariotest.Within(t, "the need on 15 partitions", *plan.RUNeeded, 15*(0.2+0.8/15)*1900, 0.06)
	splits := jobOf(t, res.Key("tenant"), "fill").Meanwhile[0].SplitsTo > 0
	if *plan.Partitions != 15 || *even.Partitions != 4 || splits {
		t.Errorf("the plans are %+v and %+v", plan, even)
	}
	// Twice the share is 40 million RU for one partition, which takes over an hour.
	for _, whatIf := range res.Verdict.WhatIfs {
		if late := whatIf.Field == "tenantId"; whatIf.Keys[1].Pass == late || !whatIf.Keys[0].Pass {
			t.Errorf("%+v", whatIf)
		}
	}

	// Autoscale never goes under a tenth of the 39,000 RU/s that it has had.
	scaling := modelled(t, writeScenario(t, steady), "--no-what-ifs", "--set", "container.mode=autoscale")
	near(t, "autoscale's floor", *scaling.Key("id").Plan.RUNeeded, 4000, 0)

	stated := modelled(t, writeScenario(t, steady), "--no-sizing", "--set", "container.throughput=4000")
	afterwards := jobOf(t, stated.Key("tenant"), "fill").Meanwhile[0].Afterwards
	scenariotest.Within(t, "what the split container needs", afterwards, 16*(0.2+0.8/16)*1900, 0.06)
}

func TestAJobHasAPrice(t *testing.T) {
	t.Parallel()
	for container, cost := range map[string]float64{
		"{mode: serverless}":                   100 * 0.25,
		"{mode: autoscale, throughput: 30000}": (30_000 - 3000) / 100 * 0.012,
		"{throughput: 30000}":                  0,
	} {
		text := varied(backfill, "{throughput: 30000, partitions: 5}", container)
		res := modelled(t, writeScenario(t, text), "--no-what-ifs", "--keys", "id")
		near(t, "its cost under "+container, jobOf(t, &res.Keys[0], "plain").Cost, cost, 0.01)
		if other := res.Verdict.OtherMode; other != nil && other.Mode == result.Serverless {
			t.Errorf("serverless is advised without the job's $25: %+v", other)
		}
	}
}

func TestAJobsBatchesMustStayWhole(t *testing.T) {
	t.Parallel()
	text := varied(renewal, ", share: 100%", "", "load: {for: 5s, rate: 20}", "jobs: {all: {do: renew, count: 1000}}")
	res := modelled(t, writeScenario(t, text), noSizing...)
	expectPassing(t, res, "member")
	reason(t, res.Key("id"), result.ReasonSplitBatch)
}

func TestAdviseLeavesServerlessForALateJob(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	text := varied(steady, "{throughput: auto}", "{mode: serverless}", ", tenant: /tenantId", "") + "chosen: id\n"
	advised(t, writeScenario(t, text)).expect(t, statusGateFailed, "to manual")
}

func TestAJobMakesAllItsReadsInOneRegion(t *testing.T) {
	t.Parallel()
	res := modelled(t, writeScenario(t, backfill), "--no-sizing", "--keys", "id",
		"--set", "container.regions={west: 50%, east: 50%}", "--set", "operations.put.then=[{do: get, times: 10}]")
	scenariotest.Within(t, "a write and ten reads", *jobOf(t, &res.Keys[0], "plain").Seconds, 2e8/30_000, 0.04)
}

func TestJobsAlonePromiseNoLiveRun(t *testing.T) {
	t.Parallel()
	ran := runAt(t, fakegateway.Start(t, fakegateway.Options{}), backfill, "--no-sizing", "--keys", "id")
	if said := ran.stdout + ran.stderr; ran.status != statusPassed || strings.Contains(said, "live run") {
		t.Errorf("status %d:\n%s", ran.status, said)
	}
}

func TestAJobsItemsGetTheirShareOfThePicks(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{"exact", "demand"} {
		// Three reads in four go to the one tenant, at 1.14 RU: 1,283 RU/s, where its partition has 1,000.
		res := modelCase(t, "imported-tenant", []string{"--engine", engine, "--no-sizing"})
		expectPassing(t, res, "id")
		near(t, "a read's RU", demandOf(t, res.Key("id"), "get"), 0.25+0.75*1.14, 0.003)
	}
}

func TestARunCountsAJobsItemsAmongThoseOfAValue(t *testing.T) {
	t.Parallel()
	// The reads fall on three million items, so the four partitions of /id have 430 RU/s each.
	res := modelCase(t, "imported-tenant", []string{"--engine", "exact", "--no-sizing"},
		"existing: 1M", "existing: 1000",
		"knows: [id, tenant]}", "knows: [id, tenant], fields: {tenant: {hot: {big: 100%}}}}")
	expectPassing(t, res, "id")
}

func TestALiveRunFindsAJobsItemsAndDeletesEachOnce(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		runAt(t, fakegateway.Simulate(t, fakegateway.Options{}), `
container: {throughput: 10000, partitions: 1}
items: {existing: 100, fields: {tenant: {distinct: 100}}}
operations:
  get: {kind: read, share: 50%, knows: [id, tenant]}
  drop: {kind: delete, share: 50%, knows: [id, tenant]}
  import: {kind: create}
load: [{for: 3s, rate: 100}]
jobs: {import: {do: import, count: 100}}
keys: {tenant: /tenant}
`).expectNoErrors(t)
	})
}

func TestJobsAloneGetAdviceAndAnyNameStaysInItsColumn(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	file := writeScenario(t, `
container: {throughput: 20000}
items: {fields: {tenant: {distinct: 200, zipf: 1}}}
operations: {put: {kind: create}}
jobs: {"load|fill": {do: put, count: 10M, sorted_by: tenant, within: 4h}}
keys: {tenant: /tenant, id: /id}
chosen: tenant
`)
	env := map[string]string{"LOADGEN_OUT": t.TempDir()}
	invoke(t, env, "advise", file).expect(t, statusPassed, "id")
	invoke(t, env, "run", "--target", "model", "--chosen", "id", file).expect(t, statusPassed)
	invocation{stdout: readText(t, filepath.Join(env["LOADGEN_OUT"], "test.md"))}.expect(t, 0, `| load\|fill takes |`)
	invoke(t, env, "report", env["LOADGEN_OUT"]).expect(t, statusPassed, "index.html")
}

func TestANewContainerGetsOnlyThePartitionsThatADeadlineTakes(t *testing.T) {
	t.Parallel()
	// 30M x 10 RU in an hour are 83,333 RU/s, which nine partitions serve. Autoscale then goes no lower than a tenth.
	key := modelled(t, writeScenario(t, `
container: {mode: autoscale}
items: {fields: {t: {distinct: 100k}}}
operations: {get: {kind: read, share: 100%, knows: [id]}, put: {kind: create, ru: 10}}
load: [{for: 1m, rate: 100}]
jobs: {fill: {do: put, count: 30M, within: 1h}}
keys: {id: /id}
`)).Key("id")
	if need := key.Sizing.NewContainer; *need.Partitions != 9 || *need.RUNeeded != 9000 {
		t.Errorf("it needs %g RU/s on %d partitions", *need.RUNeeded, *need.Partitions)
	}
	if job := jobOf(t, key, "fill"); *job.Seconds > 3600 || job.Meanwhile[0].SplitsTo != 0 {
		t.Errorf("the job takes %g s, with %+v", *job.Seconds, job.Meanwhile)
	}
}
