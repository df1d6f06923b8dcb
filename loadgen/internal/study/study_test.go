package study_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/writeup"
)

// evaluate returns each key as the result file has it.
func evaluate(t *testing.T, text string) []result.Key {
	t.Helper()
	return evaluateOn(t, study.Auto, text)
}

func evaluateOn(t *testing.T, engine study.Engine, text string) []result.Key {
	t.Helper()
	s, source := scenariotest.Source(t, text)
	ran := (&job.Job{Scenario: s, Source: source, Designs: design.All(s, source), Load: 1, Engine: engine}).
		Model(t.Context(), nil)
	if ran.Err != nil {
		t.Fatal(ran.Err)
	}
	return writeup.Of(ran).Keys
}

// keepsLimits runs a scenario's first key afresh.
func keepsLimits(t *testing.T, text string, load float64, renaming uint64) bool {
	t.Helper()
	c := scenariotest.Designs(t, text)[0]
	c.Containers[0] = c.Containers[0].Renamed(renaming)
	c.Pools[0].Container = c.Containers[0]
	ran, err := exact.Run(t.Context(), c, exact.Options{Load: load})
	if err != nil {
		t.Fatal(err)
	}
	return len(judge.Load(ran.Tally)) == 0
}

func TestExactSizingIsTheLeastThatPasses(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for seed := range 20 {
		shape := scenariotest.Shapes.Example(seed)
		sizing := evaluateOn(t, study.Exact, shape.Text())[0].Sizing
		if !keepsLimits(t, shape.Text(), *sizing.Headroom, 0) {
			t.Errorf("%+v fails at its headroom, %g", shape, *sizing.Headroom)
		}
		if keepsLimits(t, shape.Text(), max(*sizing.Headroom*1.5, *sizing.Headroom+0.1), 0) {
			t.Errorf("%+v passes far beyond its headroom, %g", shape, *sizing.Headroom)
		}
		if *sizing.Partitions < shape.Partitions {
			t.Errorf("%+v is sized on %d partitions", shape, *sizing.Partitions)
		}
		mode := cosmos.Mode(shape.Mode)
		if got := mode.Partitions(sizing.CreateAt, 0); got != *sizing.Partitions {
			t.Errorf("%+v: creating at %g gives %d partitions, not %d", shape, sizing.CreateAt, got, *sizing.Partitions)
		}
		shape.Throughput, shape.Partitions = int(*sizing.RUNeeded), *sizing.Partitions
		if !keepsLimits(t, shape.Text(), 1, 0) {
			t.Errorf("%+v fails at the RU/s that it needs", shape)
		}
		if sizing.AtMinimum != (*sizing.RUNeeded == mode.Minimum(0)) {
			t.Errorf("%+v: at minimum is %v", shape, sizing.AtMinimum)
		}
		if shape.Throughput -= int(mode.Step()); !sizing.AtMinimum && keepsLimits(t, shape.Text(), 1, 0) {
			t.Errorf("%+v passes one step below the RU/s that it needs", shape)
		}
	}
}

func writes(container, field string, rate int, more string) string {
	return fmt.Sprintf("container: %s\nitems: {fields: {v: %s}}\noperations: {w: {kind: create, ru: 10}}\n"+
		"load: [{for: 20s, rate: %d}]\nkeys: {v: /v, id: /id}\n%s", container, field, rate, more)
}

func TestLuckCountsPlacementsAndRanksButDoesNotFail(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	// Any two of three values overload a partition that they share.
	found := false
	for _, format := range []string{"a", "b", "c", "d", "e", "f"} {
		text := writes("{throughput: 4000, partitions: 4}", "{distinct: 3, format: '"+format+"{n}'}", 200, "")
		keys, passes := evaluate(t, text), 0
		for renaming := range uint64(20) {
			if keepsLimits(t, text, 1, renaming+1) {
				passes++
			}
		}
		if luck := *keys[0].Luck; luck != (result.Luck{Passes: passes, Placements: 20}) || passes == 0 ||
			passes == 20 {
			t.Errorf("luck is %+v, and %d renamings pass when run", luck, passes)
		}
		if keys[1].Luck.Passes != 20 {
			t.Errorf("/id passes in %d placements", keys[1].Luck.Passes)
		}
		found = found || keys[0].Pass
	}
	if !found {
		t.Error("no naming passed, so luck was never seen beside a pass")
	}
	named := evaluate(t, writes("{throughput: 4000, partitions: 4}", "{values: [contoso, a, player-abc]}", 200, ""))[0]
	if !named.Pass || named.Luck.Passes != 20 {
		t.Errorf("named values should keep their hash: pass %v, luck %+v", named.Pass, named.Luck)
	}
}

func TestSlackIsMentionedOnlyWhereItDecides(t *testing.T) {
	t.Parallel()
	for rate, want := range map[int]bool{180: false, 215: true, 260: false} {
		key := evaluate(t, writes("{throughput: 2000}", "{values: [a]}", rate, ""))[0]
		if key.Sizing.PassesWithSlack != want {
			t.Errorf("at %d a second: pass %v, with slack %v", rate, key.Pass, key.Sizing.PassesWithSlack)
		}
	}
}

func TestCostsFollowPricesAndRegions(t *testing.T) {
	t.Parallel()
	const prices = "prices: {manual: 0.01, serverless: 1, storage: 0}"
	one := evaluate(t, writes("{throughput: 4000}", "{values: [a]}", 200, prices))[0]
	ru, cost := *one.Sizing.RUNeeded, one.Sizing.Cost
	// An hour has 720 stretches of 5 s, and the busiest is about 3.1 deviations above the mean.
	peak := 2000 + 3.1*10*math.Sqrt(200.0/5)
	scenariotest.Within(t, "manual", cost.Manual, ru/100*0.01*730, 0.001)
	scenariotest.Within(t, "autoscale", cost.Autoscale, peak/100*0.015*730, 0.005)
	scenariotest.Within(t, "autoscale when idle", cost.AutoscaleIdle, 300.0/100*0.015*730, 0.001)
	scenariotest.Within(t, "serverless", *cost.Serverless, 2000*3600*730/1e6, 0.001)
	three := evaluate(t, writes("{throughput: 4000, regions: 3}", "{values: [a]}", 200, prices))[0].Sizing.Cost
	if ratio := three.Manual / cost.Manual; ratio < 2.999 || ratio > 3.001 || three.Serverless != nil {
		t.Errorf("in three regions the cost is %+v", three)
	}
	if hot := evaluate(t, writes("{mode: serverless}", "{values: [a]}", 600, ""))[0]; hot.Pass ||
		hot.Sizing.Cost.Serverless != nil ||
		*hot.Sizing.RUNeeded < 5900 {
		t.Errorf("6,000 RU/s on serverless: pass %v, sizing %+v", hot.Pass, hot.Sizing)
	}
}

func TestSizingAddsPartitionsAndNamesObstacles(t *testing.T) {
	t.Parallel()
	keys := evaluate(t, writes("{throughput: 400}", "{values: [a]}", 2500, "client: {retries: 0}"))
	// More throughput halves the one partition twice, and a new container is made with the three that it takes.
	for partitions, need := range map[int]*result.Need{4: &keys[1].Sizing.Need, 3: keys[1].Sizing.NewContainer} {
		if *need.Partitions != partitions || *need.RUNeeded > 26000 || need.CreateAt != 6000*float64(partitions) {
			t.Errorf("25,000 RU/s of even demand need %g on %d partitions, created at %g",
				*need.RUNeeded, *need.Partitions, need.CreateAt)
		}
	}
	if obstacle := keys[0].Sizing.Obstacle; obstacle == nil || obstacle.Kind != result.ObstacleValue {
		t.Errorf("one value has the obstacle %+v", obstacle)
	}
	queries := strings.Replace(writes("{throughput: 400}", "{distinct: 9000}", 150, "client: {retries: 0}"),
		"create, ru: 10", "query, where: v, ru_per_partition: 100", 1)
	if obstacle := evaluate(t, queries)[1].Sizing.Obstacle; obstacle == nil || obstacle.Kind != result.ObstacleFanOut {
		t.Errorf("a fan-out has the obstacle %+v", obstacle)
	}
	obstacle := evaluate(t, writes("{throughput: 400}", "{distinct: 9}", 20, "limits: {p99: 2ms}"))[0].Sizing.Obstacle
	if obstacle == nil ||
		obstacle.Kind != result.ObstacleLimits {
		t.Errorf("an impossible p99 has the obstacle %+v", obstacle)
	}
}

func TestOnlyASpikeMayBeOverBudget(t *testing.T) {
	t.Parallel()
	// The second of carried-over budget hides this overload from the 429 rate.
	text := strings.Replace(writes("{throughput: 5000}", "{values: [a]}", 100, ""), "100}]",
		"100}, {for: 3s, rate: 600}]", 1)
	if key := evaluate(t, text)[0]; key.ThrottledRequests != 0 || len(key.Reasons) != 1 ||
		key.Reasons[0].Code != result.ReasonOverBudget {
		t.Errorf("%d 429s, reasons %+v", key.ThrottledRequests, key.Reasons)
	}
	if key := evaluate(t, strings.Replace(text, "600}", "600, spike: true}", 1))[0]; !key.Pass {
		t.Errorf("as a spike it fails with %+v", key.Reasons)
	}
}
