package scenario_test

import (
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/setting"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/scenarios"
)

const (
	withDefaults = `
container: {throughput: 1000}
items: {fields: {user: {distinct: 10}}, types: {post: {share: 100%}}}
operations:
  put: {kind: upsert, share: 50%, then: [{do: count}]}
  count: {kind: query, share: 50%, where: [user], aggregate: true}
load: [{for: 24h, rate: 1}]
keys: {user: /user}
growth: {per_day: 1}
`
	tracedWithDefaults = `
trace: {file: rows.csv, time: at}
operations: {put: {kind: create}}
keys: {user: /user}
`
)

func TestStatingTheSchemasDefaultChangesNothing(t *testing.T) {
	folder := t.TempDir()
	const rows = "at,user\n2026-01-05T10:00:00Z,a\n2026-01-05T10:00:01Z,b\n"
	if err := os.WriteFile(filepath.Join(folder, "rows.csv"), []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	parse := func(text string, set ...string) *scenario.Scenario {
		s, err := scenario.Parse(filepath.Join(folder, "test.yaml"), strings.NewReader(text), set...)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	// Only what is said of guesses may differ.
	same := []cmp.Option{
		cmpopts.IgnoreFields(scenario.Scenario{}, "Text", "Set", "Digest", "Notes"),
		cmpopts.IgnoreFields(scenario.Items{}, "Counted"),
		cmpopts.IgnoreFields(scenario.Type{}, "IndexedStated"),
		cmpopts.IgnoreFields(scenario.QuerySettings{}, "RateStated"),
		cmpopts.AcyclicTransformer("spelt", func(f scenario.Field) scenario.Field {
			f.Property = strings.Join(f.Path(), "/")
			return f
		}),
		cmp.FilterPath(func(path cmp.Path) bool {
			field, is := path.Last().(cmp.StructField)
			return is && !token.IsExported(field.Name())
		}, cmp.Ignore()),
	}
	for path := range defaultsInSchema {
		text := withDefaults
		if strings.HasPrefix(path, "trace.") {
			text = tracedWithDefaults
		}
		if diff := cmp.Diff(parse(text), parse(text, path), same...); diff != "" {
			t.Errorf("%s changes the scenario:\n%s", path, diff)
		}
	}
}

// defaultsInSchema yields each as PATH=VALUE.
func defaultsInSchema(yield func(string) bool) {
	places := map[string]string{
		setting.Top: "", "field": "items.fields.user.",
		"step": "operations.put.then[0].", "operation": "operations.put.",
	}
	schema, _ := document.Read(scenarios.Schema)
	for _, section := range schema.Get("$defs").Add(setting.Top, schema).Entries {
		place, known := places[section.Key.Text]
		if !known {
			place = section.Key.Text + "."
		}
		settings := section.Value.Get("properties")
		if settings == nil {
			continue
		}
		for _, own := range settings.Entries {
			// Only a query has this one.
			path := strings.Replace(place+own.Key.Text, "put.ru_per_1000", "count.ru_per_1000", 1)
			if usual := own.Value.Get("default"); usual != nil && !yield(path+"="+usual.Text) {
				return
			}
		}
	}
}

func TestAFurtherChangeKeepsTheFlagsThatCameBefore(t *testing.T) {
	text := strings.NewReplacer("growth: {per_day: 1}\n", "", "24h", "1min").Replace(withDefaults)
	s, err := scenario.Parse("test.yaml", strings.NewReader(text), "seed=2", "name=x", "growth.traffic=3x")
	if err == nil {
		s, err = s.Changed([]string{"name=y"})
	}
	if err != nil || s.Seed != 2 || s.Name != "y" || s.Growth.Traffic != 3 {
		t.Errorf("got %+v: %v", s, err)
	}
}
