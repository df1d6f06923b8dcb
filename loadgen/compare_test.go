package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCompareGatesOnTheModel(t *testing.T) {
	t.Parallel()
	run := func(text string) string {
		out := t.TempDir()
		invoke(t, nil, "run", "--target", "model", "--out", filepath.Join(out, "artifact"), writeScenario(t, text)).expect(t, statusPassed)
		return out
	}
	old, again, hotter := run(smallScenario), run(smallScenario), run(strings.Replace(smallScenario, "ru: 10", "ru: 11", 1))
	invoke(t, nil, "compare", old, again).expect(t, statusPassed, "No regression")
	invoke(t, nil, "compare", old, hotter).expect(t, statusGateFailed, "The scenario differs", "by-id RU an operation 10 11 modelled regression", "RU/s needed")
	invoke(t, nil, "compare", "--format", "markdown", hotter, old).expect(t, statusPassed, "| by-id | RU an operation | 11 | 10 | modelled | better |")
	page := filepath.Join(t.TempDir(), "changes.html")
	invoke(t, nil, "compare", "--format", "html", "--output", page, old, hotter).expect(t, statusGateFailed)
	if !strings.Contains(readText(t, page), "regression") {
		t.Error("the page names no regression")
	}

	good := filepath.Join(old, "artifact", "test.json")
	text := readText(t, good)
	for cause, content := range map[string]string{
		"cut off":                   text[:len(text)/2],
		"not a loadgen result file": `{"name": "package"}`,
		"use a newer loadgen":       strings.Replace(text, `"version": 1`, `"version": 99`, 1),
	} {
		bad := filepath.Join(t.TempDir(), "bad.json")
		if err := os.WriteFile(bad, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		invoke(t, nil, "compare", good, bad).expect(t, statusBadInput, "bad.json", cause)
		invoke(t, nil, "compare", old, filepath.Dir(bad)).expect(t, statusBadInput)
	}
}
