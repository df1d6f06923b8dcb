package crosscheck

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	gen "cosmos-loadgen/loadgen/internal/testsupport/generator"
)

// Near a budget, a per cent of load is several points of 429s, and a run's load is off by about that by chance. So an
// exact run must lie between the demand engine's figures for a little less load and for a little more.
const (
	loadMargin = 0.05
	rateMargin = 0.02
	ruMargin   = 0.05
)

// nearItsBudget draws a scenario, and a load at which its hottest partition is asked 60% to 150% of its budget.
func nearItsBudget(seed int, name string) (gen.Scenario, float64, error) {
	s := gen.Draw(seed, gen.Runnable)
	ran, err := runModel(s, name, "--engine", "demand", "--no-sizing")
	if err != nil {
		return s, 0, err
	}
	hottest := 0.0
	for _, c := range result.EachPool(&ran.Keys[0]) {
		if c.Peak != nil {
			hottest = max(hottest, c.Peak.Hottest)
		}
	}
	// Higher loads would take long to run.
	const highest = 3
	wanted := 0.6 + 0.9*rand.New(rand.NewPCG(uint64(seed), 0)).Float64()
	return s, min(wanted/hottest, highest), nil
}

// lengthened gives each steady phase five minutes, after a minute in which its backlog builds up.
func lengthened(s gen.Scenario) gen.Scenario {
	var phases gen.List
	load := s.Document.Get("load").(gen.List)
	// A burst bank would outlast a steady phase, while the long run has spent it. So it meets only spikes.
	container := s.Document.Map("container")
	onlySpikes := container.Get("burst") != nil && load[len(load)-1].(gen.Map).Get("spike") != nil
	if !onlySpikes {
		s.Document = s.Document.With("container", container.Without("burst"))
	}
	for _, written := range load {
		phase := written.(gen.Map)
		switch {
		case phase.Get("spike") != nil:
			// A spike starts from a quiet container.
			phases = append(phases, gen.Of("for", "5min", "rate", 0, "warmup", true), phase)
		case phase.Get("warmup") == nil && !onlySpikes:
			// The verdict on a ramp is that of its top, which a run only touches.
			if top := phase.Get("to"); top != nil {
				phase = phase.Without("to").With("rate", top)
			}
			phase = phase.Without("curve")
			warmup := phase.Without("name").With("for", "1min").With("warmup", true)
			phases = append(phases, warmup, phase.With("for", "5min"))
		}
	}
	s.Document = s.Document.With("load", phases)
	return s
}

func runAt(s gen.Scenario, name, engine string, load float64) (*result.Key, error) {
	ran, err := runModel(s, name, "--engine", engine, "--no-sizing", "--load", fmt.Sprint(load))
	if err != nil {
		return nil, err
	}
	return &ran.Keys[0], nil
}

func TestTheEnginesAgree(t *testing.T) {
	t.Parallel()
	var throttled, missed atomic.Int32
	count := eachSeed(t, []int{1, 2}, 40, func(seed int) {
		name := fmt.Sprint("engines-", seed)
		s, load, err := nearItsBudget(seed, name)
		if err == nil {
			err = checkOwnRun(s, name+"-own", load)
		}
		s = lengthened(s)
		exact, errExact := runAt(s, name+"-exact", "exact", load)
		lighter, errLighter := runAt(s, name+"-lighter", "demand", load*(1-loadMargin))
		heavier, errHeavier := runAt(s, name+"-heavier", "demand", load*(1+loadMargin))
		if err := errors.Join(err, errExact, errLighter, errHeavier); err != nil {
			t.Errorf("seed %d, under --load %.4g: %v\n%s", seed, load, err, s.Document.YAML())
			return
		}
		if exact.ThrottledRequests > 0 {
			throttled.Add(1)
		}
		if err := compareEngines(exact, lighter, heavier); err != nil {
			missed.Add(1)
			t.Logf("seed %d, under --load %.4g: %v\n%s", seed, load, err, s.Document.YAML())
		}
	})
	t.Logf("of %d scenarios %d throttle, and the engines differ on %d", count, throttled.Load(), missed.Load())
	if float64(missed.Load()) > mostMissing*float64(count) {
		t.Errorf("they may differ on at most %.0f%%", 100*mostMissing)
	}
}

func compareEngines(exact, lighter, heavier *result.Key) error {
	rate, least, most := exact.ThrottledShare(), lighter.ThrottledShare(), heavier.ThrottledShare()
	// A failed operation leaves out its steps, so the charge may depend on the load too.
	ru, cheapest, dearest := exact.RUPerOperation(), heavier.RUPerOperation(), lighter.RUPerOperation()
	switch {
	case rate < least-rateMargin || rate > most+rateMargin:
		return fmt.Errorf("the 429 rate is %.4f by the exact engine, and %.4f to %.4f by demand", rate, least, most)
	case ru < min(cheapest, dearest)*(1-ruMargin) || ru > max(cheapest, dearest)*(1+ruMargin):
		return fmt.Errorf("an operation costs %.4g RU by the exact engine, and %.4g by demand", ru, dearest)
	case lighter.Pass == heavier.Pass && exact.Pass != lighter.Pass:
		return fmt.Errorf("pass is %t by the exact engine, and %t by demand", exact.Pass, lighter.Pass)
	}
	return nil
}

// A reason that carries this mark says that the model's long run was wrong about its own run.
var againstLongRun = regexp.MustCompile(`"against_long_run":\s*true`)

// checkOwnRun says where a verdict disagrees with its own run.
func checkOwnRun(s gen.Scenario, name string, load float64) error {
	ran, err := runModel(s, name, "--no-sizing", "--load", fmt.Sprint(load))
	if err != nil {
		return err
	}
	text, err := os.ReadFile(ran.resultFile)
	if err != nil {
		return err
	}
	if againstLongRun.Match(text) {
		return errors.New("the run breaks a limit by more than chance, while the long run passes")
	}
	parsed, err := scenario.Parse(ran.scenarioFile, strings.NewReader(s.Document.YAML()))
	if err != nil || !ran.Keys[0].Pass {
		return err
	}
	return farOverALimit(parsed, &ran.Keys[0])
}

// farOverALimit names a figure that is over twice its limit, on more than a handful of cases.
func farOverALimit(s *scenario.Scenario, key *result.Key) error {
	farOver := func(bad, all int64, limit float64) bool {
		const handful = 30
		return float64(bad) > math.Max(handful, 2*limit*float64(all))
	}
	for _, got := range key.ByOperation {
		index := slices.IndexFunc(s.Operations, func(op scenario.Operation) bool { return op.Name == got.Name })
		switch op := s.Operations[index]; {
		case op.Exempt:
		case farOver(got.FailedOperations, got.Operations, op.Limits.Failed):
			return fmt.Errorf("it passes, though %d of %d of %s failed", got.FailedOperations, got.Operations, op.Name)
		case op.OwnThrottleLimit && farOver(got.ThrottledRequests, got.Requests, op.Limits.Throttled):
			return fmt.Errorf("it passes, though %s got %d 429s in %d", op.Name, got.ThrottledRequests, got.Requests)
		}
	}
	for _, op := range s.Operations {
		if !op.CountsForPartition() {
			return nil // a partition's figures then hold requests that are not judged
		}
	}
	for _, c := range result.EachPool(key) {
		for i, partition := range c.Partitions {
			if farOver(partition.ThrottledRequests, partition.Requests, s.Limits.Throttled) {
				return fmt.Errorf("it passes, though partition %d of %s refused %d of %d requests",
					i, c.Name, partition.ThrottledRequests, partition.Requests)
			}
		}
	}
	return nil
}
