package anonymize

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/setting"
	"cosmos-loadgen/internal/testsupport/sample"
	"cosmos-loadgen/scenarios"
)

// fieldsToDeclare collects the fields under a type that could hold text.
func fieldsToDeclare(t reflect.Type, seen map[reflect.Type]bool, found map[string]bool) {
	switch {
	case seen[t] || isOpaque(t):
	case t.Kind() == reflect.Struct:
		seen[t] = true
		for field := range t.Fields() {
			if field.IsExported() && needsTreatment(field.Type) {
				found[fieldPath(t, field)] = true
			}
			fieldsToDeclare(field.Type, seen, found)
		}
	case slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, t.Kind()):
		fieldsToDeclare(t.Elem(), seen, found)
	}
}

func wantDeclared[T any](t *testing.T, found map[string]bool, list map[string]T, where string) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if _, declared := list[name]; !declared {
			t.Errorf("anonymizing drops %q until it has a line in %s", name, where)
		}
	}
	for name := range list {
		if !found[name] {
			t.Errorf("%s has a needless line for %q", where, name)
		}
	}
}

func TestEveryFieldOfAResultIsDeclared(t *testing.T) {
	found := map[string]bool{}
	fieldsToDeclare(reflect.TypeFor[result.Result](), map[reflect.Type]bool{}, found)
	wantDeclared(t, found, resultFields, "fields.go")
}

// settingsToDeclare collects a schema's settings, each under the definition or the setting that holds it.
func settingsToDeclare(node any, owner string, found map[string]bool) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			settingsToDeclare(item, owner, found)
		}
	case map[string]any:
		for keyword, value := range node {
			children, _ := value.(map[string]any)
			switch keyword {
			case "if", "then", "else", "default", "examples", "x-takes":
			case "properties", "$defs":
				for name, child := range children {
					if keyword == "properties" {
						found[owner+"."+name] = true
					}
					settingsToDeclare(child, name, found)
				}
			default:
				settingsToDeclare(value, owner, found)
			}
		}
	}
}

func TestEverySettingOfAScenarioIsDeclared(t *testing.T) {
	var schema any
	sample.Must(0, json.Unmarshal([]byte(scenarios.Schema), &schema))
	found := map[string]bool{}
	settingsToDeclare(schema, "scenario", found)
	rules := map[string]rule{}
	for name, section := range setting.Sections() {
		for _, s := range section.Settings {
			if apply := ruleOf(s); apply != nil {
				rules[name+"."+s.Name] = apply
			}
		}
	}
	wantDeclared(t, found, rules, "the schema with an x-privacy that ruleOf knows")
}

func TestWhatIsNotDeclaredIsDropped(t *testing.T) {
	type later struct {
		SQL      string
		Document json.RawMessage
		Anything any
		ByName   map[string]int
		Inner    []*later
		RU       float64
		Hot      map[int]result.Value
	}
	inner := later{
		"secret", json.RawMessage(`"secret"`), "secret", map[string]int{"secret": 1}, nil, 2.5,
		map[int]result.Value{1: `"secret"`},
	}
	outer := inner
	outer.Inner = []*later{&inner}
	got := string(sample.Must(json.Marshal(newAliases().copy(reflect.ValueOf(outer), nil).Interface())))
	if strings.Contains(got, "secret") || strings.Count(got, `"RU":2.5,"Hot":{"1":"value-1"}`) != 2 {
		t.Errorf("got %s", got)
	}
	r := sample.New(sample.Tiny)
	r.Scenario.Text = "operations: {find: {kind: query, later: secret, share: {a: secret}}}\nsecret: 1\n"
	if got := Result(r).Scenario.Text; strings.Contains(got, "secret") || !strings.Contains(got, "kind: query") {
		t.Errorf("got %s", got)
	}
}

func TestInheritedContainersKeepTheirPlace(t *testing.T) {
	r := sample.New(sample.Tiny)
	r.Scenario.Text = "designs: {split: {containers: {<<: {old: {key: /id}}, new: {key: /id}}}}\n"
	sample.WantParts(t, Result(r).Scenario.Text, "old:\n        key: /id\n      new:")
}
