package sizing_test

import (
	"math"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/studytest"
)

func evaluate(t *testing.T, text string) []result.Key {
	t.Helper()
	return studytest.Keys(t, study.Auto, text)
}

func TestSlackIsMentionedOnlyWhereItDecides(t *testing.T) {
	t.Parallel()
	for rate, want := range map[int]bool{180: false, 215: true, 260: false} {
		key := evaluate(t, scenariotest.Writes("{throughput: 2000}", "{values: [a]}", rate, ""))[0]
		if key.Sizing.PassesWithSlack != want {
			t.Errorf("at %d a second: pass %v, with slack %v", rate, key.Pass, key.Sizing.PassesWithSlack)
		}
	}
}

func TestCostsFollowPricesAndRegions(t *testing.T) {
	t.Parallel()
	const prices = "prices: {manual: 0.01, serverless: 1, storage: 0}"
	one := evaluate(t, scenariotest.Writes("{throughput: 4000}", "{values: [a]}", 200, prices))[0]
	ru, cost := *one.Sizing.RUNeeded, one.Sizing.Cost
	// An hour has 720 stretches of 5 s, and the busiest is about 3.1 deviations above the mean.
	peak := 2000 + 3.1*10*math.Sqrt(200.0/5)
	scenariotest.Within(t, "manual", cost.Manual, ru/100*0.01*730, 0.001)
	scenariotest.Within(t, "autoscale", cost.Autoscale, peak/100*0.015*730, 0.005)
	scenariotest.Within(t, "autoscale when idle", cost.AutoscaleIdle, 300.0/100*0.015*730, 0.001)
	scenariotest.Within(t, "serverless", *cost.Serverless, 2000*3600*730/1e6, 0.001)
	inThreeRegions := scenariotest.Writes("{throughput: 4000, regions: 3}", "{values: [a]}", 200, prices)
	three := evaluate(t, inThreeRegions)[0].Sizing.Cost
	if ratio := three.Manual / cost.Manual; ratio < 2.999 || ratio > 3.001 || three.Serverless != nil {
		t.Errorf("in three regions the cost is %+v", three)
	}
	if hot := evaluate(t, scenariotest.Writes("{mode: serverless}", "{values: [a]}", 600, ""))[0]; hot.Pass ||
		hot.Sizing.Cost.Serverless != nil ||
		*hot.Sizing.RUNeeded < 5900 {
		t.Errorf("6,000 RU/s on serverless: pass %v, sizing %+v", hot.Pass, hot.Sizing)
	}
}

func TestSizingAddsPartitionsAndNamesObstacles(t *testing.T) {
	t.Parallel()
	keys := evaluate(t, scenariotest.Writes("{throughput: 400}", "{values: [a]}", 2500, "client: {retries: 0}"))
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
	writes := scenariotest.Writes("{throughput: 400}", "{distinct: 9000}", 150, "client: {retries: 0}")
	queries := strings.Replace(writes, "create, ru: 10", "query, where: v, ru_per_partition: 100", 1)
	if obstacle := evaluate(t, queries)[1].Sizing.Obstacle; obstacle == nil || obstacle.Kind != result.ObstacleFanOut {
		t.Errorf("a fan-out has the obstacle %+v", obstacle)
	}
	tooStrict := scenariotest.Writes("{throughput: 400}", "{distinct: 9}", 20, "limits: {p99: 2ms}")
	obstacle := evaluate(t, tooStrict)[0].Sizing.Obstacle
	if obstacle == nil ||
		obstacle.Kind != result.ObstacleLimits {
		t.Errorf("an impossible p99 has the obstacle %+v", obstacle)
	}
}

func TestValuesThatAreFedByAFewThatRetireMeetOnOnePartition(t *testing.T) {
	t.Parallel()
	// Three builds run at a time. Every 16th set of them lies on one of the four partitions, which is asked for all.
	key := studytest.Keys(t, study.Demand, `
container: {throughput: 5200, partitions: 4}
items: {fields: {build: {distinct: 3, lifetime: 10min}, repo: {distinct: 2000, from: build}}}
operations: {log: {kind: create, ru: 10}}
load: [{for: 1min, rate: 150}]
keys: {repo: /repo}
`)[0]
	scenariotest.Within(t, "the need", *key.Sizing.RUNeeded, 4*1500, 0.04)
	if key.Pass {
		t.Error("it passes on 1,300 RU/s a partition")
	}
}
