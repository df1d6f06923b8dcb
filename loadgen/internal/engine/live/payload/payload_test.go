package payload

import (
	"encoding/json"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const text = `
container: {throughput: 12000}
items:
  size: 2KB
  indexed: 20
  fields:
    'odd"name]': {values: ["x' OR 1=1 --"]}
    address.zip: {values: [7]}
    address.note: {values: [a], missing: 100%}
    filler: {values: [mine]}
    at: {time: true}
operations:
  write: {kind: create, share: 50%}
  find: {kind: query, share: 50%, where: ['odd"name]', address.note], since: {at: 1h}, order_by: at desc, limit: 3}
load:
  - {for: 1s, rate: 100}
keys:
  spread: "{address.note}-{random(2)}"
`

// first returns the first operation of a kind, routed.
func first(t *testing.T, kind scenario.Kind) (*Writer, *design.Container, *traffic.Op) {
	t.Helper()
	s, err := scenario.Parse("test.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	s, source, err := traffic.New(s)
	if err != nil {
		t.Fatal(err)
	}
	stream, err := source.Open(traffic.Pace{Load: 1, Scale: 1})
	if err != nil {
		t.Fatal(err)
	}
	op := new(traffic.Op)
	for stream.Next(op) && op.Actions[0].Kind != kind {
		continue
	}
	return NewWriter(s, &s.Designs[0].Containers[0].Key), design.New(s, source, s.Designs[0]).Containers[0], op
}

func leaves(value any) (count int) {
	switch v := value.(type) {
	case map[string]any:
		for _, child := range v {
			count += leaves(child)
		}
		return count
	case []any:
		return len(v)
	}
	return 1
}

func TestDocumentHasItsFieldsSizeAndIndexedValues(t *testing.T) {
	w, c, op := first(t, scenario.Create)
	key := c.NewNamer().Values(&op.Actions[0].Item)
	item := w.Item(&op.Actions[0], key, 1)
	var doc map[string]any
	if err := json.Unmarshal(item.Body, &doc); err != nil {
		t.Fatal(err)
	}
	address, _ := json.Marshal(doc["address"])
	if len(item.Body) != 2048 || leaves(doc) != 20 || doc["id"] != item.ID || doc["pk"] != key[0].Str ||
		doc[`odd"name]`] != "x' OR 1=1 --" || doc["filler"] != "mine" || string(address) != `{"zip":7}` {
		t.Errorf("%d bytes and %d values: %.400s", len(item.Body), leaves(doc), item.Body)
	}
}

func TestQueryKeepsUsersTextOutOfItsSyntax(t *testing.T) {
	w, c, op := first(t, scenario.Query)
	query := w.Query(op, &c.NewRouter().Route(op).Calls[0])
	const want = `SELECT TOP 3 * FROM c WHERE c["odd\"name]"] = @p0 AND NOT IS_DEFINED(c["address"]["note"]) ` +
		`AND c["pk"] IN (@p1, @p2) AND c["at"] >= @p3 ORDER BY c["at"] DESC`
	if query.Text != want {
		t.Errorf("got  %s\nwant %s", query.Text, want)
	}
	values, _ := json.Marshal(query.Parameters[:3])
	if string(
		values) != `[{"name":"@p0","value":"x' OR 1=1 --"},{"name":"@p1","value":"-0"},{"name":"@p2","value":"-1"}]` {
		t.Errorf("parameters %s", values)
	}
}
