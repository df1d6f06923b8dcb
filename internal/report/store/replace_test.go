package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

func TestEveryOutputIsKnownAsOurOwn(t *testing.T) {
	for name, r := range sample.All() {
		dir := t.TempDir()
		sample.Must(Write(dir, r))
		sample.Must(WriteIndex(dir))
		if err := CheckReports(dir, []Planned{{Name: r.Name()}}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// withFullDisk returns the forms, of which one fails.
func withFullDisk(form int) []Form {
	forms := slices.Clone(Forms)
	forms[form].Write = func(io.Writer, *result.Result) error { return errors.New("disk full") }
	return forms
}

// markedSample is a result whose forms, but for the histogram log, all hold the mark.
func markedSample(mark string) *result.Result {
	r := sample.New(sample.Tiny)
	r.Target.Note = mark
	return r
}

func wantOneRun(t *testing.T, dir string, files int) {
	t.Helper()
	stem := filepath.Join(dir, format.FileStem(sample.New(sample.Tiny).Name()))
	mark := sample.Must(Read(stem + ".json")).Target.Note
	for _, extension := range []string{".html", ".md", ".xml"} {
		if text, err := os.ReadFile(stem + extension); err == nil && !strings.Contains(string(text), mark) {
			t.Errorf("%s is not of the run %q", extension, mark)
		}
	}
	if found := sample.Must(os.ReadDir(dir)); len(found) != files {
		t.Errorf("the folder holds %v", found)
	}
}

func TestAFullDiskLeavesTheFilesOfOneRun(t *testing.T) {
	for i, form := range Forms {
		t.Run(form.Extension, func(t *testing.T) {
			dir := t.TempDir()
			sample.Must(Write(dir, markedSample("Earlier run")))
			if _, err := writeForms(dir, markedSample("Later run"), withFullDisk(i)); err == nil {
				t.Error("no error")
			}
			wantOneRun(t, dir, len(Forms)-min(i, 1))
		})
	}
}

func TestRunsAtOnceLeaveTheFilesOfOneRun(t *testing.T) {
	dir := t.TempDir()
	for range 5 {
		var group sync.WaitGroup
		for _, mark := range []string{"Run A", "Run B", "Run C", "Run D"} {
			group.Go(func() { sample.Must(Write(dir, markedSample(mark))) })
		}
		group.Wait()
		wantOneRun(t, dir, len(Forms))
	}
}

func TestAnAbandonedLockIsTakenOver(t *testing.T) {
	dir := t.TempDir()
	lock, then := filepath.Join(dir, lockName), time.Now().Add(-2*abandonedAfter)
	sample.Must(0, errors.Join(os.Mkdir(lock, 0o700), os.Chtimes(lock, then, then)))
	sample.Must(Write(dir, markedSample("Next run")))
	wantOneRun(t, dir, len(Forms))
}
