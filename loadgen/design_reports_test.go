package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

const shopDesigns = "testdata/shop-designs.yaml"

func expectTexts(t *testing.T, form, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q", form, want)
		}
	}
}

func TestEveryFormKnowsADesignsContainers(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	out := t.TempDir()
	ran := invoke(t, nil, "run", "--target", "model", "--chosen", "isolated", "--out", out, shopDesigns)
	read := func(extension string) string { return readText(t, filepath.Join(out, "shop-designs."+extension)) }
	isolated := readResult(t, filepath.Join(out, "shop-designs.json")).Key("isolated")
	big, rest := isolated.Containers[0].Sizing.NewContainer, isolated.Containers[1].Sizing.NewContainer
	bill := format.Money(big.Cost.Manual+rest.Cost.Autoscale, "USD")
	ran.expect(t, statusPassed, "The chosen design, isolated, passes", "isolated costs "+bill,
		"In container “by-user”, partition 0 is asked for")
	expectTexts(t, "the page", read("html"), "Each request under each design", "may be stale",
		"global index (needs continuous backup), p99 lag", "starved / by-user",
		"whose tenantId is “contoso” or “fabrikam”",
		"Container “by-user”: More throughput is enough")
	expectTexts(t, "the Markdown", read("md"), "| Request | ", "*may be stale*", "| In all | ", bill,
		fmt.Sprintf("| rest | %s", format.Count(*rest.RUNeeded)), "autoscale")
	expectTexts(t, "JUnit", read("xml"), "the chosen design passes", "copies keep up", "behind its source")
	invoke(t, nil, "report", "--out", out, filepath.Join(out, "shop-designs.json")).expect(t, statusPassed)
}

func TestADesignOfOneContainerIsBilledInItsOwnMode(t *testing.T) {
	t.Parallel()
	text := readText(t, shopDesigns) + "  alone: {containers: {all: {key: /tenantId, mode: autoscale}}}\n"
	invoke(t, nil, "run", "--target", "model", "--keys", "alone", "--out", t.TempDir(), writeScenario(t, text)).
		expect(t, statusPassed, "RU/s autoscale on 1 partition. It costs")
}

func TestCheckShowsWhereADesignSendsEachOperation(t *testing.T) {
	t.Parallel()
	invoke(t, nil, "check", shopDesigns).expect(t, statusPassed, "Design indexed:",
		"by-user /userId all items from main global index", "main (point operation), later by-user",
		"by-user (query of one key value, may be stale)")
}

func TestNothingOfADesignSurvivesAnonymizing(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	text := strings.NewReplacer("contoso", "zqxjkv-one", "fabrikam", "zqxjkv-two", "split", "zqxjkv-anchor",
		"big:", "for-zqxjkv-one:", "isolated", "zqxjkv-two-apart", "starved", "cold-copy",
		"key: /userId, index_of", `key: "zqxjkv-text-{userId}", index_of`).Replace(readText(t, shopDesigns))
	scenario := writeScenario(t, text)
	wantNoMarker(t, scenario, "--target", "model")

	_, outputs := anonymizedOutputs(t, scenario, "--target", "model", "--no-sizing")
	shared := readResult(t, writeFile(t, "shared.json", outputs["test-anonymized.json"]))
	if got, want := shared.Key("cold-copy").Expression, "for-value-1 + rest + by-user"; len(got) != len(want) ||
		!strings.Contains(got, "for-value-1") {
		t.Errorf("the design is %q, want the names in %q", got, want)
	}
	invoke(t, nil, "check", writeScenario(t, shared.Scenario.Text)).expect(t, statusPassed, "Design cold-copy:")
}
