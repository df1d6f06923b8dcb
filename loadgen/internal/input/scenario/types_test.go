package scenario

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const twoVersions = `
items:
  type_property: docType
  fields:
    pk: {distinct: 10}
    linePk: {distinct: 500, property: pk}
  types:
    order: {share: 20%, has: [pk], ttl: -1}
    line: {share: 80%, has: [linePk]}
operations:
  open: {kind: read, type: order, share: 100%, knows: [id], then: [lines]}
  lines: {sql: "SELECT * FROM c WHERE c.docType = 'line' AND c.pk = @pk"}
load: [{for: 1s, rate: 1}]
designs:
  apart:
    containers: {orders: {key: /docType, types: [order]}, lines: {key: /linePk}}
  embedded:
    without: [line]
    containers: {orders: {key: /pk}}
    operations: {open: {then: []}}
`

func TestFieldsOfOnePropertyGoByTheirType(t *testing.T) {
	s, err := Parse("s.yaml", strings.NewReader(twoVersions))
	if err != nil {
		t.Fatal(err)
	}
	if known := s.Items.Names(s.Operations[1].Knows); !slices.Equal(known, []string{"type", "linePk"}) {
		t.Errorf("the query knows %v", known)
	}
	apart := s.Designs[0].Containers
	paths := append(apart[0].Key.Paths(), apart[1].Key.Paths()...)
	if !slices.Equal(paths, []string{"/docType", "/pk"}) {
		t.Errorf("the keys' paths are %v", paths)
	}
	if order := s.Items.Types[0]; order.TTL != 0 || !order.TTLPerItem || s.Items.Types[1].TTLPerItem {
		t.Errorf("the types are %+v", s.Items.Types)
	}
	if held := s.Designs[1].Containers[0].Types; !slices.Equal(held, []bool{true, false}) {
		t.Errorf("without lines, the container holds %v", held)
	}
}

func TestNothingRunsOnATypeThatADesignIsWithout(t *testing.T) {
	for old, changed := range map[string]string{"{open: {then: []}}": "{}", "read, type: order,": "read,"} {
		_, err := Parse("s.yaml", strings.NewReader(strings.Replace(twoVersions, old, changed, 1)))
		if err == nil || !strings.Contains(err.Error(), "s.yaml:18: embedded is without line, which ") {
			t.Errorf("with %s the fault is %v", changed, err)
		}
	}
}

func TestErrorsAboutTypesNameTheRightLineAndProperty(t *testing.T) {
	sample := filepath.Join(t.TempDir(), "orders.jsonl")
	if err := os.WriteFile(sample, []byte(`{"id": "1", "docType": "order", "pk": "a"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	const apart = "containers: {orders: {key: /docType, types: [order]}, lines: {key: /linePk}}"
	for want, edit := range map[string][2]string{
		`has "docType": "line"`: {"  fields:", "  sample: " + sample + "\n  fields:"},
		"s.yaml:18: more would hold nothing": {
			apart, "containers:\n      all: {key: /id}\n      more: {key: /id}\n      last: {key: /id, copy_of: all}",
		},
	} {
		_, err := Parse("s.yaml", strings.NewReader(strings.Replace(twoVersions, edit[0], edit[1], 1)))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
