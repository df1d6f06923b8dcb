package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/report/prose"
)

func TestGuessedWritesGiveNoVerdict(t *testing.T) {
	t.Parallel()
	path, _ := initFrom(t, rowsOf("", 20, func(i int) string {
		return fmt.Sprintf(`{"id":"d%d","tenantId":"t%d","_rid":"r"}`, i, i%2*i)
	}))
	res := modelled(t, path)
	want := []string{"items.indexed", "items.existing", "operations", "load"}
	if !slices.Equal(res.Scenario.Guessed, want) || !strings.Contains(readText(t, path), "throughput: auto") {
		t.Errorf("guessed %v in\n%s", res.Scenario.Guessed, readText(t, path))
	}
	out := t.TempDir()
	const lead = "No grounds for a verdict yet"
	ran := invoke(t, nil, "run", "--target", "model", "--out", out, path)
	ran.expect(t, statusPassed, lead, "The scenario guesses items.indexed")
	if strings.Contains(ran.stdout, "Buy") {
		t.Errorf("it says what to buy:\n%s", ran.stdout)
	}
	invoke(t, nil, "advise", path).expect(t, statusPassed, lead)
	for _, form := range []string{"test.html", "test.md", "test.xml"} {
		matches, _ := filepath.Glob(filepath.Join(out, "test*"+filepath.Ext(form)))
		if text := readText(t, matches[0]); !strings.Contains(text, lead) || strings.Contains(text, "is the best key") {
			t.Errorf("%s does not lead with the guess", form)
		}
	}
	withReads := edited(t, readText(t, path), "{kind: create}", "{kind: create, share: 80%}", "  # find:", "  find:")
	if headline := prose.Headline(modelled(t, writeScenario(t, withReads))); strings.Contains(headline, lead) {
		t.Errorf("with reads the headline is still %q", headline)
	}
	invoke(t, nil, "check", writeScenario(t, edited(t, withReads, "operations, load]", "lod]"))).
		expect(t, statusBadInput, "lod")
}

func TestExportNeedsGroundsOrAKey(t *testing.T) {
	path := writeScenario(t, `
guessed: [operations, operations.kind, load, items.existing, items.fields, container.throughput]
container: {throughput: 400}
items: {existing: 40, fields: {tenant: {distinct: 10}}}
operations: {write: {kind: create}}
load: [{for: 2s, rate: 10}]
keys: {id: /id}`)
	for _, form := range []string{"bicep", "terraform", "csharp", "python"} {
		refused := invoke(t, nil, "export", "--as", form, path)
		refused.expect(t, statusGateFailed, "No grounds for a verdict yet", "--key")
		if refused.stdout != "" {
			t.Errorf("it printed %s", refused.stdout)
		}
		named := invoke(t, nil, "export", "--as", form, "--key", "id", path)
		named.stderr = "" // the file travels without the terminal
		named.expect(t, statusPassed, "no grounds", "The item size was not given",
			"guesses operations, operations.kind, load, items.existing, items.fields, container.throughput.")
	}
	out := t.TempDir()
	invoke(t, nil, "run", "--target", "model", "--out", out, path).expect(t, statusPassed)
	if strings.Contains(readText(t, filepath.Join(out, "test.md")), "loadgen export") {
		t.Error("the report says which key to export")
	}
}
