package scenario

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/setting"
	"cosmos-loadgen/loadgen/internal/input/table"
	"cosmos-loadgen/scenarios"
)

func TestSchemaHasTheParsersWords(t *testing.T) {
	schema, _ := document.Read(scenarios.Schema)
	same := func(section, name string, inParser []string) {
		words := schema.Get("$defs").Get(section).Get("properties").Get(name).Get("enum").Items
		a := slices.Sorted(slices.Values(list.Map(words, (*document.Node).ValueText)))
		b := slices.Sorted(slices.Values(inParser))
		if !slices.Equal(a, b) {
			t.Errorf("%s: the schema has %v, and the parser %v", name, a, b)
		}
	}
	same("operation", "kind", list.Map(kinds, func(k Kind) string { return string(k) }))
	same("trace", "dates", list.Map(table.AllDates, func(d table.Dates) string { return string(d) }))
}

func TestADesignsContainerTakesAllOfAContainersSettings(t *testing.T) {
	for _, name := range setting.In("container").Names() {
		if !slices.Contains(setting.In("named_container").Names(), name) {
			t.Errorf("the schema's named_container lacks %s", name)
		}
	}
}

// A setting that the schema alone knows would be accepted, and do nothing.
func TestEverySettingIsReadAndDescribed(t *testing.T) {
	joined := func(pattern string) string {
		paths, _ := filepath.Glob(pattern)
		var all strings.Builder
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasSuffix(path, "_test.go") {
				all.Write(text)
			}
		}
		return all.String()
	}
	readers, manual := joined("*.go"), joined("../../../../docs/*.md")
	for section, settings := range setting.Sections() {
		for _, name := range settings.Names() {
			if !strings.Contains(readers, `"`+name+`"`) {
				t.Errorf("no reader asks for %s.%s", section, name)
			}
			if !regexp.MustCompile("[`. {\n]" + name + "[`:.]").MatchString(manual) {
				t.Errorf("no page of the manual shows %s.%s", section, name)
			}
		}
	}
}
