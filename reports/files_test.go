package reports

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func render(t testing.TB, write func(io.Writer, *Result) error, r *Result) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// outputs is every form of the result, by extension.
func outputs(t testing.TB, r *Result) map[string]string {
	t.Helper()
	all := map[string]string{"terminal": render(t, WriteTerminal, r)}
	for _, form := range forms {
		all[form.extension] = render(t, form.write, r)
	}
	return all
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.600q", part, text)
		}
	}
}

func TestAStoredResultRendersToTheSameBytes(t *testing.T) {
	for name, r := range samples() {
		stem := strings.TrimSuffix(must(Write(t.TempDir(), r)), ".html")
		again := strings.TrimSuffix(must(Write(t.TempDir(), must(Read(stem+".json")))), ".html")
		for _, form := range forms {
			if !bytes.Equal(must(os.ReadFile(stem+form.extension)), must(os.ReadFile(again+form.extension))) {
				t.Errorf("%s%s differs", name, form.extension)
			}
		}
	}
}

func TestFileStem(t *testing.T) {
	for name, want := range map[string]string{
		"leaderboard-v1.2": "leaderboard-v1.2", "注文 テスト": "注文-テスト", "हिन्दी": "हिन्दी", "../../etc/passwd": "etc-passwd",
		`C:\a?b*`: "C-a-b", "index": "report-index", "/INDEX.": "report-INDEX", "nul.txt": "report-nul.txt", "COM1": "report-COM1",
		"console": "console", "-rf": "rf", "a\x00\nb": "a-b",
	} {
		if got := FileStem(name); got != want {
			t.Errorf("FileStem(%q) = %q, want %q", name, got, want)
		}
	}
	seen := map[string]bool{}
	for _, name := range []string{"", "..", "🙂", "x" + strings.Repeat("語", 200) + "a", "x" + strings.Repeat("語", 200) + "b", hostile} {
		stem := FileStem(name)
		if seen[stem] || len(stem) > 200 || !utf8.ValidString(stem) || !filepath.IsLocal(stem) || strings.ContainsAny(stem, `/\<>:"|?*`) {
			t.Errorf("FileStem(%q) = %q", name, stem)
		}
		seen[stem] = true
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path, full := filepath.Join(dir, "a.html"), errors.New("disk full")
	must(0, os.WriteFile(path, []byte("old"), 0o600))
	err := WriteFile(path, func(w io.Writer) error {
		must(w.Write(make([]byte, 1<<20)))
		return full
	})
	if !errors.Is(err, full) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	if string(must(os.ReadFile(path))) != "old" || len(must(os.ReadDir(dir))) != 1 {
		t.Error("the folder changed")
	}
}

func TestOneBlockedFormDoesNotLoseTheOthers(t *testing.T) {
	dir := t.TempDir()
	must(0, os.Mkdir(filepath.Join(dir, "leaderboard.html"), 0o700))
	if _, err := Write(dir, sample(ordinary)); err == nil || !strings.Contains(err.Error(), "leaderboard.html") {
		t.Errorf("got %v", err)
	}
	if files := must(os.ReadDir(dir)); len(files) != len(forms) {
		t.Errorf("the folder holds %v", files)
	}
}

func TestCheckDir(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	if err := CheckDir(dir); err != nil || len(must(os.ReadDir(dir))) > 0 {
		t.Errorf("got %v, or the probe was left behind", err)
	}
	file := filepath.Join(dir, "file")
	must(0, os.WriteFile(file, nil, 0o600))
	if err := CheckDir(file); err == nil || !strings.Contains(err.Error(), file) {
		t.Errorf("got %v", err)
	}
}

func TestIndex(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out[1]")
	must(Write(dir, sample(ordinary)))
	must(Write(dir, crowdedSample()))
	for name, content := range map[string]string{"package.json": `{"version": "1.0"}`, "notes.json": "{", "cut.json": `{"version": 1,`, "cut.html": ""} {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	index := string(must(os.ReadFile(must(WriteIndex(dir)))))
	wantParts(t, index, "1 of 2", `href="./leaderboard.html"`, `href="./%E3%83%A9`, "bucketed is the best key", "cut.json: line 1: the file is cut off")
	if strings.Contains(index, "package.json") || strings.Contains(index, "notes.json") {
		t.Error("the index lists a file that is not ours")
	}
}
