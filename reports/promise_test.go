package reports_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/reports"
)

// Users' programs call these names, so this test may gain lines but never change one.
func TestThePromisedNamesWork(t *testing.T) {
	stored := read(t, "../loadgen/testdata/formats/v1/small-model.json")
	dir := t.TempDir()
	page, err := reports.Write(dir, stored)
	if err != nil || filepath.Dir(page) != dir {
		t.Fatalf("wrote %s: %v", page, err)
	}
	again := read(t, strings.TrimSuffix(page, ".html")+".json")
	if !again.Passed() || !slices.Equal(again.Verdict.Ranking, stored.Verdict.Ranking) {
		t.Errorf("the verdict came back as %+v", again.Verdict)
	}

	var summary strings.Builder
	if err := reports.WriteTerminal(&summary, again); err != nil || !strings.Contains(summary.String(), "33.") {
		t.Errorf("the summary lacks the 429 rate (%v):\n%s", err, &summary)
	}

	comparison, err := reports.Compare([]*reports.Result{stored}, []*reports.Result{again}, 1)
	if err != nil || comparison.Undecided || comparison.Regressions() != 0 {
		t.Errorf("a result against itself gives %+v: %v", comparison, err)
	}

	shared := reports.Anonymize(stored)
	if !shared.Run.Anonymized || shared.Keys[0].ThrottledShare() != stored.Keys[0].ThrottledShare() {
		t.Errorf("the anonymized copy is %+v", shared.Run)
	}
}

func read(t *testing.T, path string) *reports.Result {
	t.Helper()
	r, err := reports.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
