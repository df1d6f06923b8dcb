package generator

import (
	"os"
	"strings"
	"testing"

	"cosmos-loadgen/internal/setting"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

func TestEveryScenarioIsValid(t *testing.T) {
	dir := t.TempDir()
	for _, scope := range []Scope{Everything, Runnable, Traceable} {
		for seed := range 300 {
			drawn := Draw(seed, scope)
			path, err := drawn.Write(dir, "drawn")
			if err != nil {
				t.Fatal(err)
			}
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if _, err := scenario.Parse(path, strings.NewReader(string(text))); err != nil {
				t.Fatalf("seed %d of scope %d: %v\n%s", seed, scope, err, text)
			}
		}
	}
}

func TestShrinkKeepsOnlyWhatMatters(t *testing.T) {
	shrunk := Shrink(Draw(1, Runnable), func(s Scenario) bool {
		return s.Document.Map("items").Map("fields").Map("at").Get("time") != nil
	}, 1000)
	if got, want := shrunk.Document.YAML(), "items:\n  fields:\n    at: {time: true}\n"; got != want {
		t.Errorf("it shrank to\n%swant\n%s", got, want)
	}
}

// noteUsed adds the settings that a value uses, whose maps are the named section.
func noteUsed(used map[string]bool, section string, value any) {
	switch value := value.(type) {
	case List:
		for _, item := range value {
			noteUsed(used, section, item)
		}
	case Map:
		for _, e := range value {
			used[section+"."+e.Name] = true
			known := setting.In(section).Get(e.Name)
			if known.NamePrivacy == "" {
				noteUsed(used, known.Section, e.Value)
				continue
			}
			named, _ := e.Value.(Map)
			for _, own := range named {
				noteUsed(used, known.Section, own.Value)
			}
		}
	}
}

func TestEverySettingIsDrawnOrExcused(t *testing.T) {
	used := map[string]bool{}
	for seed := range 300 {
		noteUsed(used, setting.Top, Draw(seed, Everything).Document)
	}
	for name, section := range setting.Sections() {
		for _, s := range section.Settings {
			if drawn := used[name+"."+s.Name]; drawn == (s.NotDrawn != "") {
				t.Errorf("%s.%s must be either drawn by Draw, and worked out by package reference, or have "+
					"x-not-drawn in the schema; drawn: %t", name, s.Name, drawn)
			}
		}
	}
}
