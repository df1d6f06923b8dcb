package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cosmos-loadgen/internal/report/compare"
	"cosmos-loadgen/internal/report/render/html"
	"cosmos-loadgen/internal/result"
)

const indexName = "index.html"

// WriteIndex writes index.html over the result files in dir, and returns its path. Other JSON files are ignored.
// It replaces no index.html but loadgen's own.
func WriteIndex(dir string) (path string, err error) { return replaceIndex(dir, false) }

// WriteAnonymizedIndex is WriteIndex over the anonymized results alone, so that it can be shared with them.
func WriteAnonymizedIndex(dir string) (path string, err error) { return replaceIndex(dir, true) }

func replaceIndex(dir string, onlyAnonymized bool) (path string, err error) {
	path = filepath.Join(dir, indexName)
	return path, whileLocked(dir, func() error {
		if err := indexOutput.mayReplace(path); err != nil {
			return err
		}
		err := WriteFile(path, func(w io.Writer) error { return writeIndex(w, dir, onlyAnonymized) })
		if err != nil {
			_ = os.Remove(path) // it would show the verdicts of reports that have been replaced
		}
		return err
	})
}

func writeIndex(w io.Writer, dir string, onlyAnonymized bool) error {
	found, unreadable, err := listResults(dir)
	if err != nil {
		return err
	}
	var page html.Index
	if onlyAnonymized {
		// A night's folder may be named after anything, and is not shared.
		for _, f := range found {
			if f.result.Run.Anonymized && path.Dir(f.file) == "." {
				page.Add(f.result, f.report, "")
			}
		}
		return page.Write(w)
	}
	page.Unreadable = unreadable
	nights := nightsByScenario(found)
	for _, f := range found {
		if of := nights[f.result.Scenario.Name]; f.night == "" || f.night == of[len(of)-1].Name {
			page.Add(f.result, f.report, f.night)
		}
	}
	for _, scenario := range slices.Sorted(maps.Keys(nights)) {
		if len(nights[scenario]) > 1 {
			page.AddTrend(compare.TrendOf(nights[scenario]))
		}
	}
	return page.Write(w)
}

// listed is a result in an index's folder. Its paths start there, and have slashes.
type listed struct {
	result *result.Result
	file   string
	// report and night are "" where it has none.
	report, night string
}

// listResults reads the results in dir and in its nights' folders, and names those that are damaged.
func listResults(dir string) (found []listed, unreadable []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && file != "." && !dated.MatchString(file) {
			return fs.SkipDir
		}
		stem, isJSON := strings.CutSuffix(file, ".json")
		if err != nil || !isJSON || !entry.Type().IsRegular() {
			return err
		}
		f := listed{file: file}
		if _, err := os.Stat(filepath.Join(dir, stem+".html")); err == nil {
			f.report = stem + ".html"
		}
		inNight := path.Dir(file) != "."
		f.result, err = Read(filepath.Join(dir, file))
		if err != nil {
			if (f.report != "" || inNight) && !errors.Is(err, errNotAResult) {
				unreadable = append(unreadable, fmt.Sprintf("%s: %v", file, errors.Unwrap(err)))
			}
			return nil
		}
		f.night = nightOf(file, f.result)
		if f.night != "" || !inNight {
			found = append(found, f)
		}
		return nil
	})
	return found, unreadable, err
}
