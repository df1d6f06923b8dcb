package reports

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// indexEntry is one result in the index.
type indexEntry struct {
	Name, Description string
	// Link is empty where the report is not beside its result file.
	Link           string
	Tone           string
	Answer, Reason string
	Source         string
	Warning        *warning
	Keys           []rowView
}

// WriteIndex writes index.html over the result files in dir, and returns its path. Other JSON files are ignored.
func WriteIndex(dir string) (path string, err error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return "", fmt.Errorf("cannot list %s: %w", dir, cause(err))
	}
	var page struct {
		Entries []indexEntry
		Passing int
		// Unreadable names the reports whose result file is damaged, which would otherwise drop out unnoticed.
		Unreadable []string
	}
	for _, file := range files {
		stem, isJSON := strings.CutSuffix(file.Name(), ".json")
		if !isJSON || !file.Type().IsRegular() {
			continue
		}
		_, reportErr := os.Stat(filepath.Join(dir, stem+".html"))
		r, err := Read(filepath.Join(dir, file.Name()))
		if err != nil {
			if reportErr == nil && !errors.Is(err, errForeign) {
				page.Unreadable = append(page.Unreadable, fmt.Sprintf("%s: %v", file.Name(), errors.Unwrap(err)))
			}
			continue
		}
		entry := indexEntryOf(r)
		if reportErr == nil {
			entry.Link = "./" + url.PathEscape(stem+".html")
		}
		if entry.Tone == "pass" {
			page.Passing++
		}
		page.Entries = append(page.Entries, entry)
	}
	path = filepath.Join(dir, "index.html")
	return path, WriteFile(path, func(w io.Writer) error { return writePage(w, "Partition key reports", "index.html", page) })
}

func indexEntryOf(r *Result) indexEntry {
	answer, reason := verdictParts(r)
	source := "verdict " + string(r.basis())
	if r.governed() {
		source += ", live latency measured"
	}
	return indexEntry{
		Name: r.Name(), Description: r.Scenario.Description, Tone: r.tone(), Answer: answer, Reason: fullStop(reason),
		Source: source, Warning: warningOf(r),
		Keys: mapped(r.rankedKeys(), func(k *Key) rowView { return rowView{keyLabel: r.label(k), Outcome: r.outcome(k)} }),
	}
}
