package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// testdata/formats holds files that users may have stored. Every later release must open them, whole.

const revision2 = "testdata/formats/v1-revision2/"

func storedWith(t *testing.T, extension string) []string {
	t.Helper()
	files, _ := filepath.Glob("testdata/formats/v*/*" + extension)
	if len(files) == 0 {
		t.Fatal("no stored files were found")
	}
	return files
}

func TestStoredScenariosOpen(t *testing.T) {
	t.Parallel()
	scenariotest.Long(t)
	folders, _ := filepath.Glob("testdata/formats/v*")
	if len(folders) == 0 {
		t.Fatal("no stored files were found")
	}
	invoke(t, nil, append([]string{"check"}, folders...)...).expect(t, statusPassed)
}

func TestStoredScenariosRun(t *testing.T) {
	for _, file := range storedWith(t, ".yaml") {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			expectRuns(t, file)
		})
	}
}

// expectRuns holds a scenario to a complete result, whatever its verdict. It is sized only where it must be.
func expectRuns(t *testing.T, file string) {
	t.Helper()
	stated := regexp.MustCompile(`(?m)^[^#\n]*throughput: \d`).MatchString(readText(t, file))
	r := modelled(t, file, "--load", "0.1", fmt.Sprint("--no-sizing=", stated))
	idle := slices.ContainsFunc(r.Keys, func(k result.Key) bool { return k.Operations == 0 })
	if !r.Complete || !r.Valid || len(r.Keys) == 0 || idle {
		t.Errorf("%s: complete %t, a key is idle %t, problems %q", file, r.Complete, idle, r.Problems)
	}
}

func TestStoredResultsOpenWhole(t *testing.T) {
	for _, file := range storedWith(t, ".json") {
		out := t.TempDir()
		invoke(t, nil, "report", "--out", out, file).expect(t, statusPassed)
		rewritten := filepath.Join(out, filepath.Base(file))
		expectHeldIn(t, file+": ", readJSON(t, file), readJSON(t, rewritten))
		for _, form := range store.Forms {
			if readText(t, strings.TrimSuffix(rewritten, ".json")+form.Extension) == "" {
				t.Errorf("%s gave an empty %s", file, form.Extension)
			}
		}
	}
}

// hot.json is the sum that the shards' own release made of them.
func TestStoredShardsMerge(t *testing.T) {
	out := t.TempDir()
	invoke(t, nil, "merge", "--out", out, revision2+"hot-shard-0-of-2.json", revision2+"hot-shard-1-of-2.json").
		expect(t, statusGateFailed, "sum of 2 shards")
	expectHeldIn(t, "hot.json: ", readJSON(t, revision2+"hot.json"), readJSON(t, filepath.Join(out, "hot.json")))
}

func TestAStoredRecordingBecomesAScenario(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shop.yaml")
	invoke(t, nil, "init", "--from", revision2+"shop.jsonl", file).expect(t, statusPassed, "37 rows for shop/orders")
	text := readText(t, file)
	for _, want := range []string{
		"kind: create", "kind: read", "kind: patch", "kind: delete", "c.customer = @", "c.status = @", "/customer",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the scenario lacks %q:\n%s", want, text)
		}
	}
	expectRuns(t, file)
}

func readJSON(t *testing.T, path string) (parsed any) {
	t.Helper()
	if err := json.Unmarshal([]byte(readText(t, path)), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

// expectHeldIn checks that everything stored is still there. A later release may add fields.
func expectHeldIn(t *testing.T, path string, stored, rewritten any) {
	t.Helper()
	switch stored := stored.(type) {
	case map[string]any:
		fields, _ := rewritten.(map[string]any)
		for name, value := range stored {
			expectHeldIn(t, path+"."+name, value, fields[name])
		}
	case []any:
		list, _ := rewritten.([]any)
		if len(list) != len(stored) {
			t.Fatalf("%s had %d entries, and has %d", path, len(stored), len(list))
		}
		for i := range stored {
			expectHeldIn(t, path+"[]", stored[i], list[i])
		}
	default:
		if stored != rewritten {
			t.Errorf("%s was %v, and is %v", path, stored, rewritten)
		}
	}
}
