package export

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Every form of key is a container of one design, so each language is compiled once.
const everyKey = `
items:
  existing: 100000
  age: 3y
  fields:
    tenant: {values: ["Zoë", "東京😀", "a\"b'\\${x}\n%{y}\u2028", 7, "7", 2.5, true, null], missing: 10%}
    n: {values: [0, 1, -3, 0.1, 0.30000000000000004, 0.00000015, 123456789012345, 1234.5678, true], missing: 10%}
    "address.zip \"code\"": {distinct: 500, missing: 5%}
    at: {time: true, missing: 5%}
operations: {read: {kind: read, knows: [id]}}
load: [{for: 20s, rate: 100}]
designs:
  all:
    containers:
      path: {key: /tenant}
      composite: {copy_of: path, key: "{tenant}\"\\${{\n{n}_{address.zip \"code\"}"}
      bucketed: {copy_of: path, key: "{hash(tenant, 1000)}-{hash(n, 97)}-{hash(id, 32)}"}
      dated: {copy_of: path, key: "{minute(at)} {hour(at)} {day(at)} {week(at)} {month(at)} {year(at)}"}
      cases:
        copy_of: path
        key: {by: tenant, cases: {7: /n, "a\"b'\\${x}\n%{y}\u2028": "x{n}", true: "t{id}"}, else: "{tenant}"}
      hierarchy: {copy_of: path, key: [/tenant, "{hash(id, 4)}_{month(at)}", /n]}
      spread: {copy_of: path, key: "{tenant}-{random(2)}"}
`

// check is a key that the code must give for an item, or the keys that it must list for a query.
type check struct {
	Container string
	Item      object
	Key       []any
	query     bool
	visits    [][]any
}

func checksOf(t *testing.T, d *design.Design, source string) []check {
	t.Helper()
	var checks []check
	add := func(text string) {
		var c check
		if err := json.Unmarshal([]byte(text), &c); err != nil {
			t.Fatalf("%v: %s", err, text)
		}
		checks = append(checks, c)
	}
	for line := range strings.Lines(source) {
		if _, vector, _ := strings.Cut(line, " "); strings.HasPrefix(vector, `{"container"`) {
			add(vector)
		}
	}
	if len(checks) < 4*len(d.Containers) {
		t.Fatalf("only %d test vectors", len(checks))
	}
	items := 0
	scenariotest.Each(t, d.Source, func(op *traffic.Op) {
		if items++; items > 1000 {
			return
		}
		item, document := &op.Actions[0].Item, object{}
		for f, field := range d.Scenario.Items.Fields {
			if field.Name != "" {
				if value := item.Value(scenario.FieldID(f)); value.Kind != cosmos.Missing {
					scenario.SetProperty(document, field.Path(), plain(value))
				}
			}
		}
		for _, c := range d.Containers {
			if key := c.NewNamer().Values(item); c.Key.Name != "spread" {
				add(asciiJSON(object{"container": c.Key.Name, "item": document, "key": list.Map(key, plain)}))
			}
		}
	})
	if items < 1000 {
		t.Fatalf("only %d items", items)
	}
	visit := func(container string, known object, visits ...[]any) {
		checks = append(checks, check{Container: container, Item: known, query: true, visits: visits})
	}
	visit("path", object{})
	visit("path", object{"tenant": object{}}, []any{object{}})
	visit("spread", object{"tenant": "a"}, []any{"a-0"}, []any{"a-1"})
	visit("hierarchy", object{"tenant": "a"}, []any{"a"})
	visit("cases", object{"tenant": 7.0, "n": 2.0}, []any{2.0})
	visit("cases", object{"n": 2.0})
	// The CRC-32 of 123456789 is the standard's check value, 0xCBF43926, which leaves 2 when divided by 4.
	window := []any{"2025-12-31T23:00:00Z", 1769904000.0}
	visit("hierarchy", object{"tenant": "a", "id": "123456789", "at": window},
		[]any{"a", "2_2025-12"}, []any{"a", "2_2026-01"}, []any{"a", "2_2026-02"})
	return checks
}

// encode writes a value as words that need no JSON library. An empty object is missing, and a list is a window.
func encode(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("s%x", value)
	case float64:
		return "n" + cosmos.Num(value).JSON()
	case []any:
		return "between " + encode(value[0]) + " " + encode(value[1])
	case object:
		if len(value) == 0 {
			return "missing"
		}
		words := "{"
		for name, inner := range value {
			words += " " + encode(name) + " " + encode(inner)
		}
		return words + " }"
	default:
		return asciiJSON(value)
	}
}

func (c check) question() string {
	item := strings.Replace(encode(object{"item": c.Item}), "{ s6974656d missing }", "{ s6974656d { } }", 1)
	return fmt.Sprint(c.query, " ", c.Container, " ", item)
}

func (c check) answer() string {
	keys := c.visits
	if !c.query {
		keys = [][]any{c.Key}
	}
	return strings.Join(list.Map(keys, func(key []any) string { return strings.Join(list.Map(key, encode), " ") }), ";")
}

func tool(t *testing.T, name, variable string) string {
	t.Helper()
	found, err := exec.LookPath(name)
	if err != nil && os.Getenv(variable) != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return found
}

// holdToKeys runs the commands in a folder with the exported file, and gives the last one the questions.
func holdToKeys(t *testing.T, language Language, file, driver string, commands ...[]string) {
	t.Helper()
	d, folder := scenariotest.Designs(t, everyKey)[0], t.TempDir()
	source := language.Keys(nil, d)
	driving, err := os.ReadFile(filepath.Join("testdata", driver))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string][]byte{file: []byte(source), driver: driving} {
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	checks := checksOf(t, d, source)
	var printed []byte
	for _, words := range commands {
		command := exec.CommandContext(t.Context(), words[0], words[1:]...)
		command.Dir = folder
		command.Env = append(os.Environ(), "TZ=Asia/Kolkata", "LANG=de_DE.UTF-8")
		command.Stdin = strings.NewReader(strings.Join(list.Map(checks, check.question), "\n"))
		if printed, err = command.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, printed[max(0, len(printed)-2000):])
		}
	}
	answers := strings.Split(strings.TrimSuffix(string(printed), "\n"), "\n")
	if len(answers) != len(checks) {
		t.Fatalf("%d answers to %d questions", len(answers), len(checks))
	}
	for i, c := range checks {
		if got := strings.TrimSpace(answers[i]); got != c.answer() {
			t.Fatalf("%s of %v:\n got %s\nwant %s", c.Container, c.Item, got, c.answer())
		}
	}
}

func TestPythonGivesOurKeys(t *testing.T) {
	python := tool(t, "python3", "LOADGEN_REQUIRE_PYTHON")
	if exec.CommandContext(t.Context(), python, "-c", "import sys; assert sys.version_info >= (3, 11)").Run() != nil {
		t.Skip("python3 is older than 3.11")
	}
	holdToKeys(t, Python, "keys.py", "drive.py", []string{python, "drive.py"})
}

func TestCSharpGivesOurKeys(t *testing.T) {
	holdToKeys(t, CSharp, "Keys.cs", "Drive.cs",
		[]string{tool(t, "mcs", "LOADGEN_REQUIRE_MONO"), "-warnaserror", "Drive.cs", "Keys.cs"},
		[]string{tool(t, "mono", "LOADGEN_REQUIRE_MONO"), "Drive.exe"})
}
