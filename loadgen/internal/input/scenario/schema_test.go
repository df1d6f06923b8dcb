package scenario

import (
	"slices"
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
