package main

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"cosmos-loadgen/loadgen/internal/input/fit"
)

var scenarioSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	return jsonschema.NewCompiler().Compile("../scenarios/scenario.schema.json")
})

// schemaFault returns what an editor would hold against a scenario.
func schemaFault(t *testing.T, text string) error {
	t.Helper()
	schema, err := scenarioSchema()
	if err != nil {
		t.Fatal(err)
	}
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(data)))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(document)
}

func TestSchemaAcceptsOurScenarios(t *testing.T) {
	t.Parallel()
	shipped, _ := filepath.Glob("../scenarios/*.yaml")
	cases, _ := filepath.Glob("testdata/cases/*.yaml")
	if len(shipped) == 0 || len(cases) == 0 {
		t.Fatal("no scenarios were found")
	}
	for _, path := range slices.Concat(shipped, cases) {
		if err := schemaFault(t, readText(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestSchemaRefusesMistakes(t *testing.T) {
	for _, edit := range [][]string{{"zipf:", "zipff:"}, {"kind: read", "kind: fetch"}, {"for: 24h", "for: 24"},
		{"share: 60%", "share: 60"}} {
		if schemaFault(t, edited(t, fit.Starter, edit...)) == nil {
			t.Errorf("%q is accepted", edit[1])
		}
	}
}
