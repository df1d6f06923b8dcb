package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func TestTheIndexMarksTheNightThatChanged(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	base := readText(t, "testdata/gate.yaml")
	folders, labels := t.TempDir(), t.TempDir()
	// Out of order, so that the files' times cannot tell. One per cent more traffic is within the tolerance.
	for _, night := range [][2]string{{"2027-01-03", "2000"}, {"2027-01-01", "1000"}, {"2027-01-02", "1010"}} {
		file := writeScenario(t, strings.Replace(base, "rate: 1000", "rate: "+night[1], 1))
		invoke(t, nil, "run", "--target", "model", "--out", filepath.Join(folders, night[0]), file)
		invoke(t, nil, "run", "--target", "model", "--out", labels, "--label", night[0], file)
	}
	invoke(t, nil, "report", folders).expect(t, statusPassed, "index.html")
	for dir, link := range map[string]string{folders: "2027-01-03/app.html", labels: "app-2027-01-03.html"} {
		page := readText(t, filepath.Join(dir, "index.html"))
		for _, want := range []string{
			"3 nights. 1 changed, and the last regression was on 2027-01-03.", "was 1010, and is 2000",
			" of 1</strong>",
			`RU/s needed <span class="source">modelled`, `class="ring" cx="100%"`, `href="./` + link,
		} {
			if !strings.Contains(page, want) {
				t.Errorf("the index that links to %s lacks %q", link, want)
			}
		}
		if strings.Contains(page, `class="ring" cx="50%"`) || strings.Contains(page, `"source">measured`) {
			t.Errorf("the index that links to %s marks the quiet night, or claims a measurement", link)
		}
	}

	if err := os.Truncate(filepath.Join(folders, "2027-01-02", "app.json"), 500); err != nil {
		t.Fatal(err)
	}
	invoke(t, nil, "report", folders).expect(t, statusPassed)
	if !strings.Contains(readText(t, filepath.Join(folders, "index.html")), "2027-01-02/app.json: ") {
		t.Error("a damaged night drops out unnoticed")
	}
	invoke(t, nil, "report", t.TempDir()).expect(t, statusBadInput, "holds no loadgen result")
	invoke(t, nil, "report", "--anonymize", folders).expect(t, statusBadInput, "take result files")
}
