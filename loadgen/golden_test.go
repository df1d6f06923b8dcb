package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

var update = flag.Bool("update", false, "rewrite testdata/golden from what the commands give now")

const (
	storedFiles = "testdata/formats/v1/"
	// comparedFiles are small.yaml on the model, at its own load and at twice that.
	comparedFiles = "testdata/compare/old.json testdata/compare/new.json"
	// outFolder stands for the output folder, in a command line and in what the command prints.
	outFolder = "$OUT"
	// terminalFile holds a command line, what it printed and its exit status.
	terminalFile = "terminal.txt"
)

// goldenCommands are held to testdata/golden/NAME, as are the runs of the shipped scenarios.
var goldenCommands = map[string]string{
	"trace":            "run --target model --out $OUT " + storedFiles + "replay.yaml",
	"advise":           "advise testdata/cases/hot-tenant.yaml",
	"check":            "check orders help-desk " + storedFiles + "replay.yaml",
	"rekey":            "rekey --out $OUT --from device --to device_day --within 30m iot",
	"rekey-never":      "rekey --out $OUT --from tenant --to tenant_user --within 1d tenants",
	"report-governed":  "report --out $OUT " + storedFiles + "small-governed.json",
	"report-anonymize": "report --anonymize --out $OUT " + storedFiles + "small-model.json",
	"compare":          "compare " + comparedFiles,
	"compare-markdown": "compare --format markdown --output $OUT/changes.md " + comparedFiles,
	"compare-html":     "compare --format html --output $OUT/changes.html " + comparedFiles,
	// The first release wrote these shards, against the fake gateway.
	"merge": "merge --out $OUT testdata/shards",
}

// longGoldens are held beside each command's terminal text and Markdown: one of each form for each kind of result.
var longGoldens = []string{
	"blog/blog.html",
	"blog/blog.json",
	"compare-html/changes.html",
	"merge/small.json",
	"rekey/iot-rekey-device-to-device_day.html",
	"report-anonymize/small-model-anonymized.json",
	"report-governed/small-governed.html",
	"tenants/index.html",
	"tenants/tenants.html",
	"tenants/tenants.json",
	"tenants/tenants.xml",
	"trace/replay.json",
}

func TestGoldenCommands(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for name, line := range goldenCommands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			record(t, line).expectGolden(t, name)
		})
	}
}

func TestGoldenShippedScenarios(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for _, name := range shippedNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			recordShipped(t, name).expectGolden(t, name)
		})
	}
}

// transcript is how a command ended, and the text of the files that it wrote, by name.
type transcript struct {
	invocation
	files map[string]string
}

func record(t *testing.T, line string) transcript {
	t.Helper()
	finely(t)
	out := t.TempDir()
	args := strings.Fields(line)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], outFolder, out)
	}
	ran := invoke(t, withWhatIfs, args...)
	if ran.status != statusPassed && ran.status != statusGateFailed {
		t.Fatalf("status %d\n%s%s", ran.status, ran.stdout, ran.stderr)
	}
	files := readFolder(t, out)
	printed := strings.ReplaceAll(ran.stdout, out+string(filepath.Separator), outFolder+"/")
	files[terminalFile] = fmt.Sprintf("$ loadgen %s\n%s[exit status %d]\n", line, printed, ran.status)
	return transcript{ran, files}
}

// shippedRuns holds a func() transcript for each shipped scenario, so that all tests share one run of it.
var shippedRuns sync.Map

func recordShipped(t *testing.T, name string) transcript {
	t.Helper()
	run, _ := shippedRuns.LoadOrStore(name, sync.OnceValue(func() transcript {
		return record(t, "run --target model --out $OUT "+name)
	}))
	return run.(func() transcript)()
}

// readFolder leaves out the histogram log, which only repeats the result file's histograms.
func readFolder(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) != ".hlog" {
			files[name] = readText(t, filepath.Join(dir, name))
		}
	}
	return files
}

func (r transcript) expectGolden(t *testing.T, name string) {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		t.Skip("the command ran, but the golden files are from amd64, and other processors round differently")
	}
	dir := filepath.Join("testdata", "golden", name)
	held := maps.Clone(r.files)
	maps.DeleteFunc(held, func(file, _ string) bool {
		isShort := file == terminalFile || filepath.Ext(file) == ".md"
		return !isShort && !slices.Contains(longGoldens, name+"/"+file)
	})
	if *update {
		writeFolder(t, dir, held)
	}
	golden := readFolder(t, dir)
	for file := range held {
		if _, ok := golden[file]; !ok {
			t.Errorf("%s has no golden file in %s", file, dir)
		}
	}
	for file, want := range golden {
		got := held[file]
		if got == want || file == terminalFile && foldSpace(got) == foldSpace(want) {
			continue
		}
		t.Errorf("%s differs (-golden +now); if that is right, run go test ./loadgen -run Golden -update\n%.4000s",
			filepath.Join(dir, file), cmp.Diff(want, got))
	}
}

func writeFolder(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for file, text := range files {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// foldSpace leaves a text's words, without its alignment and line breaks.
func foldSpace(text string) string { return strings.Join(strings.Fields(text), " ") }
