package study_test

import (
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/shapes"
	"cosmos-loadgen/loadgen/internal/testsupport/studytest"
)

// evaluate returns each key as the result file has it.
func evaluate(t *testing.T, text string) []result.Key {
	t.Helper()
	return studytest.Keys(t, study.Auto, text)
}

// keepsLimits runs a scenario's first key afresh.
func keepsLimits(t *testing.T, text string, load float64, renaming uint64) bool {
	t.Helper()
	c := scenariotest.Designs(t, text)[0]
	c.Containers[0] = c.Containers[0].Renamed(renaming)
	c.Pools[0] = design.NewPool(c.Containers[0])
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
		shape := shapes.All.Example(seed)
		sizing := studytest.Keys(t, study.Exact, shape.Text())[0].Sizing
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

func TestLuckCountsPlacementsAndRanksButDoesNotFail(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	// Any two of three values overload a partition that they share.
	found := false
	for _, format := range []string{"a", "b", "c", "d", "e", "f"} {
		field := "{distinct: 3, format: '" + format + "{n}'}"
		text := scenariotest.Writes("{throughput: 4000, partitions: 4}", field, 200, "")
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
	const values = "{values: [contoso, a, player-abc]}"
	named := evaluate(t, scenariotest.Writes("{throughput: 4000, partitions: 4}", values, 200, ""))[0]
	if !named.Pass || named.Luck.Passes != 20 {
		t.Errorf("named values should keep their hash: pass %v, luck %+v", named.Pass, named.Luck)
	}
}

func TestOnlyASpikeMayBeOverBudget(t *testing.T) {
	t.Parallel()
	// The second of carried-over budget hides this overload from the 429 rate.
	text := strings.Replace(scenariotest.Writes("{throughput: 5000}", "{values: [a]}", 100, ""), "100}]",
		"100}, {for: 3s, rate: 600}]", 1)
	if key := evaluate(t, text)[0]; key.ThrottledRequests != 0 || len(key.Reasons) != 1 ||
		key.Reasons[0].Code != result.ReasonOverBudget {
		t.Errorf("%d 429s, reasons %+v", key.ThrottledRequests, key.Reasons)
	}
	if key := evaluate(t, strings.Replace(text, "600}", "600, spike: true}", 1))[0]; !key.Pass {
		t.Errorf("as a spike it fails with %+v", key.Reasons)
	}
}
