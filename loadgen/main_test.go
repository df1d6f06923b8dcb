package main

import (
	"bytes"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"

	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

const mainPackage = "cosmos-loadgen/loadgen"

// invocation is how a command ended.
type invocation struct {
	status         int
	stdout, stderr string
}

// invoke runs a command line with no environment but env.
func invoke(t *testing.T, env map[string]string, args ...string) invocation {
	t.Helper()
	var stdout, stderr bytes.Buffer
	p := newProcess("", &stdout, &stderr, env)
	test, _, _ := strings.Cut(t.Name(), "/")
	if _, isFine := fineTests.Load(test); isFine && !testing.Short() {
		p.samples = 0
	}
	status := execute(t.Context(), p, args)
	return invocation{status, stdout.String(), stderr.String()}
}

// roughSamples is quicker than a user's sample, and no kinder to a figure.
const roughSamples = demand.MostSamples / 20

var fineTests sync.Map

// finely gives the commands of a test, and of its subtests, as large a sample of the traffic as a user's get.
func finely(t *testing.T) {
	test, _, _ := strings.Cut(t.Name(), "/")
	fineTests.Store(test, true)
}

func invokeUntil(ctx context.Context, env map[string]string, args ...string) invocation {
	var stdout, stderr bytes.Buffer
	status := execute(ctx, newProcess("", &stdout, &stderr, env), args)
	return invocation{status, stdout.String(), stderr.String()}
}

// withWhatIfs is the environment of a command that is to work them out. They are slow, and few tests look at them.
var withWhatIfs = map[string]string{"LOADGEN_NO_WHAT_IFS": ""}

// newProcess also reaches the servers of the simulated network.
func newProcess(stdin string, stdout, stderr io.Writer, env map[string]string) *process {
	variables := map[string]string{"LOADGEN_NO_WHAT_IFS": "true"}
	maps.Copy(variables, env)
	return &process{
		samples:  roughSamples,
		stdin:    strings.NewReader(stdin),
		stdout:   stdout,
		stderr:   stderr,
		getenv:   func(name string) string { return variables[name] },
		dial:     simulated.Dial,
		shield:   newShield(),
		isRemote: isRemote,
		entra:    func() (azcore.TokenCredential, error) { return fakeCredential{}, nil },
	}
}

func (o invocation) expect(t *testing.T, status int, texts ...string) {
	t.Helper()
	if o.status != status {
		t.Fatalf("status %d, want %d\n%s%s", o.status, status, o.stdout, o.stderr)
	}
	printed := strings.Join(strings.Fields(o.stdout+o.stderr), " ")
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			t.Errorf("the output lacks %q:\n%s%s", text, o.stdout, o.stderr)
		}
	}
}

func readResult(t *testing.T, path string) *result.Result {
	t.Helper()
	res, err := store.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// writeScenario writes test.yaml in a new folder.
func writeScenario(t *testing.T, text string) string {
	t.Helper()
	return writeFile(t, "test.yaml", text)
}

func writeFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// modelled runs one scenario on the model and returns its result.
func modelled(t *testing.T, scenario string, flags ...string) *result.Result {
	t.Helper()
	return modelledIn(t, nil, scenario, flags...)
}

func modelledIn(t *testing.T, env map[string]string, scenario string, flags ...string) *result.Result {
	t.Helper()
	scenariotest.Long(t)
	out := t.TempDir()
	ran := invoke(t, env, append([]string{"run", "--target", "model", "--out", out, scenario}, flags...)...)
	files, _ := filepath.Glob(filepath.Join(out, "*.json"))
	if len(files) != 1 {
		t.Fatalf("%d result files, status %d\n%s", len(files), ran.status, ran.stderr)
	}
	res := readResult(t, files[0])
	if res.Passed() {
		ran.expect(t, statusPassed)
	} else {
		ran.expect(t, statusGateFailed)
	}
	return res
}

const smallScenario = `
container: {throughput: 2000, partitions: 2}
items:
  fields:
    tenantId: {distinct: 100, hot: {contoso: 90%}}
operations:
  write: {kind: create, ru: 10}
load:
  - {for: 10s, rate: 150}
keys:
  by-tenant: /tenantId
  by-id: /id
`

func TestExitStatusFollowsTheChosenKey(t *testing.T) {
	scenariotest.Long(t)
	file := writeScenario(t, smallScenario)
	env := map[string]string{"LOADGEN_TARGET": "model", "LOADGEN_OUT": t.TempDir()}
	invoke(t, env, "run", file).expect(t, statusPassed, "by-id is the best key")
	invoke(t, env, "run", "--chosen", "by-tenant", file).expect(t, statusGateFailed)
	invoke(t, env, "run", "--keys", "by-tenant", file).expect(t, statusGateFailed)
	invoke(t, env, "run", "--load", "3", file).expect(t, statusGateFailed)
	invoke(t, env, "run", "--load", "0.5", "--chosen", "by-tenant", file).expect(t, statusPassed)
	env["LOADGEN_CHOSEN"] = "by-tenant"
	invoke(t, env, "run", file).expect(t, statusGateFailed)
	invoke(t, env, "run", "--chosen", "by-id", file).expect(t, statusPassed)
}

func TestBadUsageStartsNothing(t *testing.T) {
	file := writeScenario(t, smallScenario)
	out := filepath.Join(t.TempDir(), "out")
	bad := writeScenario(t, strings.Replace(smallScenario, "throughput", "througput", 1))
	for want, args := range map[string][]string{
		`did you mean "run"?`:            {"rnu"},
		`did you mean "target"?`:         {"run", "--targt", "model", file},
		`did you mean "leaderboard"?`:    {"run", "leaderbord"},
		`did you mean "by-id"?`:          {"run", "--keys", "byid", file},
		`--chosen names no key`:          {"run", "--keys", "by-id", "--chosen", "by-tenant", file},
		"name a scenario":                {"run"},
		"--load is 0":                    {"run", "--load", "0", file},
		"the most is 1,000,000":          {"run", "--load", "10000", file},
		`test.yaml:2: unknown setting`:   {"run", "leaderboard", bad},
		"holds no .yaml":                 {"run", t.TempDir()},
		"would replace the other's":      {"run", file, writeScenario(t, smallScenario)},
		"test.yaml:8: load has no traff": {"run", writeScenario(t, strings.Replace(smallScenario, "150", "0", 1))},
	} {
		ran := invoke(t, map[string]string{"LOADGEN_TARGET": "model", "LOADGEN_OUT": out}, args...)
		ran.expect(t, statusBadInput, want)
		if _, err := os.Stat(out); err == nil || ran.stdout != "" {
			t.Errorf("%v started a run", args)
		}
	}
	invoke(t, map[string]string{"LOADGEN_SEED": "x"}, "run", file).expect(t, statusBadInput, "LOADGEN_SEED")
}

func TestUnwritableFolderIsFoundBeforeTheRun(t *testing.T) {
	file := writeScenario(t, smallScenario)
	ran := invoke(t, nil, "run", "--target", "model", "--out", filepath.Join(file, "out"), file)
	ran.expect(t, statusBadInput, "test.yaml")
	if ran.stdout != "" {
		t.Errorf("the run went ahead:\n%s", ran.stdout)
	}
}

func TestEveryCommandHasHelp(t *testing.T) {
	for _, c := range commands {
		invoke(t, nil, "help").expect(t, statusPassed, c.summary)
		invoke(t, nil, c.name, "--help").expect(t, statusPassed,
			append([]string{"loadgen " + c.name}, c.examples...)...)
	}
	invoke(t, nil, "version").expect(t, statusPassed, "result format 1")
}

func TestSameSeedGivesSameBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	files := func(cores int, seed string) string {
		runtime.GOMAXPROCS(cores)
		out := t.TempDir()
		invoke(t, nil, "run", "--target", "model", "--seed", seed, "--load", "0.2", "--out", out, "orders").expect(t,
			statusPassed)
		all := ""
		for _, extension := range []string{".json", ".html", ".md", ".xml", ".hlog"} {
			all += readText(t, filepath.Join(out, "orders"+extension))
		}
		return all
	}
	one := files(1, "7")
	if files(8, "7") != one {
		t.Error("1 core and 8 give different files")
	}
	if files(8, "8") == one {
		t.Error("another seed gives the same files")
	}
}

func TestOneKeyAloneMeetsTheSameStream(t *testing.T) {
	file := writeScenario(t, smallScenario+"  scattered: \"{tenantId}-{random(10)}\"\n")
	all := modelled(t, file).Key("by-tenant")
	alone := modelled(t, file, "--keys", "by-tenant").Key("by-tenant")
	if all.Requests != alone.Requests || all.Latency != alone.Latency {
		t.Errorf("%d requests beside the other keys, %d alone", all.Requests, alone.Requests)
	}
}

// cancelledAfter is a context that is cancelled from its nth look on, which interrupts a run at a set point.
type cancelledAfter struct {
	context.Context
	looks chan struct{}
}

func (c cancelledAfter) Err() error {
	select {
	case c.looks <- struct{}{}:
		return nil
	default:
		return context.Canceled
	}
}

func TestInterruptedModelWritesAnIncompleteReport(t *testing.T) {
	out := t.TempDir()
	file := writeScenario(t, strings.Replace(smallScenario, "10s", "20d", 1))
	ctx := cancelledAfter{t.Context(), make(chan struct{}, 10)}
	invokeUntil(ctx, nil, "run", "--target", "model", "--engine", "exact", "--out", out, file).
		expect(t, statusInterrupted, "interrupted")
	res := readResult(t, filepath.Join(out, "test.json"))
	if res.Complete || res.Verdict.Best != nil || res.Keys[0].Operations+res.Keys[1].Operations == 0 {
		t.Errorf("complete %v, best %v, %d operations", res.Complete, res.Verdict.Best, res.Keys[0].Operations)
	}
}

func TestReportWritesTheSameFilesAgain(t *testing.T) {
	scenariotest.Long(t)
	first, second := t.TempDir(), t.TempDir()
	invoke(t, nil, "run", "--target", "model", "--label", "nightly", "--out", first,
		writeScenario(t, smallScenario)).expect(t, statusPassed)
	stored := filepath.Join(first, "test-nightly.json")
	invoke(t, nil, "report", "--out", second, stored).expect(t, statusPassed)
	for _, name := range []string{"test-nightly.html", "test-nightly.json", "index.html"} {
		if readText(t, filepath.Join(first, name)) != readText(t, filepath.Join(second, name)) {
			t.Errorf("%s differs", name)
		}
	}
	invoke(t, nil, "report", "--anonymize", "--out", first, stored).expect(t, statusPassed)
	anonymized, _ := filepath.Glob(filepath.Join(first, "*-anonymized.*"))
	for _, file := range anonymized {
		if strings.Contains(readText(t, file), "contoso") {
			t.Errorf("%s holds a real value", file)
		}
	}
	if len(anonymized) != 5 || !strings.Contains(readText(t, stored), "contoso") {
		t.Errorf("anonymizing wrote %v, and must leave its source alone", anonymized)
	}
	invoke(t, nil, "report", "--out", second, "go.mod").expect(t, statusBadInput, "go.mod")
}

func TestCheckShowsRoutesAndSkew(t *testing.T) {
	scenariotest.Long(t)
	finely(t)
	invoke(t, nil, "check", "orders", "tenants").expect(t, statusPassed,
		"customer my-orders query of one key value 1", "order my-orders query of all partitions 3",
		"status will fail", "hierarchical tenant-feed query of a key prefix 1", "contoso 39.9%")
}

func TestAFilterOnAValueIsPointedToSQL(t *testing.T) {
	for _, where := range []string{"[shop, status=open]", "{status: open}", "[shop, {status: open}]"} {
		text := "items: {fields: {shop: {distinct: 9}, status: {values: [open, done]}}}\n" +
			"operations: {list: {kind: query, where: " + where + "}}\nload: {for: 1s, rate: 1}\nkeys: {shop: /shop}\n"
		invoke(t, nil, "check", writeScenario(t, text)).expect(t, statusBadInput, "test.yaml:2: ", "as sql")
	}
}

func TestAnOnlyKeyThatExistsLeadsWithItsBill(t *testing.T) {
	text := "container: {throughput: 4000}\nitems: {fields: {shop: {distinct: 9}}}\n" +
		"operations: {put: {kind: create}}\nload: {for: 5s, rate: 1}\nkeys: {shop: /shop}\nchosen: shop\n"
	// 4,000 RU/s at $0.008 an hour for each 100, over 730 hours.
	invoke(t, nil, "run", "--target", "model", "--out", t.TempDir(), writeScenario(t, text)).
		expect(t, statusPassed, "The chosen key, shop, passes: as provisioned it costs $234 a month.")
}
