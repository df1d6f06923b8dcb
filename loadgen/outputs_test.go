package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func runModelInto(ctx context.Context, out, scenario string) invocation {
	return invokeUntil(ctx, nil, "run", "--target", "model", "--no-sizing", "--out", out, scenario)
}

func TestOnlyOurOwnOutputsAreReplaced(t *testing.T) {
	scenariotest.Long(t)
	const own = `[{"ts": 1700000000, "c": "c0"}]`
	scenario := writeScenario(t, steadyScenario+"  id: /id\n")
	first := t.TempDir()
	runModelInto(t.Context(), first, scenario).expect(t, statusPassed)
	stored := filepath.Join(first, "test.json")
	report := []string{"test.json", "test.html", "test.md", "test.xml", "test.hlog", "index.html"}
	for _, c := range []struct{ command, files []string }{
		{[]string{"run", "--target", "model", "--no-sizing", scenario}, report},
		{[]string{"report", stored}, report},
		{[]string{"report", "--anonymize", stored}, []string{"test-anonymized.json", "index.html"}},
		{[]string{"rekey", "--from", "tenant", "--to", "id", scenario}, []string{"test-rekey-tenant-to-id.html"}},
	} {
		for _, name := range c.files {
			path := writeFile(t, name, own)
			ran := invoke(t, nil, slices.Concat(c.command, []string{"--out", filepath.Dir(path)})...)
			ran.expect(t, statusBadInput, name, "will not be replaced")
			files, _ := os.ReadDir(filepath.Dir(path))
			if len(files) != 1 || readText(t, path) != own ||
				ran.stdout != "" {
				t.Errorf("%v ran beside %s, and left %v", c.command, name, files)
			}
		}
		for range 2 {
			invoke(t, nil, slices.Concat(c.command, []string{"--out", first})...).expect(t, statusPassed)
		}
	}
	for _, path := range []string{writeFile(t, "notes.md", own), stored, first} {
		invoke(t, nil, "compare", "--output", path, stored, stored).expect(t, statusBadInput, path)
	}
	changes := writeFile(t, "changes", "")
	for _, form := range []string{"text", "markdown", "html", "text"} {
		invoke(t, nil, "compare", "--format", form, "--output", changes, stored, stored).expect(t, statusPassed)
	}
}

func TestTwoResultsOfOneNameAreRefused(t *testing.T) {
	scenario := writeScenario(t, steadyScenario)
	a := t.TempDir()
	b := t.TempDir()
	runModelInto(t.Context(), a, scenario).expect(t, statusPassed)
	runModelInto(t.Context(), b, scenario).expect(t, statusPassed)
	invoke(t, nil, "report", "--out", t.TempDir(), filepath.Join(a, "test.json"), filepath.Join(b, "test.json")).
		expect(t, statusBadInput, a, b, `both named "test"`)
}

func TestAnInterruptedRunLeavesTheCompleteReport(t *testing.T) {
	scenario := writeScenario(t, steadyScenario)
	out := t.TempDir()
	runModelInto(t.Context(), out, scenario).expect(t, statusPassed)
	stored := filepath.Join(out, "test.json")
	before := readText(t, stored)
	ctx := cancelledAfter{t.Context(), make(chan struct{}, 2)}
	long := writeScenario(t, varied(steadyScenario, "2s", "1h"))
	runModelInto(ctx, out, long).expect(t, statusInterrupted, "complete report of test stays")
	if readText(t, stored) != before {
		t.Error("the complete result was replaced")
	}
}

func TestAnInterruptedLiveRunIsKeptAside(t *testing.T) {
	scenario := writeScenario(t, steadyScenario)
	out := t.TempDir()
	runModelInto(t.Context(), out, scenario).expect(t, statusPassed)
	server := fakegateway.Start(t, fakegateway.Options{})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	onceRunning(t, server, 10, interrupt)
	invokeUntil(ctx, nil, "run", "--target", server.URL, "--scale", "1", "--no-sizing", "--out", out, scenario).
		expect(t, statusInterrupted)
	kept := readResult(t, filepath.Join(out, "test.json"))
	aside := readResult(t, filepath.Join(out, "interrupted", "test.json"))
	if !kept.Complete || aside.Complete || aside.Target.Kind == result.TargetModel {
		t.Errorf("the report in place is complete: %v; the one aside: %v", kept.Complete, aside.Complete)
	}
	for folder, complete := range map[string]bool{out: true, filepath.Join(out, "interrupted"): false} {
		if found, err := store.ReadAll(folder); err != nil || len(found) != 1 || found[0].Complete != complete {
			t.Errorf("compare would read %d results in %s: %v", len(found), folder, err)
		}
	}
}
