package crosscheck

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	gen "cosmos-loadgen/loadgen/internal/testsupport/generator"
	"cosmos-loadgen/loadgen/internal/testsupport/reference"
)

// samePlan is how far two plans may differ, since a reworded scenario may meet the model's sample in another order.
const samePlan = 0.03

// errNotApplicable is a relation's answer to a scenario that lacks what it is about.
var errNotApplicable = errors.New("the relation does not apply")

// relation holds between a scenario's result and that of a changed one.
type relation struct {
	name  string
	scope gen.Scope
	check func(s gen.Scenario, name string) error
}

var relations = []relation{
	{"renaming", gen.Everything, keepsThePlan(renamed)},
	{"reordering", gen.Everything, keepsThePlan(reordered)},
	{"splitting", gen.Everything, keepsThePlan(withAnOperationSplit)},
	{"sql", gen.Everything, keepsThePlan(withSQL)},
	{"design", gen.Everything, keepsThePlan(withTheKeyAsADesign)},
	{"loser", gen.Runnable, aLosingKeyChangesNothing},
	{"trace", gen.Traceable, aTraceAsksTheSame},
	{"throughput", gen.Runnable, moreThroughputIsNoWorse},
	{"narrower", gen.Runnable, aNarrowerFilterFindsNoMore},
}

func TestRelations(t *testing.T) {
	t.Parallel()
	for _, r := range relations {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			var checked atomic.Int32
			eachSeed(t, []int{1}, 2, func(seed int) {
				// A seed has a row of scenarios, of which the first that the relation applies to is taken.
				const row = 100
				for drawn := seed * row; drawn < (seed+1)*row; drawn++ {
					s := gen.Draw(drawn, r.scope)
					err := r.check(s, fmt.Sprint(r.name, "-", seed))
					if errors.Is(err, errNotApplicable) {
						continue
					}
					checked.Add(1)
					if err != nil {
						t.Errorf("seed %d: %v\n%s", seed, err, s.Document.YAML())
					}
					return
				}
			})
			if checked.Load() == 0 {
				t.Error("it applied to no scenario")
			}
		})
	}
}

// runBoth runs a scenario and a changed one on the demand engine.
func runBoth(s gen.Scenario, changed gen.Map, name string, flags ...string) (before, after run, err error) {
	flags = append(flags, "--engine", "demand")
	if before, err = runModel(s, name, flags...); err != nil {
		return before, after, err
	}
	after, err = runModel(gen.Scenario{Document: changed, Rows: s.Rows}, name+"-changed", flags...)
	return before, after, err
}

// keepsThePlan takes a change that returns nil where it does not apply.
func keepsThePlan(change func(gen.Map) gen.Map) func(gen.Scenario, string) error {
	return func(s gen.Scenario, name string) error {
		if s.Rows != "" {
			return errNotApplicable
		}
		changed := change(s.Document)
		if changed == nil {
			return errNotApplicable
		}
		before, after, err := runBoth(s, changed, name)
		if err != nil {
			return err
		}
		return comparePlans(&before.Keys[0], &after.Keys[0], stepOf(s.Document))
	}
}

func stepOf(document gen.Map) float64 {
	return cosmos.Mode(fmt.Sprint(document.Map("container").Get("mode"))).Step()
}

func comparePlans(a, b *result.Key, step float64) error {
	if a.Pass != b.Pass {
		return fmt.Errorf("pass was %t, and is %t", a.Pass, b.Pass)
	}
	needA, needB := newNeedOf(a), newNeedOf(b)
	if needA != needB && !(math.Abs(needA-needB) <= max(step, samePlan*min(needA, needB))) {
		return fmt.Errorf("a new container needed %g RU/s, and needs %g", needA, needB)
	}
	// One step more or less moves the cost with it.
	if needA == needB && a.Life != nil && b.Life != nil && math.Abs(a.Life.Cost-b.Life.Cost) > samePlan*a.Life.Cost {
		return fmt.Errorf("its life cost %g, and costs %g", a.Life.Cost, b.Life.Cost)
	}
	return nil
}

// newNeedOf is infinite where no throughput is enough.
func newNeedOf(key *result.Key) float64 {
	if key.Sizing == nil || key.Sizing.NewContainer == nil || key.Sizing.NewContainer.RUNeeded == nil {
		return math.Inf(1)
	}
	return *key.Sizing.NewContainer.RUNeeded
}

// renamed renames the status, all of whose values are named.
func renamed(document gen.Map) gen.Map {
	var rename func(value any) any
	rename = func(value any) any {
		switch value := value.(type) {
		case string:
			return strings.ReplaceAll(value, "status", "stage")
		case gen.List:
			list := gen.List{}
			for _, item := range value {
				list = append(list, rename(item))
			}
			return list
		case gen.Map:
			m := gen.Map{}
			for _, e := range value {
				m = m.With(rename(e.Name).(string), rename(e.Value))
			}
			return m
		}
		return value
	}
	return rename(document).(gen.Map)
}

func reordered(document gen.Map) gen.Map {
	reversed := func(m gen.Map) gen.Map {
		m = slices.Clone(m)
		slices.Reverse(m)
		return m
	}
	items := document.Map("items")
	items = items.With("fields", reversed(items.Map("fields")))
	return reversed(document.With("items", items).With("operations", reversed(document.Map("operations"))))
}

func withAnOperationSplit(document gen.Map) gen.Map {
	operations := document.Map("operations")
	// A design's own operations would have to be split too.
	if document.Get("keys") == nil {
		return nil
	}
	for _, e := range slices.Backward(operations) {
		op := operations.Map(e.Name)
		if share, shared := op.Get("share").(float64); shared {
			half := op.With("share", share/2)
			return document.With("operations", operations.With(e.Name, half).With(e.Name+"-too", half))
		}
	}
	return nil
}

// whereQuery names a query that has where and no window, or returns "".
func whereQuery(operations gen.Map) string {
	for _, e := range operations {
		if op := operations.Map(e.Name); op.Get("where") != nil && op.Get("since") == nil {
			return e.Name
		}
	}
	return ""
}

func withSQL(document gen.Map) gen.Map {
	operations := document.Map("operations")
	name := whereQuery(operations)
	if name == "" {
		return nil
	}
	return document.With("operations", operations.With(name, gen.SQL(operations.Map(name))))
}

func withTheKeyAsADesign(document gen.Map) gen.Map {
	key := document.Map("keys").Get("key")
	if key == nil {
		return nil
	}
	design := gen.Of("containers", gen.Of("main", gen.Of("key", key)))
	return document.Without("keys").With("designs", gen.Of("key", design))
}

func aLosingKeyChangesNothing(s gen.Scenario, name string) error {
	if s.Document.Get("keys") == nil {
		return errNotApplicable
	}
	keys := s.Document.Map("keys").With("rival", "/user")
	s.Document = s.Document.With("keys", keys)
	// One logical partition for all the items can be no better than another key.
	before, after, err := runBoth(s, s.Document.With("keys", keys.With("loser", "all-{hash(id, 1)}")), name)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(after.Verdict.Ranking), func(key string) bool { return key == "loser" })
	if !slices.Equal(before.Verdict.Ranking, others) {
		return fmt.Errorf("the ranking was %v, and is %v", before.Verdict.Ranking, after.Verdict.Ranking)
	}
	step := stepOf(s.Document)
	return errors.Join(
		comparePlans(&before.Keys[0], &after.Keys[0], step),
		comparePlans(&before.Keys[1], &after.Keys[1], step),
	)
}

func aTraceAsksTheSame(s gen.Scenario, name string) error {
	// With all the throughput that there can be, what a partition serves is what it is asked.
	s.Document = s.Document.With("container", gen.Of("throughput", 40_000, "partitions", 4))
	parsed, err := scenario.Parse("drawn.yaml", strings.NewReader(s.Document.YAML()))
	if err != nil {
		return err
	}
	const fewestRows = 20_000 // of which a partition's part is off by under 2%
	phase := &parsed.Phases[0]
	if phase.ExpectedOperations() < fewestRows {
		return errNotApplicable
	}
	var rows strings.Builder
	if err := reference.WriteStream(&rows, parsed); err != nil {
		return err
	}
	s.Rows = rows.String()
	before, after, err := runBoth(s, asTrace(s.Document, phase.Rate), name, "--no-sizing")
	if err != nil {
		return err
	}
	drawn, traced := before.Keys[0], after.Keys[0]
	for i, partition := range drawn.Partitions {
		// A nearly idle partition gets few rows.
		allowed := tolerance * max(partition.RU, drawn.RU/float64(len(drawn.Partitions))/2)
		if replayed := traced.Partitions[i].RU; math.Abs(replayed-partition.RU) > allowed {
			return fmt.Errorf("partition %d is asked %g RU, and %g by the trace", i, partition.RU, replayed)
		}
	}
	return nil
}

// asTrace replays the rows of reference.WriteStream, which have no time.
func asTrace(document gen.Map, rate float64) gen.Map {
	operations := gen.Map{}
	for _, e := range document.Map("operations") {
		op := e.Value.(gen.Map).Without("share")
		if knows, stated := op.Get("knows").(gen.List); stated {
			op = op.With("knows", slices.DeleteFunc(slices.Clone(knows), func(field any) bool { return field == "at" }))
		}
		if op.Get("order_by") != nil {
			op = op.With("order_by", "score")
		}
		operations = operations.With(e.Name, op)
	}
	return document.Without("load", "start").With("items", document.Map("items").Without("fields")).
		With("operations", operations).With("trace", gen.Of("file", "", "rate", rate, "operation", "op"))
}

func moreThroughputIsNoWorse(s gen.Scenario, name string) error {
	container := s.Document.Map("container")
	throughput, stated := container.Get("throughput").(float64)
	partitions, counted := container.Get("partitions").(int)
	more := throughput + 1000
	// From 3,000 RU/s on, a partition has no burst capacity, so more can indeed be worse.
	if !stated || !counted || more > float64(partitions)*cosmos.MaxPartitionRU || container.Get("burst") != nil {
		return errNotApplicable
	}
	raised := s.Document.With("container", container.With("throughput", more))
	before, after, err := runBoth(s, raised, name, "--no-sizing")
	if err != nil {
		return err
	}
	a, b := &before.Keys[0], &after.Keys[0]
	const rounding = 0.001
	if a.Pass && !b.Pass || max(b.ThrottledShare()-a.ThrottledShare(), b.FailedShare()-a.FailedShare()) > rounding {
		return fmt.Errorf("pass, 429 rate and failed share go from %t, %g and %g to %t, %g and %g on %g RU/s",
			a.Pass, a.ThrottledShare(), a.FailedShare(), b.Pass, b.ThrottledShare(), b.FailedShare(), more)
	}
	return nil
}

// aNarrowerFilterFindsNoMore goes by RU, since the results that a report lists come from a small sample.
func aNarrowerFilterFindsNoMore(s gen.Scenario, name string) error {
	operations := s.Document.Map("operations")
	query := slices.IndexFunc(operations, func(e gen.Entry) bool { return e.Value.(gen.Map).Get("sql") != nil })
	if query < 0 || s.Document.Get("keys") == nil {
		return errNotApplicable
	}
	// Steps and a measured charge would hide what the query finds.
	op := operations[query].Value.(gen.Map).Without("then", "ru_per_partition")
	operations = operations.With("wide", op)
	text := op.Get("sql").(string)
	// Each narrower query stands beside the wide one, as an operation of its own.
	narrower := []string{"c.score != 7", "c.score <= 30", "c.price < 5", "c.phone = @phone", "IS_DEFINED(c.user)"}
	for i, condition := range narrower {
		narrowed := op.With("sql", strings.Replace(text, "WHERE ", "WHERE "+condition+" AND ", 1))
		operations = operations.With(fmt.Sprint("narrower-", i), narrowed)
	}
	s.Document = s.Document.With("operations", gen.Normalized(operations))
	ran, err := runModel(s, name, "--engine", "demand", "--no-sizing")
	if err != nil {
		return err
	}
	// All these queries have the same share, so their totals compare.
	asked := map[string]float64{}
	for _, op := range ran.Keys[0].ByOperation {
		asked[op.Name] = op.DemandRU
	}
	wide := asked["wide"]
	for i, condition := range narrower {
		if ru, listed := asked[fmt.Sprint("narrower-", i)]; !listed || ru > wide*(1+samePlan) {
			return fmt.Errorf("%s asks %g RU, and %g with %s", operations[query].Name, wide, ru, condition)
		}
	}
	return nil
}
