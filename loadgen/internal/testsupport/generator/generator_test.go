package generator

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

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

const (
	onlyText      = "it moves no figure"
	onlyReading   = "it says how a file is read, which the tests of input/table cover"
	asAtTheTop    = "one parser reads it for the top-level container too, where it is drawn"
	needsPolicies = "the reference has no reading of its own of indexing policies and sample documents"
)

// notDrawn gives the reason for each setting that no scenario has, by its place in the schema.
var notDrawn = map[string]string{
	"scenario.version":     onlyText,
	"scenario.name":        onlyText,
	"scenario.description": onlyText,
	"scenario.guessed":     onlyText,
	"scenario.chosen":      onlyText,
	"prices.currency":      onlyText,

	"container.indexing":       needsPolicies,
	"named_container.indexing": needsPolicies,
	"items.sample":             needsPolicies,
	"type.sample":              needsPolicies,

	"named_container.consistency": asAtTheTop,
	"named_container.burst":       asAtTheTop,
	"named_container.slack":       asAtTheTop,
	"named_container.scaling":     asAtTheTop,
	"named_container.regions":     asAtTheTop,

	"trace.rows":      onlyReading,
	"trace.dates":     onlyReading,
	"trace.decimal":   onlyReading,
	"trace.container": onlyReading,
	"trace.spread":    onlyReading,
	"trace.max_gap":   onlyReading,
	"trace.batch":     "the reference replays a trace row by row",

	"limits.lag": "the reference does not follow a change from a source's feed to its copy, so it has no lag",
}

// schemaNode is as much of a JSON schema as leads to the settings.
type schemaNode struct {
	Ref                  string                 `json:"$ref"`
	Defs                 map[string]*schemaNode `json:"$defs"`
	Properties           map[string]*schemaNode
	AdditionalProperties json.RawMessage
	Items                *schemaNode
	AnyOf                []*schemaNode
}

// note adds the settings that a value uses. The node belongs to the named definition.
func (root *schemaNode) note(used map[string]bool, definition string, node *schemaNode, value any) {
	if node == nil {
		return
	}
	if name, found := strings.CutPrefix(node.Ref, "#/$defs/"); found {
		root.note(used, name, root.Defs[name], value)
	}
	for _, choice := range node.AnyOf {
		root.note(used, definition, choice, value)
	}
	var anyName *schemaNode
	_ = json.Unmarshal(node.AdditionalProperties, &anyName) // false and absence both lead nowhere
	switch value := value.(type) {
	case List:
		for _, item := range value {
			root.note(used, definition, node.Items, item)
		}
	case Map:
		for _, e := range value {
			if setting := node.Properties[e.Name]; setting != nil {
				used[definition+"."+e.Name] = true
				root.note(used, definition, setting, e.Value)
			} else {
				root.note(used, definition, anyName, e.Value)
			}
		}
	}
}

func TestEverySettingIsDrawnOrExcused(t *testing.T) {
	text, err := os.ReadFile("../../../../scenarios/scenario.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	root := &schemaNode{}
	if err := json.Unmarshal(text, root); err != nil {
		t.Fatal(err)
	}
	used := map[string]bool{}
	for seed := range 300 {
		root.note(used, "scenario", root, Draw(seed, Everything).Document)
	}
	excused := maps.Clone(notDrawn)
	root.Defs["scenario"] = root
	for definition, node := range root.Defs {
		for name := range node.Properties {
			setting := definition + "." + name
			if used[setting] == (excused[setting] != "") {
				t.Errorf("%s must be either drawn or in notDrawn; drawn: %t", setting, used[setting])
			}
			delete(excused, setting)
		}
	}
	if len(excused) > 0 {
		t.Errorf("notDrawn lists %v, which the schema does not have", slices.Sorted(maps.Keys(excused)))
	}
}
