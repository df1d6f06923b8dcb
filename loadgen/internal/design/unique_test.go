package design_test

import (
	"testing"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// Most items are done, but the query picks an open one, and finds no other.
func TestAUniqueValueIsFoundWhereItsItemLies(t *testing.T) {
	_, calls := firstCalls(t, `
container: {throughput: 60000}
items:
  existing: 1000
  size: 1024KB
  fields: {status: {values: {open: 1%, done: 99%}}, ref: {unique: true}}
operations: {find: {kind: query, where: [ref], fields: {status: {values: [open]}}}}
load: [{for: 10s, rate: 10}]
keys: {status: /status}`)
	call := calls["status"]
	if !call.Gathered || cosmos.Decode(call.HomeName.Encoded)[0] != cosmos.Text("open") {
		t.Errorf("its match does not lie with the open items: %+v", call)
	}
}
