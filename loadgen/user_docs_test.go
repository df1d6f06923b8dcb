package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	commandText = regexp.MustCompile("(?m)(?:^ *|`)loadgen ([a-z]+)((?: [^`#\n]*)?)")
	flagName    = regexp.MustCompile(` --([a-z-]+)`)
	makeTarget  = regexp.MustCompile("(?m)(?:^|`)make ([a-z-]+)")
	pageLink    = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

// manual returns each page's text by its absolute path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		pages[path] = readText(t, path)
	}
	return pages
}

// The commands of each sh block run in order on the model, in a folder that holds only the sample files.
// It is the busiest of the serial tests, so its file's name puts it after those that only wait.
func TestTheManualsExamplesRun(t *testing.T) {
	scenariotest.Long(t)
	ran := 0
	samples, err := filepath.Abs("../docs/samples")
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range manual(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.CopyFS(".", os.DirFS(samples)); err != nil && !os.IsNotExist(err) {
				t.Fatal(err)
			}
			for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
				if block[1] == "yaml" && strings.Contains(block[2], "\nkeys:") {
					if err := os.WriteFile("shown.yaml", []byte(block[2]), fs.ModePerm); err != nil {
						t.Fatal(err)
					}
					modelled(t, "shown.yaml")
					ran++
				}
				for _, line := range commandText.FindAllStringSubmatch(block[2], -1) {
					if block[1] == "sh" {
						arguments, _, _ := strings.Cut(line[1]+line[2], " > ")
						invoke(t, map[string]string{"LOADGEN_TARGET": "model"},
							strings.Fields(arguments)...).expect(t, statusPassed)
						ran++
					}
				}
			}
		})
	}
	if ran < 10 {
		t.Errorf("only %d examples were found", ran)
	}
}

// Commands that need a server cannot be run here, but their flags can be checked.
func TestTheManualNamesOnlyWhatExists(t *testing.T) {
	flagsOf := map[string]*pflag.FlagSet{}
	for _, c := range commands {
		flagsOf[c.name] = pflag.NewFlagSet(c.name, pflag.ContinueOnError)
		c.define(flagsOf[c.name])
	}
	makefile := readText(t, "../Makefile")
	pages := manual(t)
	for path, text := range pages {
		for _, line := range commandText.FindAllStringSubmatch(text, -1) {
			for _, flag := range flagName.FindAllStringSubmatch(line[2], -1) {
				if flags := flagsOf[line[1]]; flags == nil || flags.Lookup(flag[1]) == nil {
					t.Errorf("%s: loadgen %s has no --%s", path, line[1], flag[1])
				}
			}
		}
		for _, target := range makeTarget.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(makefile, "\n"+target[1]+":") {
				t.Errorf("%s: make has no target %s", path, target[1])
			}
		}
		for _, link := range pageLink.FindAllStringSubmatch(text, -1) {
			linked := path
			if link[1] != "" {
				linked = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(linked); err != nil || link[2] != "" && !hasAnchor(pages[linked], link[2]) {
				t.Errorf("%s: the link %s leads nowhere", path, link[0][1:])
			}
		}
	}
}

func hasAnchor(page, anchor string) bool {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		if strings.NewReplacer(" ", "-", ",", "", "`", "", "'", "").Replace(strings.ToLower(title[1])) == anchor {
			return true
		}
	}
	return false
}
