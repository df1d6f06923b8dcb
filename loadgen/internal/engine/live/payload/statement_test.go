package payload

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

func TestOwnSQLAndSamplesAreSentAsWritten(t *testing.T) {
	sample := filepath.Join(t.TempDir(), "items.json")
	document := `{"id": "1", "tenant": "old", "address": {"zip": 1, "city": "Bern"}, "tags": ["x", "y"], "_etag": "e"}`
	if err := os.WriteFile(sample, []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	const typed = "select * from root r where r.tenant = @t and ARRAY_CONTAINS(r.tags, @tag)"
	s, err := scenario.Parse("s.yaml", strings.NewReader(fmt.Sprintf(`
items: {sample: %q, fields: {tenant: {values: [acme]}, address.zip: {values: [7]}}}
operations: {put: {kind: create, share: 50%%}, find: {share: 50%%, page: 7, sql: %q}}
load: [{for: 1s, rate: 20}]
keys: {k: "{tenant}_{random(2)}"}`, sample, typed)))
	if err != nil {
		t.Fatal(err)
	}
	s, source, err := traffic.New(s)
	if err != nil {
		t.Fatal(err)
	}
	d := design.All(s, source)[0].Containers[0]
	w, pk := NewWriter(s, d.Key), d.Key.Levels[0].Property[0]
	var got [2]string
	err = traffic.Each(t.Context(), source, traffic.Pace{Load: 1, Scale: 1}, func(op *traffic.Op) {
		if action := &op.Actions[0]; op.Operation == 0 {
			var item map[string]any
			_ = json.Unmarshal(w.Item(action, d.NewNamer().Values(&action.Item), 1).Body, &item)
			got[0] = fmt.Sprint(len(item), item["tenant"], item["address"], item["tags"])
			return
		}
		query := w.Query(op, &d.NewRouter().Route(op).Calls[0])
		got[1] = fmt.Sprintf("%s %s %d", query.Text, query.Parameters, query.PageItems)
	})
	want := [2]string{
		"5acmemap[city:Bern zip:7] [x y]",
		typed + " AND r." + pk + ` IN (@key1_1, @key1_2) ` +
			`[{@t "acme"} {@tag "x"} {@key1_1 "acme_0"} {@key1_2 "acme_1"}] 7`,
	}
	if err != nil || got != want {
		t.Errorf("%v: got\n%q, want\n%q", err, got, want)
	}
}
