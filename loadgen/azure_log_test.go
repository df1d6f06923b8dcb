package main

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

const logHeader = "TimeGenerated,OperationName,PartitionKey,PartitionKeyRangeId,RequestCharge"

func stamp(second int) string { return fmt.Sprintf("2026-03-02T09:%02d:%02dZ", second/60, second%60) }

func logRow(second int, operation, tenant string, id int, ru float64) string {
	return fmt.Sprintf("%s,%s,\"[\"\"%s\"\"]\",%d,%g\n", stamp(second), operation, tenant, id, ru)
}

func logOf(header string, seconds int, rows func(second int) string) string {
	var log strings.Builder
	log.WriteString(header + "\n")
	for second := range seconds {
		log.WriteString(rows(second))
	}
	return log.String()
}

// logScenario replays a log on 12 partitions.
func logScenario(t *testing.T, log, throughput string) string {
	t.Helper()
	return writeScenario(t, fmt.Sprintf(`
container: {throughput: %s, partitions: 12}
trace: {file: %q, time: TimeGenerated, operation: OperationName, ru: RequestCharge}
operations:
  Create: {kind: create}
  Query: {kind: query, where: [PartitionKey], matches: 1}
keys: {current: /PartitionKey, id: /id}
`, throughput, writeFile(t, "log.csv", log)))
}

func evenPartition(tenant string) int {
	return cosmos.EvenRanges(12).Find(cosmos.PositionOf(cosmos.Text(tenant)))
}

func TestAPartitionAtItsBudgetGetsNoPass(t *testing.T) {
	t.Parallel()
	log := logOf(logHeader, 20, func(s int) string { return strings.Repeat(logRow(s, "Create", "big", 8, 500), 10) })
	path := logScenario(t, log, "60000")
	res := modelled(t, path)
	expectPassing(t, res, "id")
	key := res.Key("current")
	if r := reason(t, key, result.ReasonAtBudget); *r.Range != 8 || r.Limit != 5000 {
		t.Errorf("the reason is %+v", r)
	}
	if !key.Sizing.AtLeast || *key.Sizing.RUNeeded <= 60000 || !res.Key("id").Sizing.AtLeast {
		t.Errorf("the need is %+v", key.Sizing.Need)
	}
	expectWords(t, formsOf(t, path), everyForm, "Azure's range 8", "at least", "lower bounds")
	if roomy := modelled(t, logScenario(t, log, "72000")); !roomy.Key("current").Pass || roomy.Keys[0].Sizing.AtLeast {
		t.Error("5,000 of 6,000 RU/s were taken for a full budget")
	}
}

func TestLoggedRangesHold(t *testing.T) {
	t.Parallel()
	neighbour := "t"
	for i := 0; evenPartition(neighbour) != evenPartition("big"); i++ {
		neighbour = fmt.Sprint("t", i)
	}
	log := logOf(logHeader, 20, func(s int) string {
		return logRow(s, "Create", "big", 8, 3500) + logRow(s, "Create", neighbour, 0, 3000)
	})
	key := modelled(t, logScenario(t, log, "60000"), noSizing...).Key("current")
	if !key.Pass || len(key.Partitions) != 12 {
		t.Fatalf("on %d partitions it fails with %+v", len(key.Partitions), key.Reasons)
	}
	for i, id := range []int{8, 0} {
		if got := key.RangeIDs[key.HotValues[i].Partition]; got == nil || *got != id {
			t.Errorf("%s is not on range %d", key.HotValues[i].Value, id)
		}
	}
	small := modelled(t, logScenario(t, log, "24000"), noSizing...).Key("current")
	overBudget := reason(t, small, result.ReasonOverBudget)
	if words := prose.ReasonSentence(overBudget); !strings.Contains(words, "Azure's range 8") {
		t.Error(words)
	}
	scattered := logOf(logHeader, 40, func(s int) string { return logRow(s, "Create", fmt.Sprint("t", s), s%2, 5) })
	invoke(t, nil, "check", logScenario(t, scattered, "60000")).expect(t, statusPassed, "hash version 1")
}

func TestAnotherContainerHasNotTheLoggedPartitions(t *testing.T) {
	t.Parallel()
	log := logOf(logHeader, 20, func(s int) string {
		return logRow(s, "Create", "big", 8, 1000+float64(s%7)*100) + logRow(s, "Create", "small", 0, 100)
	})
	// Under 2,000 RU/s in all fit on one partition.
	for _, key := range modelled(t, logScenario(t, log, "auto")).Keys {
		if got := *key.Sizing.NewContainer.Partitions; got != 1 {
			t.Errorf("a new container for %s has %d partitions", key.Name, got)
		}
	}
	rebuilt := readText(t, logScenario(t, log, "60000")) +
		"designs: {rebuilt: {containers: {new: {key: /PartitionKey, throughput: 4000, partitions: 1}}}}\n"
	key := modelled(t, writeScenario(t, rebuilt), noSizing...).Key("rebuilt")
	if len(key.Partitions) != 1 || !key.Pass {
		t.Errorf("on %d partitions it has the reasons %+v", len(key.Partitions), key.Reasons)
	}
}

func TestASumIsNotOneRequest(t *testing.T) {
	t.Parallel()
	log := logOf(logHeader, 20, func(s int) string {
		return logRow(s, "Query", "big", 8, 1400) + logRow(s, "Create", "a", 3, 20) + logRow(s, "Query", "a", 3, 8)
	})
	_, ran := initFrom(t, log)
	ran.expect(t, statusPassed, "most RU", "big 98%")
	res := modelled(t, logScenario(t, log, "60000"), noSizing...)
	near(t, "the RU as logged", res.Key("current").DemandRU, 20*1428, 1)
	// Each of the two queries of a second pays a base of about 3 RU at 11 more partitions.
	near(t, "the RU of a fan-out", res.Key("id").DemandRU, 20*(1428+2*11*3), 20*10)
	if operations := res.Key("current").Operations; operations != 20*(140+2+1) {
		t.Errorf("%d operations", operations)
	}
}

func TestSumsAreSpreadOverTheirStep(t *testing.T) {
	t.Parallel()
	for _, form := range []struct {
		charge       string
		step, stamps int
	}{{"sum_RequestCharge", 1, 10}, {"sum_requestCharge_s", 5, 3}, {"RequestCharge", 10, 3}} {
		log := logOf("PartitionKey,OperationName,TimeGenerated [UTC],"+form.charge, form.stamps, func(i int) string {
			const row = "\"[\"\"%s\"\"]\",Create,%s,%d\n"
			at := stamp(i * form.step)
			return fmt.Sprintf(row, "big", at, 12000*form.step) + fmt.Sprintf(row, "small", at, 20*form.step)
		})
		key := modelled(t, logScenario(t, log, "auto")).Key("current")
		if key.Pass || key.Sizing.RUNeeded != nil {
			t.Fatalf("%s: some throughput is enough", form.charge)
		}
		near(t, form.charge, key.Sizing.Obstacle.RUPerSecond, 12000, 100)
	}
}

func TestTotalsGiveSharesOfTheRU(t *testing.T) {
	t.Parallel()
	log := logOf("PartitionKey,sum_RequestCharge\n\"[\"\"big\"\"]\",9100000", 9, func(i int) string {
		return fmt.Sprintf("\"[\"\"t%d\"\"]\",100000\n", i)
	})
	_, bare := initFrom(t, strings.NewReplacer(`"[""`, "", `""]"`, "").Replace(log))
	bare.expect(t, statusPassed, "big 91%")
	path, ran := initFrom(t, log)
	ran.expect(t, statusPassed, "big 91%")
	near(t, "its share", modelled(t, path, noSizing...).Key("current").HotValues[0].Share, 0.91, 0.01)
}

func TestEveryFormOfTheLogReadsAlike(t *testing.T) {
	t.Parallel()
	rows := func(header, row, footer string) string {
		return strings.TrimSuffix(logOf(header, 20, func(s int) string {
			return fmt.Sprintf(row+"\n", stamp(s), []string{"big", "a"}[s%2], s%2, []int{900, 2}[s%2])
		}), ",\n") + footer
	}
	const csv = `%s,Read,"[""%s""]",%d,%d`
	var clean *result.Key
	for _, log := range []string{
		rows(logHeader, csv, ""),
		rows("TimeGenerated [Local Time],OperationName,PartitionKey,PartitionKeyRangeId,RUsConsumed", csv, ""),
		rows("OperationName,TimeGenerated [UTC],operationType_s,partitionKey_s,partitionKeyRangeId_s,requestCharge_s",
			"AzureDiagnostics,"+csv, ""),
		rows("", `{"time":"%s","operationName":"x","properties":{"operationType":"Read","partitionKey":"[\"%s\"]",`+
			`"partitionKeyRangeId":"%d","requestCharge":"%d.000000"}}`, ""),
		rows(`{"tables":[{"name":"PrimaryResult","columns":[{"name":"`+
			strings.ReplaceAll(logHeader, ",", `"},{"name":"`)+`"}],"rows":[`,
			`["%s","Read","[\"%s\"]","%d",%d],`, "]}]}"),
	} {
		path, _ := initFrom(t, log)
		key := modelled(t, path, noSizing...).Key("current")
		near(t, "the RU", key.DemandRU, 9020, 0.1)
		if clean == nil {
			clean = key
		}
		if key.ByOperation[0].Kind != "read" || !reflect.DeepEqual(key, clean) {
			t.Errorf("this reads otherwise:\n%.300s", log)
		}
	}
}

func TestALogOfTwoContainersNamesBoth(t *testing.T) {
	t.Parallel()
	log := logOf("CollectionName,"+logHeader, 10, func(s int) string {
		return "orders," + logRow(s, "Create", "big", 0, 50) + "leases," + logRow(s, "Create", "lease", 0, 7)
	})
	invoke(t, nil, "init", "--from", writeFile(t, "log.csv", log), filepath.Join(t.TempDir(), "test")).
		expect(t, statusBadInput, "leases, orders", "--container")
	invoke(t, nil, "check", logScenario(t, log, "60000")).expect(t, statusBadInput, "leases, orders", "trace.container")
	path, _ := initFrom(t, log, "--container", "orders")
	near(t, "the RU of orders", modelled(t, path, noSizing...).Key("current").DemandRU, 500, 0.1)
}

func TestRefusedRequestsGiveTheDemand(t *testing.T) {
	t.Parallel()
	log := logOf(logHeader+",Requests,Refused", 20, func(s int) string {
		served := strings.TrimSpace(logRow(s, "Create", "big", 8, 5000))
		return served + ",100,0\n" + stamp(s) + ",Create,,8,,,60\n"
	})
	for throughput, passes := range map[string]bool{"60000": false, "auto": false, "108000": true} {
		key := modelled(t, logScenario(t, log, throughput)).Key("current")
		near(t, "the demand", key.DemandRU, 20*160*50, 1)
		if key.Pass != passes || key.Sizing.AtLeast {
			t.Errorf("at %s: %+v, and %+v", throughput, key.Reasons, key.Sizing.Need)
		}
		if !passes {
			near(t, "the refused share", reason(t, key, result.ReasonRefused).Value, 60.0/160, 1e-3)
		}
	}
}

func TestALogTakesItsThroughputFromTheDefinition(t *testing.T) {
	t.Parallel()
	log := logOf(logHeader+",Requests,Refused", 20, func(s int) string {
		return strings.TrimSpace(logRow(s, "Create", "big", 8, 1000)) + ",100,0\n" + stamp(s) + ",Create,,8,,,50\n"
	})
	definition := writeFile(t, "container.json", `{"options": {"throughput": 1000}, "resource": {"id": "orders",
		"partitionKey": {"paths": ["/tenantId"]}, "uniqueKeyPolicy": {"uniqueKeys": [{"paths": ["/email"]}]}}}`)
	path, ran := initFrom(t, log, "--from", definition)
	ran.expect(t, statusPassed, "refused 1,000 requests", "has unique keys")
	for _, want := range []string{"throughput: 1000", "partitions: 1", "chosen: current"} {
		if text := readText(t, path); !strings.Contains(text, want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
}

func TestTwoCommandsFindTheThrottledTenant(t *testing.T) {
	t.Parallel()
	id := func(tenant string) int { return 31 - evenPartition(tenant) }
	log := logOf(logHeader, 600, func(s int) string {
		rows := logRow(s, "Create", "contoso", id("contoso"), float64(min(1000, 400+7*(s%200))-s%13))
		for i := range 3 {
			tenant := fmt.Sprint("t", (3*s+i)%120)
			rows += logRow(s, "Read", tenant, id(tenant), float64(1+s%9))
		}
		return rows
	})
	named := fmt.Sprint("Azure's range ", id("contoso"))
	path, ran := initFrom(t, log)
	ran.expect(t, statusPassed, "contoso", named)
	text := readText(t, path)
	if !strings.Contains(text, "throughput: auto") || !strings.Contains(text, "partitions: 12") {
		t.Error(text)
	}
	expectWords(t, formsOf(t, path), everyForm, named+", where “contoso” draws most, levels off", "lower bounds")
}

func TestWhatInitWritesRunsWithoutSizing(t *testing.T) {
	t.Parallel()
	starter := filepath.Join(t.TempDir(), "starter.yaml")
	invoke(t, nil, "init", starter).expect(t, statusPassed)
	fitted, _ := initFrom(t, shopRows(), "--fit")
	replayed, _ := initFrom(t, shopRows())
	for _, path := range []string{starter, fitted, replayed} {
		if id := modelled(t, path, "--no-sizing").Key("id"); id.Sizing != nil || id.Budget == 0 {
			t.Errorf("%s has a budget of %v, and sizing %v", path, id.Budget, id.Sizing)
		}
	}
}
