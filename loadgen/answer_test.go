package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// startsEmpty gains 2,000,000 items of 1 KB a day, and so has 2 TB in three years.
const startsEmpty = `
items: {size: 1KB, existing: 0, fields: {user: {distinct: 10M}}}
operations:
  write: {kind: create, ru: 10, share: 50%}
  list: {kind: query, where: [user], limit: 5, share: 50%}
load: [{for: 60s, rate: 1000}]
keys: {id: /id, user: /user}
growth: {per_day: 2M, horizon: 3y}
`

func TestEveryFormAndExportGiveThePlanThatIsPriced(t *testing.T) {
	finely(t)
	scenariotest.Long(t)
	t.Parallel()
	path := writeScenario(t, startsEmpty)
	key := modelled(t, path).Key("user")
	plan, first := key.Plan, key.Life.Months[0]
	if *plan.RUNeeded != first.RUNeeded || *plan.Partitions != first.Partitions || *plan.Cost != key.Life.Cost {
		t.Errorf("the plan is %+v, and its life starts with %+v", plan, first)
	}
	near(t, "a month", *plan.MonthlyCost, *plan.RUNeeded/100*0.008*730, 5)

	need, cost := format.Count(*plan.RUNeeded), regexp.QuoteMeta(format.Money(*plan.Cost, "USD"))
	forms := formsOf(t, path)
	expectWords(t, forms, everyForm,
		fmt.Sprintf("user is the best key: ?create a container with %s RU/s manual on %d partition",
			need, first.Partitions),
		cost+" over 3 years")
	expectWords(t, forms, []string{"txt", "md", "html"}, "pass[^$]*"+need+"[^$]*"+cost, "nothing changes[^$]*"+cost)
	created := cmp.Or(plan.CreateAt, *plan.RUNeeded)
	near(t, "the partitions that it is created with", created/cosmos.Manual.RUPerNewPartition(),
		float64(first.Partitions)-0.5, 0.5)
	invoke(t, nil, "export", "--as", "bicep", path).
		expect(t, statusPassed, fmt.Sprint(*plan.RUNeeded), fmt.Sprint(created))
}

// A container that starts with the partitions of its later years is exported with them.
func TestExportCreatesThePartitionsThatThePlanPrices(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	key := modelled(t, "iot", "--keys", "device_day").Keys[0]
	partitions := *key.Plan.Partitions
	if partitions != key.Life.Months[0].Partitions || partitions <= *key.Sizing.NewContainer.Partitions {
		t.Fatalf("the plan has %d partitions, and today needs %d", partitions, *key.Sizing.NewContainer.Partitions)
	}
	invoke(t, nil, "export", "--as", "bicep", "--key", "device_day", "iot").
		expect(t, statusPassed, fmt.Sprintf("creating ? %d : %.0f", 6000*partitions, *key.Plan.RUNeeded))
}

func TestAShortAnswerStandsBeforeTheTable(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for _, name := range shippedNames() {
		_, body, _ := strings.Cut(recordShipped(t, name).files[name+".html"], "</nav>")
		answer, _, _ := strings.Cut(body, "<table")
		answer = markup.ReplaceAllString(answer, " ")
		words, prices := len(strings.Fields(answer)), strings.Count(answer, "$")
		if words > 100 || prices > 4 || prices == 0 {
			t.Errorf("%s has %d words and %d prices: %s", name, words, prices, foldSpace(answer))
		}
	}
}

func TestAWhatIfCostsWhatARunOfItDoes(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	path := writeScenario(t, `
items: {size: 1KB, existing: 40M, fields: {tenant: {distinct: 5000, hot: {big: 8%}}, user: {distinct: 1M}}}
operations:
  write: {kind: create, ru: 10, share: 60%}
  list: {kind: query, where: [tenant], ru_per_partition: 4, share: 40%}
load: [{for: 60s, rate: 1500}]
keys: {tenant: /tenant, user: /user}
growth: {per_day: 50000, horizon: 1y}
`)
	runs := map[result.Change][]string{
		result.TrafficTriples:  {"--load", "3"},
		result.DataTriples:     {"--set", "items.existing=120M", "--set", "growth.per_day=150000"},
		result.HotShareDoubles: {"--set", "items.fields.tenant.hot.big=16%"},
		result.DearerQueries:   {"--set", "operations.list.ru_per_partition=5"},
		result.DearerWrites:    {"--set", "operations.write.ru=12.5"},
	}
	whatIfs := modelledIn(t, withWhatIfs, path).Verdict.WhatIfs
	if len(whatIfs) != len(runs) {
		t.Fatalf("the what-ifs are %+v", whatIfs)
	}
	for _, w := range whatIfs {
		run := modelled(t, path, append(runs[w.Change], longRun...)...)
		for _, cell := range w.Keys {
			if key := run.Key(cell.Name); cell.Pass != key.Pass {
				t.Errorf("if %s, %s passes: %v, but in a run: %v", w.Name, cell.Name, cell.Pass, key.Pass)
			} else if cell.Pass {
				scenariotest.Within(t, cell.Name+" if "+w.Name, *cell.Cost, *key.Plan.Cost, 0.05)
			}
		}
	}
}

func TestAutoTakesTheCheapestModeThatLasts(t *testing.T) {
	t.Parallel()
	const scenario = `
container: {mode: auto}
items: {existing: 1000, fields: {user: {distinct: 1M}}}
operations: {write: {kind: create, ru: 10}}
keys: {user: /user}
`
	for mode, load := range map[string]string{
		// 10 RU a second are 26 million a month, or $6.57; the least manual container is $23.36.
		"serverless": "load: [{for: 24h, rate: 1}]",
		"manual":     "load: [{for: 24h, rate: 400}]",
		// One hour at 8,000 RU/s is more than a serverless partition serves.
		"autoscale": "load: [{for: 23h, rate: 10}, {for: 1h, rate: 800}]",
	} {
		r := modelled(t, writeScenario(t, scenario+load))
		if plan := r.Keys[0].Plan; plan.Mode != mode || r.Verdict.OtherMode != nil {
			t.Errorf("with %s the plan is %+v, and another mode's %+v", load, plan, r.Verdict.OtherMode)
		}
	}
	path := writeScenario(t, scenario+"load: [{for: 1s, rate: 1}]")
	invoke(t, nil, "check", "--set", "container.throughput=400", path).expect(t, statusBadInput, "mode is auto")
}

func TestAKeyThatLosesChangesNoOrder(t *testing.T) {
	t.Parallel()
	path := writeScenario(t, `
items:
  existing: 1M
  fields: {t: {distinct: 100000}, c: {distinct: 100000, hot: {x: 12%}}, d: {distinct: 100000, hot: {y: 40%}}}
operations:
  w: {kind: create, ru: 10, share: 64%}
  a: {kind: read, knows: [id, d], share: 18%}
  b: {kind: read, knows: [id, c, d], share: 18%}
load: [{for: 60s, rate: 305}]
keys: {t: /t, c: /c, d: /d}
`)
	all := list.Where(modelled(t, path).Verdict.Ranking, func(name string) bool { return name != "d" })
	if two := modelled(t, path, "--keys", "c,t").Verdict.Ranking; len(two) != 2 || !slices.Equal(all, two) {
		t.Errorf("beside d they go %v, and alone %v", all, two)
	}
}

// Under /id each list asks every partition, and a year's data makes over twenty of them.
const outgrownID = `
container: {throughput: 4000}
items: {existing: 1M, fields: {user: {distinct: 100M}}}
operations:
  write: {kind: create, share: 10%}
  list: {kind: query, where: [user], limit: 5, share: 90%}
load: [{for: 60s, rate: 1200}]
keys: {id: /id, user: /user}
growth: {per_day: 3M}
`

func TestGrowthDecidesAmongFailingKeysAndAmongFixes(t *testing.T) {
	t.Parallel()
	path := writeScenario(t, outgrownID)
	expectTexts(t, "the headline", prose.Headline(modelled(t, path)), "No key passes: user comes closest")
	// Today both fixes cost $327 a month, for a quarter more than 4,450 RU/s. The new key's year is twelve of those,
	// and $1,570 for 523 GB on average.
	ran := invoke(t, nil, "advise", "--chosen", "id", "--out", t.TempDir(), path)
	ran.expect(t, statusGateFailed, "Move to a new key: it passes at $327 a month")
	expectWords(t, map[string]string{"txt": foldSpace(ran.stdout)}, []string{"txt"},
		`Its first year costs \$5,[45]\d\d`, `Change the RU/s \$327 \S+ – \$3\d,\d+`)
}

func TestTheQueryThatDrivesTheBillIsNamed(t *testing.T) {
	t.Parallel()
	// Each of 10,000 users has 20 items today, and 200 after a year.
	r := modelled(t, writeScenario(t, `
items: {size: 1KB, existing: 200000, fields: {user: {distinct: 10000}}}
operations:
  add: {kind: create, ru: 10, share: 10%}
  list-sessions: {kind: query, where: [user], share: 90%}
load: [{for: 60s, rate: 200}]
keys: {user: /user}
growth: {per_day: 4931.5, horizon: 1y}
`))
	expectTexts(t, "the sentence", prose.DriverText(r), "list-sessions", "20 results today", "200 then", "user")
	key := r.Keys[0]
	today := list.Sum(key.CostParts, func(part result.CostPart) float64 { return part.Today.MonthlyCost })
	scenariotest.Within(t, "the parts of today's bill", today, *key.Plan.MonthlyCost, 0.001)
}

func TestALongerHorizonIsNoRegression(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	path, short, long := writeScenario(t, startsEmpty), t.TempDir(), t.TempDir()
	for out, horizon := range map[string]string{short: "1y", long: "2y"} {
		invoke(t, nil, "run", "--target", "model", "--out", out, "--set", "growth.horizon="+horizon, path).
			expect(t, statusPassed)
	}
	invoke(t, nil, "compare", short, long).expect(t, statusPassed, "No regression", "growth.horizon was 1y, and is 2y")
}

func TestSetIsTheSameAsAnEdit(t *testing.T) {
	t.Parallel()
	set := modelled(t, writeScenario(t, smallScenario), "--no-sizing",
		"--set", "items.fields.tenantId.hot.contoso=20%", "--set", "load.0.rate=100", "--set", "keys.by-id=null")
	edit := modelled(t, writeScenario(t, edited(t, smallScenario, "90%", "20%", "150", "100", "  by-id: /id\n", "")),
		"--no-sizing")
	got, _ := json.Marshal(set.Keys)
	want, _ := json.Marshal(edit.Keys)
	if string(got) != string(want) || len(set.Scenario.Set) != 3 {
		t.Errorf("the keys differ after the changes %q", set.Scenario.Set)
	}
	expectTexts(t, "the result's scenario", set.Scenario.Text, "contoso: 20%")
}

func TestAWrongSetNamesItsCause(t *testing.T) {
	t.Parallel()
	path := writeScenario(t, smallScenario)
	for assignment, want := range map[string]string{
		"container.througput=400":               "did you mean container.throughput?",
		"items.fields.tenantID.distinct=5":      "did you mean items.fields.tenantId.distinct?",
		"items.fields.tenantId.hot.contosso=5%": "did you mean items.fields.tenantId.hot.contoso?",
		"load.1.rate=5":                         "there is no load.1",
		"container.throughput":                  "write it as PATH=VALUE",
		"container.throughput=much":             "--set container.throughput=much",
		"container.throughput.most=5":           "takes a single value",
	} {
		invoke(t, nil, "check", "--set", assignment, path).expect(t, statusBadInput, want)
	}
}

func TestAnonymizingCoversSetAndTheWhatIfs(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	out, shared := t.TempDir(), t.TempDir()
	invoke(t, withWhatIfs, "run", "--target", "model", "--out", out, writeScenario(t, smallScenario),
		"--set", "items.fields.tenantId.hot.contoso=null", "--set", "items.fields.tenantId.hot.northwind=30%",
		"--set", "description=Plans of Fabrikam").expect(t, statusPassed, "Changed:", "doubles its share")
	invoke(t, nil, "report", "--anonymize", "--out", shared, filepath.Join(out, "test.json")).expect(t, statusPassed)
	files := readFolder(t, shared)
	expectTexts(t, "the page", files["test-anonymized.html"], "items.fields.tenantId.hot.value-", "from 30% to 60%")
	for name, text := range files {
		if secret := regexp.MustCompile(`(?i)contoso|northwind|fabrikam`).FindString(text); secret != "" {
			t.Errorf("%s has %q", name, secret)
		}
	}
}

func TestSeveralScenariosPrintALineOrTwoEach(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	ran := invoke(t, nil, "run", "--target", "model", "--out", t.TempDir(),
		writeFile(t, "a.yaml", smallScenario), writeFile(t, "b.yaml", smallScenario))
	ran.expect(t, statusPassed, "a: by-id is the best key", "b: by-id is the best key")
	if verdicts, _, _ := strings.Cut(ran.stdout, "Report:"); strings.Count(verdicts, "\n") > 4 {
		t.Errorf("it printed:\n%s", ran.stdout)
	}
}

func TestDearerWritesCostACopyAQuarterMoreJustOnce(t *testing.T) {
	t.Parallel()
	// The copy's hot value asks 400 x 90% x 25 = 9,000 RU/s of a partition's 10,000.
	const scenario = `
items: {existing: 1M, fields: {t: {distinct: 100k, hot: {big: 90%}}}}
operations: {put: {kind: replace, ru: 20}}
load: [{for: 1m, rate: 400}]
designs:
  copy: {containers: {m: {key: /id}, c: {key: /t, copy_of: m}}}
  index: {containers: {m: {key: /id}, c: {key: /id, index_of: m}}}
`
	path := writeScenario(t, scenario)
	byHand := modelled(t, path, "--engine", "demand", "--set", "operations.put.ru=25")
	whatIfs := modelledIn(t, withWhatIfs, path, "--engine", "demand").Verdict.WhatIfs
	dearer := slices.IndexFunc(whatIfs, func(w result.WhatIf) bool { return w.Change == result.DearerWrites })
	for _, cell := range whatIfs[dearer].Keys {
		if !cell.Pass {
			t.Fatalf("%s breaks", cell.Name)
		}
		scenariotest.Within(t, cell.Name, *cell.Cost, *byHand.Key(cell.Name).Plan.Cost, 0.05)
	}
}
