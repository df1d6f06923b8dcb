package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/internal/testsupport/sample"
)

func TestAStoredResultRendersToTheSameBytes(t *testing.T) {
	for name, r := range sample.All() {
		stem := strings.TrimSuffix(sample.Must(Write(t.TempDir(), r)), ".html")
		again := strings.TrimSuffix(sample.Must(Write(t.TempDir(), sample.Must(Read(stem+".json")))), ".html")
		for _, form := range Forms {
			if !bytes.Equal(sample.Must(os.ReadFile(stem+form.Extension)),
				sample.Must(os.ReadFile(again+form.Extension))) {
				t.Errorf("%s%s differs", name, form.Extension)
			}
		}
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path, full := filepath.Join(dir, "a.html"), errors.New("disk full")
	sample.Must(0, os.WriteFile(path, []byte("old"), 0o600))
	err := WriteFile(path, func(w io.Writer) error {
		sample.Must(w.Write(make([]byte, 1<<20)))
		return full
	})
	if !errors.Is(err, full) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	if string(sample.Must(os.ReadFile(path))) != "old" || len(sample.Must(os.ReadDir(dir))) != 1 {
		t.Error("the folder changed")
	}
}

func TestOneBlockedFormDoesNotLoseTheOthers(t *testing.T) {
	dir := t.TempDir()
	sample.Must(0, os.Mkdir(filepath.Join(dir, "leaderboard.html"), 0o700))
	if _, err := Write(dir, sample.New(sample.Ordinary)); err == nil ||
		!strings.Contains(err.Error(), "leaderboard.html") {
		t.Errorf("got %v", err)
	}
	if files := sample.Must(os.ReadDir(dir)); len(files) != len(Forms) {
		t.Errorf("the folder holds %v", files)
	}
}

func TestCheckDir(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	if err := CheckDir(dir); err != nil || len(sample.Must(os.ReadDir(dir))) > 0 {
		t.Errorf("got %v, or the probe was left behind", err)
	}
	file := filepath.Join(dir, "file")
	sample.Must(0, os.WriteFile(file, nil, 0o600))
	if err := CheckDir(file); err == nil || !strings.Contains(err.Error(), file) {
		t.Errorf("got %v", err)
	}
}

func TestIndex(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out[1]")
	sample.Must(Write(dir, sample.New(sample.Ordinary)))
	sample.Must(Write(dir, sample.Crowded()))
	for name, content := range map[string]string{"package.json": `{"version": "1.0"}`, "notes.json": "{",
		"cut.json": `{"version": 1,`, "cut.html": ""} {
		sample.Must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	index := string(sample.Must(os.ReadFile(sample.Must(WriteIndex(dir)))))
	sample.WantParts(t, index, "1 of 2", `href="./leaderboard.html"`, `href="./%E3%83%A9`, "bucketed is the best key",
		"cut.json: line 1: the file is cut off")
	if strings.Contains(index, "package.json") || strings.Contains(index, "notes.json") {
		t.Error("the index lists a file that is not ours")
	}
}
