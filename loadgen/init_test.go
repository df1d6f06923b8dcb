package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// initFrom writes a scenario for some rows, which must satisfy the schema too.
func initFrom(t *testing.T, rows string, flags ...string) (path string, ran invocation) {
	t.Helper()
	data := writeFile(t, "my rows.csv", rows)
	path = filepath.Join(filepath.Dir(data), "test.yaml")
	ran = invoke(t, nil, append([]string{"init", "--from", data, path}, flags...)...)
	ran.expect(t, statusPassed)
	if err := schemaFault(t, readText(t, path)); err != nil {
		t.Errorf("%v\n%s", err, readText(t, path))
	}
	return path, ran
}

// shopRows has 80% of its rows from one country and 40% without a customer. An order has five rows and one country.
func shopRows() string {
	var rows strings.Builder
	rows.WriteString("Order No,Placed,Customer ID,Country\n")
	for i := range 3000 {
		order := i / 5
		customer := ""
		country := "Freedonia"
		if order%5 >= 2 {
			customer = fmt.Sprintf("%d.0", 71000+order%90)
		}
		if order%5 == 4 {
			country = fmt.Sprint("Land ", order%12)
		}
		fmt.Fprintf(&rows, "%05d,2024-03-14 %02d:%02d:00,%s,%s\n", order, 8+order/60, order%60, customer, country)
	}
	return rows.String()
}

func TestStarterRunsAndIsNeverOverwrittenUnasked(t *testing.T) {
	t.Parallel()
	scenariotest.Long(t)
	path := filepath.Join(t.TempDir(), "first")
	invoke(t, nil, "init", path).expect(t, statusPassed, "first.yaml")
	if err := schemaFault(t, readText(t, path+".yaml")); err != nil {
		t.Error(err)
	}
	expectPassing(t, modelled(t, path+".yaml"), "user", "id")
	mine := writeScenario(t, "mine")
	invoke(t, nil, "init", mine).expect(t, statusBadInput, "--force")
	if readText(t, mine) != "mine" {
		t.Error("the file was replaced")
	}
	invoke(t, nil, "init", "--force", "--from", mine, mine).expect(t, statusBadInput, "the file to read")
	invoke(t, nil, "init", "--force", mine).expect(t, statusPassed)
	if readText(t, mine) == "mine" {
		t.Error("--force left the file as it was")
	}
}

func TestFromAFileToAReport(t *testing.T) {
	t.Parallel()
	path, ran := initFrom(t, shopRows())
	ran.expect(t, statusPassed, "3,000 rows", "Freedonia 80%", "(missing) 40%",
		"Order No determines Country", "Placed is taken for each row's time")
	invoke(t, nil, "advise", path).expect(t, statusPassed)
	// The rows come at 100 a second and cost about 6.4 RU, so the country draws some 500 RU/s of a partition's 125.
	stated := edited(t, readText(t, path), "throughput: auto", "partitions: 8\n  throughput: 1000",
		"mode: auto", "mode: manual")
	if err := os.WriteFile(path, []byte(stated), 0o600); err != nil {
		t.Fatal(err)
	}
	res := modelled(t, path)
	country := res.Key("Country")
	customer := res.Key("Customer-ID")
	near(t, "the country's share", country.HotValues[0].Share, 0.8, 1e-6)
	near(t, "the missing customer's share", customer.HotValues[0].Share, 0.4, 1e-6)
	if country.Pass || !res.Key("id").Pass || customer.HotValues[0].Value[0] != result.MissingValue ||
		country.Operations != 3000 {
		t.Errorf("the report does not show the skew: %+v", res.Verdict)
	}
	invoke(t, nil, "check", path).expect(t, statusPassed, "00000 ", "whole minutes")
	invoke(t, nil, "advise", path).expect(t, statusPassed)
	invoke(t, nil, "rekey", "--out", t.TempDir(), "--from", "Country", "--to", "id", path).expect(t, statusPassed)
}

func TestAnonymizingLeavesRealValuesOut(t *testing.T) {
	path, ran := initFrom(t, shopRows(), "--anonymize")
	replay, _ := initFrom(t, shopRows())
	withCase := readText(t, replay) + "  cases: {by: country, cases: {Land 7: /id}, else: /country}\n"
	out := t.TempDir()
	if err := os.WriteFile(replay, []byte(withCase), 0o600); err != nil {
		t.Fatal(err)
	}
	invoke(t, nil, "run", "--target", "model", "--out", out, replay).expect(t, statusPassed)
	shared := t.TempDir()
	invoke(t, nil, "report", "--anonymize", "--out", shared, filepath.Join(out, "test.json")).expect(t, statusPassed)
	results, _ := filepath.Glob(filepath.Join(shared, "*.json"))
	for _, secret := range []string{"Freedonia", "Land ", "2024-03"} {
		if strings.Contains(readText(t, path)+ran.stdout+readText(t, results[0]), secret) {
			t.Errorf("%q is given away", secret)
		}
	}
	near(t, "the country's share", modelled(t, path).Key("Country").HotValues[0].Share, 0.8, 0.02)
}

func TestAnOperationColumnIsUsedOrExplained(t *testing.T) {
	rows := func(column string, words ...string) string {
		text := "time,tenant," + column + "\n"
		for i := range 400 {
			text += fmt.Sprintf("2024-03-14 08:%02d:%02d,t%d,%s\n", i/60, i%60, i%9, words[i%len(words)])
		}
		return text
	}
	named := rows("operation", "CreateOrder", "GET /acme/orders", "orders.list", "update_order")
	path, _ := initFrom(t, named)
	for _, want := range []string{"operation: operation", "CreateOrder: {kind: create", `orders": {kind: read`,
		"list: {kind: query", "update_order: {kind: replace"} {
		if !strings.Contains(readText(t, path), want) {
			t.Errorf("the scenario lacks %q:\n%s", want, readText(t, path))
		}
	}
	invoke(t, nil, "check", path).expect(t, statusPassed, "CreateOrder")
	if path, ran := initFrom(t, named, "--anonymize"); strings.Contains(readText(t, path)+ran.stdout, "acme") {
		t.Error("an operation's name is given away")
	}
	_, ran := initFrom(t, rows("operation", "checkout", "browse"))
	ran.expect(t, statusPassed, "operation is not taken for each row's operation, because most of its values")
	if path, _ := initFrom(t, rows("action", "add_to_cart", "remove_from_cart")); strings.Contains(readText(t, path),
		"kind: delete") {
		t.Error("a property of the items was taken for the operation")
	}
}

func TestAzureLogNeedsNoEdit(t *testing.T) {
	for _, levels := range []string{"", `,7`} {
		rows := "\ufeffTimeGenerated [UTC],OperationName,PartitionKey,PartitionKeyRangeId,RequestCharge\r\n"
		for i := range 400 {
			key := []string{`[""hot""` + levels + `]`, `[""hot""` + levels + `]`,
				fmt.Sprintf(`[""t%d""%s]`, i, levels), ""}[i%4]
			operation := []string{"Create", "Read", "Execute", "Query"}[i%4]
			rows += fmt.Sprintf("\"2/5/2025, 1:19:%02d.391 PM\",%s,\"%s\",%d,%s\r\n",
				59-i/10, operation, key, i%3, []string{"7.5", "1.5", "0.5", "0.5"}[i%4])
		}
		path, _ := initFrom(t, rows)
		res := modelled(t, path, noSizing...)
		hot := res.Key("current").HotValues[0]
		value, _ := json.Marshal(hot.Value)
		if string(value) != `["hot"`+levels+`]` ||
			res.Scenario.Container.Partitions != 3 {
			t.Errorf("the hottest value is %s, on %d partitions", value, res.Scenario.Container.Partitions)
		}
		near(t, "its share of the RU", hot.Share, 0.9, 1e-6)
		invoke(t, nil, "check", path).expect(t, statusPassed, "put in order", "empty PartitionKey")
		initFrom(t, rows, "--fit")
	}
}

func TestInitStopsAtDoubtsAndBadRows(t *testing.T) {
	doubtful := "at,user\n01/02/2024 10:00,a\n01/02/2024 10:01,b\n"
	for rows, cause := range map[string]string{
		doubtful: `rows.csv:2: at is "01/02/2024 10:00", where the day or the month could come first; set --dates`,
		"at,user\n2024-01-02,a\n2024-01-03,a\nsoon,b\n":         `rows.csv:4: at is "soon", which is not a time`,
		"at,user\n2024-01-02,a\n2024-01-03,a,b\n2024-01-03,a\n": "rows.csv:3: this row has 3 cells",
	} {
		path := filepath.Join(t.TempDir(), "test.yaml")
		invoke(t, nil, "init", "--from", writeFile(t, "rows.csv", rows), path).expect(t, statusBadInput, cause)
		if _, err := os.Stat(path); err == nil {
			t.Error("a scenario was written all the same")
		}
	}
	path, _ := initFrom(t, doubtful, "--dates", "day-first")
	modelled(t, path)
}

func TestFitRecoversTheSkew(t *testing.T) {
	t.Parallel()
	fields := map[string]struct {
		settings string
		exponent float64
	}{
		"a": {"distinct: 500, zipf: 1.1", 1.1}, "b": {"distinct: 500, zipf: 1.1, hot: {viral: 80%}", 1.1},
		"c": {"distinct: 2M, zipf: 0.6", 0.6},
		"d": {"distinct: 1000", 0}, "e": {"distinct: 100k", 0},
		"f": {"distinct: 5000, zipf: 0.8, missing: 30%, hot: {x: 20%, y: 10%}", 0.8},
		"g": {"distinct: 40, zipf: 2", 2}, "h": {"distinct: 300, zipf: 0.3, hot: {x: 5%}", 0.3},
	}
	text := "container: {throughput: 400}\noperations: {w: {kind: create}}\nload: {for: 30s, rate: 1000}\nkeys: " +
		"{k: /id}\nitems:\n  fields:\n"
	for name, field := range fields {
		text += fmt.Sprintf("    %s: {%s}\n", name, field.settings)
	}
	// draw returns a scenario's items as JSON Lines, with each field's top share and its skew.
	draw := func(text string) (string, map[string]float64, map[string]scenario.Skew) {
		s, source := scenariotest.Source(t, text)
		var lines strings.Builder
		counts := map[string]float64{}
		tops := map[string]float64{}
		skews := map[string]scenario.Skew{}
		rows := 0.0
		scenariotest.Each(t, source, func(op *traffic.Op) {
			line := `{"id":"x"`
			for f, field := range s.Items.Fields {
				value := op.Actions[0].Item.Value(scenario.FieldID(f))
				if field.Kind == scenario.FieldIsDrawn &&
					value.Kind != cosmos.Missing {
					line += fmt.Sprintf(",%q:%s", field.Name, value.JSON())
					counts[field.Name+value.Str]++
					tops[field.Name] = max(tops[field.Name], counts[field.Name+value.Str])
					skews[field.Name] = field.Skew
				}
			}
			lines.WriteString(line + "}\n")
			rows++
		})
		for name := range tops {
			tops[name] /= rows
		}
		return lines.String(), tops, skews
	}
	rows, want, _ := draw(text)
	path, _ := initFrom(t, rows)
	_, got, skews := draw(readText(t, path))
	for name, field := range fields {
		t.Logf("%s: top share %.4f for %.4f, exponent %g, %d values",
			field.settings, got[name], want[name], skews[name].Zipf, skews[name].Distinct)
		near(t, field.settings+": the top share", got[name], want[name], 0.02)
		near(t, field.settings+": the exponent", skews[name].Zipf, field.exponent, 0.1)
	}
}
