package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

// Every planted text holds the letters of marker, and every planted number its digits.
var marker = regexp.MustCompile(`(?i)zqxjkv|7391846`)

// planter fills the slots of a file with marked values. A slot such as <a> gets the same value wherever it stands.
type planter struct {
	random *rand.Rand
	values map[string]string
}

var slot = regexp.MustCompile(`<(\w+)(\{?)>`)

// plant writes a slot as text that fits between double quotes; <a{> is <a> as a template spells it, and a slot whose
// name starts with n is a number.
func (p *planter) plant(text string) string {
	shapes := []string{
		"%s", "%s GmbH", "%s{eu}", "É-%s", "GET /t/%s/x", "%s@example.com", "a&%s#1", "%s: x", "注文%s", "9%s", "[%s]",
	}
	return slot.ReplaceAllStringFunc(text, func(match string) string {
		parts := slot.FindStringSubmatch(match)
		name := parts[1]
		if _, known := p.values[name]; !known && name[0] == 'n' {
			p.values[name] = strconv.Itoa(7391846000 + len(p.values))
		} else if !known {
			p.values[name] = fmt.Sprintf(shapes[p.random.IntN(len(shapes))], fmt.Sprint("Zqxjkv", len(p.values)))
		}
		if parts[2] != "" {
			return strings.NewReplacer("{", "{{", "}", "}}").Replace(p.values[name])
		}
		return p.values[name]
	})
}

const plantedScenario = `# <comment>
description: "<description>"
container: {throughput: 400, partitions: 2}
items:
  existing: 1000
  types:
    order: {share: 50%}
    receipt: {share: 50%, id: "<id{>-{serial}"}
  fields:
    tenant: {distinct: 50, format: "<format>-{n}", hot: {"<hot>": 60%, <n1>: 10%}}
    user: {distinct: 3, within: tenant, distinct_for: {"<hot>": 600}}
    plan: {values: ["<listed>", <n2>]}
    region: {values: {"<shared>": 90%, "<rare>": 10%}}
    site: {values: "<only>"}
    zip: {range: [7391846100, 7391846199]}
    serial: {unique: true, format: "<unique>{n}"}
operations:
  write: {kind: create, type: order, share: 80%, fields: {tenant: {hot: {"<override>": 30%}}}}
  "report for <hot>": {kind: query, type: order, share: 20%, where: [tenant], limit: 5}
load:
  - {name: "sale at <hot>", for: 2s, rate: 200, fields: {region: {values: ["<phase>"]}}}
growth: {per_day: 100000000, horizon: 1y}
keys:
  tenant: /tenant
  zip: /zip
  "split <hot>": {by: tenant, cases: {"<hot>": "<case{>_{user}", "<override>": "<constant{>"}, else: "<else{>{tenant}"}
  levels: [/region, "<hot{>-{plan}-<literal{>", /site]
`

const plantedReplay = `
container: {throughput: 400, partitions: 2}
trace: {file: zqxjkv-export.csv, time: ts, operation: op}
operations:
  "<put>": {kind: create}
  MakeZqxjkv: {kind: create, limits: {p99: 1ms}}
keys: {user: /user, both: "{user}-{account}", id: /id}
`

func (p *planter) rows() string {
	rows := "ts,op,user,account,id\n"
	for i := range 300 {
		operation := []string{"<put>", "MakeZqxjkv"}[i%2]
		rows += fmt.Sprintf("%d,%s,<user%d>,<n%d>,<id%d>\n", 1700000000+i/100, operation, p.random.IntN(4), i%30, i)
	}
	return p.plant(rows)
}

// quotingServer refuses every item, in these words and with the request's key.
func quotingServer(t *testing.T, words string) string {
	gateway := fakegateway.New(fakegateway.Options{})
	server := simulated.NewServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/docs") {
			gateway.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"message": %q}`, words+" "+r.Header.Get("x-ms-documentdb-partitionkey"))
	}))
	server.Start()
	return server.URL
}

// anonymizedOutputs runs a scenario, anonymizes its result into the same folder, and returns all that this wrote.
func anonymizedOutputs(t *testing.T, scenario string, flags ...string) (stored string, outputs map[string]string) {
	t.Helper()
	out := t.TempDir()
	ran := invoke(t, withWhatIfs, slices.Concat([]string{"run", "--out", out, scenario}, flags)...)
	results, _ := filepath.Glob(filepath.Join(out, "*.json"))
	if len(results) != 1 {
		t.Fatalf("no result:\n%s", ran.stderr)
	}
	shared := invoke(t, nil, "report", "--anonymize", "--out", out, results[0])
	shared.expect(t, statusPassed)
	outputs = map[string]string{"terminal": shared.stdout + shared.stderr}
	files, _ := filepath.Glob(filepath.Join(out, "*-anonymized.*"))
	for _, file := range append(files, filepath.Join(out, "index.html")) {
		outputs[filepath.Base(file)] = readText(t, file)
	}
	if len(outputs) != 7 {
		t.Fatalf("anonymizing wrote %v", files)
	}
	return readText(t, results[0]), outputs
}

func wantNoMarker(t *testing.T, scenario string, flags ...string) {
	t.Helper()
	stored, outputs := anonymizedOutputs(t, scenario, flags...)
	if !marker.MatchString(stored) {
		t.Error("no marker reached the result")
	}
	for name, text := range outputs {
		if at := marker.FindStringIndex(name + text); at != nil {
			t.Errorf("%s holds a marker: %q", name, (name + text)[max(0, at[0]-80):at[1]])
		}
	}
}

func TestNoPlantedValueSurvivesAnonymizing(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for seed := range uint64(6) {
		p := &planter{rand.New(rand.NewPCG(seed, 1)), map[string]string{}}
		flags := []string{"--target", "model", "--no-sizing=" + strconv.FormatBool(seed > 0)}
		wantNoMarker(t, writeScenario(t, p.plant(plantedScenario)), append(flags, "--label", p.plant("<hot>"))...)

		rows := writeFile(t, "zqxjkv-export.csv", p.rows())
		replay := filepath.Join(filepath.Dir(rows), "replay.yaml")
		if err := os.WriteFile(replay, []byte(p.plant(plantedReplay)), 0o600); err != nil {
			t.Fatal(err)
		}
		wantNoMarker(t, replay, flags...)
	}
}

// No marker here is a value that the scenario names, so nothing but its place says that it is private.
const plantedNames = `
container:
  throughput: 4000
  indexing: {includedPaths: [{path: "/*"}], excludedPaths: [{path: "/members/*"}]}
prices: {currency: Zqxjkv credits}
items:
  existing: 1000
  types: {Zqxjkv: {share: 100%}}
  fields:
    tenantId: {distinct: 200}
    seats.zqxjkvson.ann@example.com: {distinct: 5}
    badges.7391846: {distinct: 5}
operations:
  write: {kind: create, share: 40%}
  orders-of-Zqxjkv: {share: 20%, sql: "SELECT * FROM c WHERE c.members['zqxjkv@example.com'] = 'owner'"}
  list-7391846: {share: 20%, sql: "SELECT * FROM c WHERE c.tenantId = @t AND c.members.zqxjkv = 1"}
  listZqxjkv: {share: 20%, sql: "SELECT * FROM c WHERE c.tenantId = @t ORDER BY c.scores['zqxjkv, 1'] DESC"}
load:
  - {name: Zqxjkv launch, for: 2s, rate: 20, curve: [50%, 100%]}
keys:
  tenantId: /tenantId
  zqxjkv-alone: "{tenantId}-{hash(badges.7391846, 1000)}"
designs:
  for Zqxjkv:
    containers:
      zqxjkv-main: {key: /tenantId}
      zqxjkv-copy: {key: /id, copy_of: zqxjkv-main}
`

func TestNoNameOrPathGivesAwayWhatItHolds(t *testing.T) {
	flags := []string{"--target", "model", "--no-sizing", "--chosen", "for Zqxjkv"}
	path := writeScenario(t, plantedNames)
	wantNoMarker(t, path, flags...)
	_, outputs := anonymizedOutputs(t, path, flags...)
	invocation{stdout: outputs["test-anonymized.json"]}.expect(t, 0,
		`"write"`, `"tenantId"`, `"operation-2"`, `, step 2"`, `"/property-`, "(/tenantId ASC, /property-",
		"{hash(badges.property-", ", 1000)}")
}

func TestNoWordOfAServerSurvivesAnonymizing(t *testing.T) {
	t.Parallel()
	const writes = `
container: {throughput: 6000}
items: {fields: {tenant: {distinct: 50}}}
operations: {write: {kind: create}}
load: [{for: %s, rate: 50}]
keys: {tenant: /tenant}
`
	tests := map[string]func(*testing.T){}
	// The short run ends as not valid. In the long one the server is given up, which ends the run early.
	for _, length := range []string{"1s", "20s"} {
		tests[length] = func(t *testing.T) {
			server := quotingServer(t, "The run was interrupted. Zqxjkv is refused. For example, 7391846.")
			wantNoMarker(t, writeScenario(t, fmt.Sprintf(writes, length)), "--target", server, "--scale", "1",
				"--no-sizing")
		}
	}
	simulated.Each(t, tests)
}

func TestAnonymizingKeepsNamesAndFlagsReadable(t *testing.T) {
	_, outputs := anonymizedOutputs(t, writeScenario(t, `
name: reviews-2024
container: {throughput: 4000, partitions: 4}
items: {fields: {stars: {values: [1, 2, 3, 4, 5]}, address1: {distinct: 100}}}
operations: {write: {kind: create, share: 90%}, top-5: {kind: query, share: 10%, where: [stars], limit: 5}}
load: [{for: 2s, rate: 100}]
keys: {by-address1: /address1, bucket4: "{stars}-{random(4)}"}
`), "--target", "model", "--no-sizing", "--seed", "3", "--engine", "exact", "--chosen", "bucket4")
	invocation{stdout: outputs["reviews-2024-anonymized.json"]}.expect(t, 0,
		`"phase 1"`, `"top-5"`, `"/address1"`, "{stars}-{random(4)}", "The item size was not given; 1 KB is assumed.",
		`"loadgen run --target model --no-sizing --seed 3 --engine exact --chosen bucket4 reviews-2024.yaml"`)
}

func TestAnonymizingRefusesAFileWithoutHeader(t *testing.T) {
	for _, rows := range []string{
		"acme,user1@example.com,12\nacme,user2@example.com,13\nglobex,user3@example.com,13\n",
		"acme,alice,12\nglobex,bob,13\n",
		"acme;alice\nglobex;bob\nacme;carol\n",
		"acme\tu1\nglobex\tu2\n",
		"acme,GET /orders\nglobex,PUT /carts\n",
		"acme\nglobex\nacme\n",
	} {
		scenario := filepath.Join(t.TempDir(), "shareable.yaml")
		ran := invoke(t, nil, "init", "--anonymize", "--from", writeFile(t, "rows.csv", rows), scenario)
		ran.expect(t, statusBadInput, "rows.csv:1:", "missing", "add a header")
		if _, err := os.Stat(scenario); err == nil || strings.Contains(ran.stdout+ran.stderr, "acme") {
			t.Errorf("%q was given away", rows)
		}
	}
}
