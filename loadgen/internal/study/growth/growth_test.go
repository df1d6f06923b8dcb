package growth_test

import (
	"fmt"
	"math"
	"testing"

	"cosmos-loadgen/loadgen/internal/study/growth"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func TestGrowthFollowsWhatTheTrafficInserts(t *testing.T) {
	t.Parallel()
	const (
		whale  = "fields: {tenant: {hot: {whale: 80%}}}"
		steady = "{for: 2s, rate: 100}"
		reply  = "reply: {kind: batch, share: 100%, steps: [add, touch], same: [tenant, post, postedAt]}, add: " +
			"{kind: create}, touch: {kind: patch, knows: id, "
		// A value with all the new items fills in this many days.
		alone = 20 * 1024 * 1024 / 1e6
	)
	// The favourite of n items has 1/(ζ(1.2) - 5 n^-0.2) of the picks, and each new item is one more to pick among.
	const zeta, step = 5.591582, 0.001
	days := 0.0
	for filled := 0.0; filled < alone; days += step {
		filled += step / (zeta - 5*math.Pow(1000+1e6*(days+step/2), -0.2))
	}
	favourite := alone / days
	for name, c := range map[string]struct {
		operations, load, key string
		share                 float64
	}{
		"an operation's skew": {"add: {kind: create, " + whale + "}", steady, "/tenant", 0.8},
		"a phase's skew":      {"add: {kind: create}", "{for: 2s, rate: 100, " + whale + "}", "/tenant", 0.8},
		"phases by their inserts": {"add: {kind: create}",
			"{for: 2s, rate: 0, to: 200}, {for: 2s, rate: 300, " + whale + "}", "/tenant",
			0.25*0.01 + 0.75*0.8},
		"not a spike or a warm-up": {"add: {kind: create}",
			"{for: 2s, rate: 100, warmup: true, " + whale + "}, " + steady + ", {for: 2s, rate: 300, spike: true, " +
				whale + "}", "/tenant", 0.01},
		"a spike that alone inserts": {"get: {kind: read, knows: id, share: 100%}, add: {kind: create, " + whale + "}",
			steady + ", {for: 2s, rate: 100, spike: true, plus: {add: 50}}", "/tenant", 0.8},
		"extra traffic": {"add: {kind: create, share: 100%}, import: {kind: create, " + whale + "}",
			"{for: 2s, rate: 100, plus: {import: 100}}", "/tenant", 0.5*0.01 + 0.5*0.8},
		"the skew of a batch's existing item": {reply + whale + "}", steady, "/tenant", 0.8},
		"the item that everyone adds to":      {reply + "pick: {zipf: 1.2}}", steady, "/post", favourite},
		"a bucket of that item's own time": {reply + "pick: {zipf: 1.2}}", steady, `"{post}_{day(postedAt)}"`,
			favourite},
		"a skew beside a pick": {reply + "pick: {zipf: 1.2}, " + whale + "}", steady, "/tenant", 0.8},
		"recent items as they were written": {reply + "pick: recent}, open: {kind: create, " + whale + "}",
			"{for: 2s, rate: 100, plus: {open: 10}}", "/tenant", 0.8},
	} {
		text := fmt.Sprintf(`
container: {throughput: 10000}
items:
  size: 1KB
  existing: 1000
  fields: {tenant: {distinct: 1000, hot: {whale: 1%%}}, post: {unique: true}, postedAt: {time: true}}
operations: {%s}
load: [%s]
keys: {only: %s}
growth: {per_day: 1M, horizon: 3y}
`, c.operations, c.load, c.key)
		projection := growth.Project(scenariotest.Container(t, text))
		scenariotest.Within(t, name, projection.DaysToLimit, alone/c.share, 0.001)
		if fills := alone/c.share < 3*365; fills != (len(projection.Reasons()) > 0) {
			t.Errorf("%s: the reasons are %+v", name, projection.Reasons())
		}
	}
}
