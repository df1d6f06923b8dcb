package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// copyScenario has writes of 10 RU, and a query of 3 RU at each partition that it visits. The feed gives a 1 KB item
// for 1 RU, so the copy adds 11 RU to a write. It spares a query 9 of its 10 partitions, which is 27 RU.
const copyScenario = `
container: {throughput: 20000, partitions: 10}
items:
  size: 1KB
  fields:
    author: {distinct: 100000}
operations:
  write: {kind: create, share: 100%, ru: 10}
  list: {kind: query, where: [author], ru_per_partition: 3}
load:
  - {for: 20s, rate: 270, plus: {list: QUERIES}}
keys:
  alone: /id
designs:
  copied:
    containers:
      main: {key: /id}
      by-author: {key: /author, copy_of: main}
`

var bothEngines = []string{"exact", "demand"}

func copied(t *testing.T, engine string, queries int, edits ...string) *result.Result {
	t.Helper()
	text := edited(t, copyScenario, append(edits, "QUERIES", fmt.Sprint(queries))...)
	return modelled(t, writeScenario(t, text), "--engine", engine, "--no-sizing")
}

func chargeOf(t *testing.T, k *result.Key, name string) float64 {
	t.Helper()
	op := operationOf(t, k, name)
	return op.DemandRU / float64(op.Operations)
}

func TestACopyAddsAFeedReadAndAWrite(t *testing.T) {
	t.Parallel()
	for _, engine := range bothEngines {
		design := copied(t, engine, 100).Key("copied")
		near(t, engine+": a write", chargeOf(t, design, "write"), 10+1+10, 0.01)
		near(t, engine+": its part in the source", chargeOf(t, &design.Containers[0], "write"), 10+1, 0.01)
		near(t, engine+": a query", chargeOf(t, design, "list"), 3, 0.01)
		if !operationOf(t, design, "list").MayBeStale || operationOf(t, design, "write").MayBeStale ||
			len(design.Partitions) > 0 {
			t.Errorf("%s: the design has %+v on %d partitions", engine, design.ByOperation, len(design.Partitions))
		}
	}
}

func TestACopyPaysOnceItSavesWhatItAdds(t *testing.T) {
	t.Parallel()
	// 270 writes a second add 2,970 RU/s, which 110 queries save.
	for queries, best := range map[int]string{85: "alone", 135: "copied"} {
		expectBest(t, copied(t, "demand", queries), best)
	}
	r := copied(t, "demand", 110)
	near(t, "the RU with the copy over those without", r.Key("copied").DemandRU/r.Key("alone").DemandRU, 1, 0.001)
}

func TestACopyThatIsShortOfThroughputFallsBehind(t *testing.T) {
	t.Parallel()
	for _, engine := range bothEngines {
		r := copied(t, engine, 0, "copy_of: main", "copy_of: main, throughput: 1800", "keys:",
			"limits: {lag: 5s}\nkeys:")
		// 2,700 RU/s meet 1,800, so the last change of 20 s is written after 30.
		lag := reason(t, r.Key("copied"), result.ReasonLag)
		near(t, engine+": the lag", lag.Value, 10, 1.5)
		if design := r.Key("copied"); lag.Container != "by-author" || design.FailedOperations > 0 ||
			design.Latency.P99 > 20 {
			t.Errorf("%s: %+v, with %d failures and a p99 of %g", engine, lag, design.FailedOperations,
				design.Latency.P99)
		}
	}
}

const stepScenario = `
container: {throughput: 10000}
items:
  fields:
    tenant: {distinct: 100, hot: {contoso: 25%}}
operations:
  order: {kind: create, share: 100%, ru: 10, then: [{do: look, times: 4}, {do: note, async: true}]}
  look: {kind: read, knows: [id], ru: 2}
  note: {kind: patch, knows: [id], ru: 7}
load:
  - {for: 20s, rate: 200}
keys:
  plain: /id
designs:
  bare:
    containers: {all: {key: /id}}
    operations: {order: {then: []}}
  apart:
    containers:
      big: {key: /id, only: {tenant: [contoso]}}
      rest: {key: /tenant}
    operations: {order: {then: []}}
`

func TestStepsCountInTheirOperation(t *testing.T) {
	t.Parallel()
	for _, engine := range bothEngines {
		r := modelled(t, writeScenario(t, stepScenario), "--engine", engine, "--no-sizing")
		plain, bare, apart := r.Key("plain"), r.Key("bare"), r.Key("apart")
		near(t, engine+": with steps", chargeOf(t, plain, "order"), 10+4*2+7, 0.01)
		near(t, engine+": without", chargeOf(t, bare, "order"), 10, 0.01)
		// The slowest of four reads of about 4 ms follows the write, and the patch is not waited for.
		near(t, engine+": what the steps add to the median", plain.Latency.P50-bare.Latency.P50, 6, 1.5)
		near(t, engine+": the large tenant's share", apart.Containers[0].DemandRU/apart.DemandRU, 0.25, 0.02)
		if plain.Operations != bare.Operations || apart.Operations != bare.Operations {
			t.Errorf("%s: %d, %d and %d operations", engine, plain.Operations, bare.Operations, apart.Operations)
		}
	}
}

func TestAReadInACopyOfSomeItemsAsksTheOwnerForTheRest(t *testing.T) {
	finely(t)
	t.Parallel()
	r := copied(t, "demand", 100, "{distinct: 100000}", "{distinct: 100000, hot: {ada: 25%}}",
		"copy_of: main}", "copy_of: main, only: {author: [ada]}}\n    operations: {list: {in: by-author}}")
	near(t, "a query", chargeOf(t, r.Key("copied"), "list"), 0.25*3+0.75*10*3, 0.3)
}

func TestStepsAreNoFanOut(t *testing.T) {
	t.Parallel()
	text := edited(t, stepScenario, "times: 4", "times: 12", "keys:", "limits: {p99: 100ms}\nkeys:", "20s", "2s")
	for _, caution := range modelled(t, writeScenario(t, text), "--keys", "plain", "--no-sizing").Keys[0].Cautions {
		if caution.Code == result.ReasonWideLatency {
			t.Errorf("twelve point reads get the caution %+v", caution)
		}
	}
}

func TestADesignCostsWhatItsContainersDo(t *testing.T) {
	t.Parallel()
	apart := modelled(t, writeScenario(t, stepScenario), "--keys", "apart").Key("apart")
	big, rest := apart.Containers[0].Sizing, apart.Containers[1].Sizing
	near(t, "the need", *apart.Sizing.RUNeeded, *big.RUNeeded+*rest.RUNeeded, 0)
	near(t, "the need for 2,000 RU/s", *apart.Sizing.RUNeeded, 2200, 200)
	near(t, "the bill for twice 10,000 RU/s", *apart.Sizing.PresentCost, 2*100*0.008*730, 0.5)
	near(t, "the headroom of 1,500 RU/s in 10,000", *apart.Sizing.Headroom, 6.5, 0.3)
}

func TestMergedContainersKeepTheirPlace(t *testing.T) {
	t.Parallel()
	text := edited(t, stepScenario, "containers:\n      big", "containers: &two\n      big") +
		"  more:\n    containers: {<<: *two, copy: {key: /id, copy_of: rest}}\n"
	more := modelled(t, writeScenario(t, text), "--keys", "more", "--no-sizing").Key("more")
	if more.Expression != "big + rest + copy" {
		t.Errorf("the containers are %s", more.Expression)
	}
}

func TestWrongDesignsAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"      rest: {key: /tenant}\n", "", "test.yaml:19: apart leaves some items without a container"},
		{"{key: /tenant}", "{key: /tenant, copy_of: rest}", "test.yaml:21: the copies form a circle: rest -> rest"},
		{"{key: /tenant}", "{key: /tenant, copy_of: bigg}", "test.yaml:21:"},
		{"ru: 2}", "then: [order]}", "the steps form a circle"},
		{"[contoso]", "[fabrikam]", "test.yaml:20: only names \"fabrikam\""},
		{"then: []}}\n  apart", "share: 5%}}\n  apart", "test.yaml:17: a design cannot change"},
		{"throughput: 10000", "throughput: [300, 450]", "test.yaml:2: throughput adds up to 750 RU/s"},
		{"throughput: 10000", "throughput: [300, 400], partitions: 3", "test.yaml:2: throughput lists the RU/s of 2"},
	} {
		invoke(t, nil, "check", writeScenario(t, edited(t, stepScenario, c[0], c[1]))).expect(t, statusBadInput, c[2])
	}
}

func TestRedistributedThroughputServesTheHotPartition(t *testing.T) {
	t.Parallel()
	// Of 1,500 RU/s, one of the two partitions gets about 1,425.
	for _, engine := range bothEngines {
		passes := 0
		for _, shares := range []string{"[1700, 300]", "[300, 1700]", "[1000, 1000]"} {
			text := edited(t, smallScenario, "throughput: 2000", "throughput: "+shares)
			if modelled(t, writeScenario(t, text), "--engine", engine, "--no-sizing").Key("by-tenant").Pass {
				passes++
			}
		}
		if passes != 1 {
			t.Errorf("%s: %d of the three ways to share 2,000 RU/s pass, want 1", engine, passes)
		}
	}
}

var printedRemedy = regexp.MustCompile(`(?m)^  # .*, \$([\d,.]+) a month\.\n(?:  #.*\n)*(  ([\w-]+):\n(?:    .*\n)+)`)

// expectRemedies pastes every design that advise printed into the scenario, and runs it.
func expectRemedies(t *testing.T, scenario string, advised invocation, names ...string) {
	t.Helper()
	printed := printedRemedy.FindAllStringSubmatch(advised.stdout, -1)
	scenario += "designs:\n"
	for _, match := range printed {
		scenario += match[2]
	}
	r := modelled(t, writeScenario(t, scenario))
	for _, name := range names {
		if r.Key(name) == nil {
			t.Errorf("there is no remedy %s:\n%s", name, advised.stdout)
		}
	}
	for _, match := range printed {
		var price float64
		if _, err := fmt.Sscan(strings.ReplaceAll(match[1], ",", ""), &price); err != nil {
			t.Fatal(err)
		}
		pasted := r.Key(match[3])
		near(t, pasted.Name+"'s bill", *pasted.Sizing.PresentCost, price, 0.5)
		if !pasted.Pass {
			t.Errorf("%s fails with %+v", pasted.Name, pasted.Reasons)
		}
	}
}

func TestEveryRemedyPassesAtItsPrice(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	// Of an order's values only the key needs an index. The spike is short enough for the burst bank.
	scenario := `
container: {throughput: 4000, partitions: 4}
items:
  sample: ` + writeFile(t, "orders.json", readText(t, "../docs/samples/order-documents.json")) + `
  existing: 1000000
  fields:
    tenant: {distinct: 1000, hot: {contoso: 60%}}
operations:
  write: {kind: create}
load:
  - {for: 5s, rate: 150}
  - {for: 5s, rate: 250, spike: true}
keys:
  tenant: /tenant
chosen: tenant
`
	out := t.TempDir()
	advised := invoke(t, nil, "advise", "--out", out, writeScenario(t, scenario))
	advised.expect(t, statusPassed, "Add a copy: No read that a second key could serve")
	expectRemedies(t, scenario, advised, "throughput", "autoscale", "burst", "redistribute", "leaner-index",
		"own-container", "fewer-partitions", "new-key")
	if page := readText(t, filepath.Join(out, "test-fixes.html")); !strings.Contains(page, "take this") {
		t.Error("the page advises no fix")
	}
}

func TestNoFixKeepsAKeyThatIsFull(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	// 60% of 50 GB is past the 20 GB of a logical partition.
	const scenario = `
container: {throughput: 4000}
items: {existing: 50000000, fields: {tenant: {distinct: 1000, hot: {contoso: 60%}}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 2s, rate: 100}]
keys: {tenant: /tenant}
chosen: tenant
`
	invoke(t, nil, "advise", "--out", t.TempDir(), writeScenario(t, scenario)).
		expect(t, statusPassed, "Change the RU/s: It keeps the key", "own-container:", "new-key:")
}

func TestAdviseProposesACopyWhereAFanOutDominates(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	const scenario = `
container: {partitions: 20}
items:
  existing: 1000000
  fields:
    author: {distinct: 100000}
    topic: {distinct: 100000}
operations:
  write: {kind: create, share: 2%}
  by-author: {kind: query, share: 49%, where: [author]}
  by-topic: {kind: query, share: 49%, where: [topic]}
load:
  - {for: 2s, rate: 300}
keys:
  author: /author
`
	advised := invoke(t, nil, "advise", writeScenario(t, scenario))
	advised.expect(t, statusPassed, "copy_of: main")
	expectRemedies(t, scenario, advised, "copy", "global-index")
}

func TestAnIncidentsLogGetsAFixThatCanBeUndone(t *testing.T) {
	t.Parallel()
	log := "TimeGenerated,OperationName,PartitionKey,PartitionKeyRangeId,RegionName,RequestCharge,Requests,Refused\n"
	for second := range 12 {
		at := fmt.Sprintf("2026-03-01T12:00:%02dZ,Create,", second)
		log += at + `"[""contoso""]",0,West,490,49,0` + "\n" + at + ",0,West,,,20\n"
		for tenant := range 3 {
			log += at + fmt.Sprintf(`"[""t%d""]",%d,West,20,2,0`, tenant, 1+tenant) + "\n"
		}
	}
	path := filepath.Join(t.TempDir(), "incident.yaml")
	invoke(t, nil, "init", "--from", writeFile(t, "log.csv", log), path).expect(t, statusPassed)
	stated := edited(t, readText(t, path), "throughput: auto", "throughput: 2000")
	if err := os.WriteFile(path, []byte(stated), 0o600); err != nil {
		t.Fatal(err)
	}
	advised := invoke(t, nil, "advise", "--chosen", "current", "--out", t.TempDir(), path)
	advised.expect(t, statusPassed, "Redistribute the RU/s: it passes at", "rests on guesses")
	if strings.Contains(advised.stdout, "RegionName") || strings.Contains(advised.stdout, "RangeId") {
		t.Errorf("a column of the log is proposed as a key:\n%s", advised.stdout)
	}
}
