package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

const oddName = "o'd\"d \\ ${a} $${b} %{c} é😀"

const exportedDesign = `
container: {mode: autoscale}
items:
  existing: 10000
  fields: {user: {distinct: 5000}, at: {time: true}}
growth: {per_day: 10, horizon: 30d, ttl: 2d}
operations:
  write: {kind: create, share: 90%}
  list: {kind: query, share: 10%, where: [user], order_by: at desc, limit: 5}
load: [{for: 10s, rate: 20}]
designs:
  three:
    containers:
      "o'd\"d \\ ${a} $${b} %{c} é😀": {key: [/user, /id]}
      copy:
        key: /user
        copy_of: "o'd\"d \\ ${a} $${b} %{c} é😀"
        indexing: {includedPaths: [{path: "/*"}], excludedPaths: [{path: "/\"a\nb${c}\"/?"}]}
      index: {key: /user, index_of: "o'd\"d \\ ${a} $${b} %{c} é😀"}
`

// terraformOf parses an export with HashiCorp's library, and returns its resources.
func terraformOf(t *testing.T, args ...string) []*hclsyntax.Block {
	t.Helper()
	ran := invoke(t, nil, append([]string{"export", "--as", "terraform"}, args...)...)
	ran.expect(t, statusPassed)
	file, faults := hclsyntax.ParseConfig([]byte(ran.stdout), "main.tf", hcl.InitialPos)
	if faults.HasErrors() {
		t.Fatalf("%v\n%s", faults, ran.stdout)
	}
	return blocksOf(file.Body.(*hclsyntax.Body), "resource")
}

func blocksOf(body *hclsyntax.Body, kind string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(body.Blocks), func(b *hclsyntax.Block) bool { return b.Type != kind })
}

func attribute(t *testing.T, block *hclsyntax.Block, name string, creating bool) cty.Value {
	t.Helper()
	variables := map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{"creating": cty.BoolVal(creating)})}
	value, faults := block.Body.Attributes[name].Expr.Value(&hcl.EvalContext{Variables: variables})
	if faults.HasErrors() {
		t.Fatal(faults)
	}
	return value
}

func TestExportedTerraformHoldsTheDesign(t *testing.T) {
	resources := terraformOf(t, writeScenario(t, exportedDesign))
	if len(resources) != 3 {
		t.Fatalf("%d resources", len(resources))
	}
	owner, policy := resources[0], blocksOf(resources[1].Body, "indexing_policy")[0]
	index := attribute(t, resources[2], "body", false).GetAttr("properties").GetAttr("resource")
	composite := blocksOf(blocksOf(owner.Body, "indexing_policy")[0].Body, "composite_index")[0]
	for _, c := range [][2]cty.Value{
		{attribute(t, owner, "name", false), cty.StringVal(oddName)},
		{attribute(t, owner, "partition_key_kind", false), cty.StringVal("MultiHash")},
		{attribute(t, owner, "default_ttl", false), cty.NumberIntVal(2 * 86400)},
		{attribute(t, composite.Body.Blocks[1], "order", false), cty.StringVal("Descending")},
		{attribute(t, blocksOf(policy.Body, "excluded_path")[0], "path", false), cty.StringVal("/\"a\nb${c}\"/?")},
		{index.GetAttr("materializedViewDefinition").GetAttr("sourceCollectionId"), cty.StringVal(oddName)},
	} {
		if !c[0].RawEquals(c[1]) {
			t.Errorf("got %#v, want %#v", c[0], c[1])
		}
	}
}

func TestExportBuysWhatTheReportSays(t *testing.T) {
	// 8,000 RU/s fit one partition, but a manual container is created with one for each 6,000.
	path := writeScenario(t, `
items: {existing: 1000, fields: {tenant: {values: [a]}}}
operations: {write: {kind: create, ru: 10}}
load: [{for: 10s, rate: 800}]
keys: {tenant: /tenant}`)
	need := modelled(t, path).Keys[0].Sizing.NewContainer
	container := terraformOf(t, path)[0]
	for creating, want := range map[bool]float64{true: 6000, false: *need.RUNeeded} {
		if got := attribute(t, container, "throughput", creating); !got.RawEquals(cty.NumberFloatVal(want)) {
			t.Errorf("creating is %v: got %#v, want %v", creating, got, want)
		}
	}
}

func TestExportedBicepKeepsNamesAsText(t *testing.T) {
	ran := invoke(t, nil, "export", "--as", "bicep", writeScenario(t, exportedDesign))
	ran.expect(t, statusPassed, `name: 'o\'d"d \\ \${a} \$\${b} %{c} \u{E9}\u{1F600}'`, `path: '/"a\u{A}b\${c}"/?'`,
		"defaultTtl: 172800", "maxThroughput: 1000", "dependsOn: [ container1_o_d_d_a_b_c ]")
}

func TestExportOfAFailingKey(t *testing.T) {
	path := writeScenario(t, `
items: {existing: 1000, fields: {tenant: {values: [a]}}}
operations: {write: {kind: create, ru: 100}}
load: [{for: 2s, rate: 500}]
keys: {tenant: /tenant}`)
	invoke(t, nil, "export", "--as", "python", path).expect(t, statusGateFailed, "no key passes")
	invoke(t, nil, "export", "--as", "python", "--key", "tenant", path).expect(t, statusPassed, "fails the scenario")
	ran := invoke(t, nil, "export", "--as", "bicep", "--key", "tenant", path)
	ran.expect(t, statusGateFailed, "no manual container can serve tenant")
	if strings.TrimSpace(ran.stdout) != "" {
		t.Errorf("it printed %s", ran.stdout)
	}
}

func TestReportsEndWithAnExportThatRuns(t *testing.T) {
	out, path := t.TempDir(), writeScenario(t, scenariotest.OneTenant)
	invoke(t, nil, "run", "--target", "model", "--load", "0.75", "--out", out, path).expect(t, statusPassed)
	command := "export --as bicep --key id --load 0.75 " + path
	for _, form := range []string{"*.md", "test*.html"} {
		files, _ := filepath.Glob(filepath.Join(out, form))
		if len(files) == 0 || !strings.Contains(readText(t, files[0]), "loadgen "+command) {
			t.Errorf("%v lacks %s", files, command)
		}
	}
	invoke(t, nil, strings.Fields(command)...).expect(t, statusPassed, "'/id'")
}
