package main

import (
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// runInto models a scenario, and returns the folder of its result.
func runInto(t *testing.T, text string, flags ...string) string {
	t.Helper()
	out := t.TempDir()
	args := append([]string{"run", "--target", "model", "--out", out, writeScenario(t, text)}, flags...)
	if ran := invoke(t, nil, args...); ran.status > statusGateFailed {
		t.Fatal(ran.stderr)
	}
	return out
}

func TestCompareTellsHarmlessEditsFromHarmful(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	const (
		write  = "  write: {kind: create, share: 40%}\n"
		copied = "designs: {copied: {containers: {main: {key: /tenantId}, copy: {key: /userId, copy_of: main}}}}\n"
	)
	base := readText(t, "testdata/gate.yaml")
	old := runInto(t, base)
	for name, c := range map[string]struct {
		status int
		says   string
		edits  []string
	}{
		"reordered":    {statusPassed, "", []string{write, "", "load:", write + "load:"}},
		"longer":       {statusPassed, "load[0].for was 20s, and is 30s", []string{"20s", "30s"}},
		"another seed": {statusPassed, "The seed differs", []string{"name: app", "name: app\nseed: 77"}},
		"described":    {statusPassed, "", []string{"name: app", "# Ours\nname: app\ndescription: Orders"}},
		"key renamed": {statusPassed, "The chosen key was tenant, and is org",
			[]string{"  tenant:", "  org:", "chosen: tenant", "chosen: org"}},
		"operation renamed": {statusPassed, "", []string{"  get:", "  fetch:"}},
		"a worse rival":     {statusPassed, "The key user was", []string{`"{tenantId}_{userId}"`, "/id"}},
		"a rival design":    {statusPassed, "The design copied is new", []string{"chosen:", copied + "chosen:"}},
		"1% busier":         {statusPassed, "beyond the tolerance", []string{"rate: 1000", "rate: 1010"}},
		"dearer operations, a lower bill": {statusPassed, "worse, not gated",
			[]string{"size: 1KB", "size: 3KB", "rate: 1000", "rate: 400"}},

		"a dearer key chosen": {statusGateFailed, "tenant → byid RU an operation",
			[]string{"chosen: tenant", "  byid: /id\nchosen: byid"}},
		"renamed, with large items": {statusGateFailed, "tenant → org RU/s needed",
			[]string{"  tenant:", "  org:", "chosen: tenant", "chosen: org", "1KB", "20KB"}},
		"less throughput": {statusGateFailed, "tenant headroom", []string{"60000", "24000"}},
		"too little":      {statusGateFailed, "tenant verdict pass fail", []string{"60000", "12000"}},
		"three regions": {statusGateFailed, "container.regions was absent, and is 3",
			[]string{"partitions: 12", "partitions: 12, regions: 3"}},
		"manual":          {statusGateFailed, "tenant bill as provisioned", []string{"autoscale", "manual"}},
		"a hotter tenant": {statusGateFailed, "tenant max load", []string{"contoso: 20%", "contoso: 40%"}},
		"twice the load":  {statusGateFailed, "tenant RU/s needed", []string{"rate: 1000", "rate: 2000"}},
		"a wider index": {statusGateFailed, "items.indexed was 15, and is 60",
			[]string{"indexed: 15", "indexed: 60"}},
		"a needless copy chosen": {statusGateFailed, "tenant → copied bill as provisioned",
			[]string{"chosen: tenant", copied + "chosen: copied"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			invoke(t, nil, "compare", old, runInto(t, edited(t, base, c.edits...))).expect(t, c.status, c.says)
		})
	}
}

func TestToleranceReachesTheComparison(t *testing.T) {
	t.Parallel()
	charged := func(ru string) string {
		return runInto(t, strings.Replace(smallScenario, "ru: 10", "ru: "+ru, 1), "--no-sizing")
	}
	old, dearer := charged("10"), charged("11")
	invoke(t, nil, "compare", old, dearer).expect(t, statusGateFailed)
	invoke(t, nil, "compare", "--tolerance", "3", old, dearer).expect(t, statusPassed)
}

func TestAMissingScenarioIsNoQuietPass(t *testing.T) {
	t.Parallel()
	old, fresh := runInto(t, smallScenario, "--no-sizing"), runInto(t, smallScenario, "--no-sizing")
	invoke(t, nil, "compare", "--require-all", old, fresh).expect(t, statusPassed)
	invoke(t, nil, "run", "--target", "model", "--no-sizing", "--out", filepath.Join(old, "more"),
		writeFile(t, "other.yaml", smallScenario))
	invoke(t, nil, "compare", old, fresh).expect(t, statusPassed, "Warning: other has no new result")
	changes := filepath.Join(t.TempDir(), "changes.txt")
	for range 2 { // the second replaces the first
		invoke(t, nil, "compare", "--output", changes, old, fresh).expect(t, statusPassed)
	}
	invoke(t, nil, "compare", "--require-all", old, fresh).expect(t, statusUnfinished, "has no result of other")
}
