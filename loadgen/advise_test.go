package main

import (
	"regexp"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// proposedLines returns what advise says to paste.
func proposedLines(t *testing.T, ran invocation) string {
	t.Helper()
	_, lines, _ := strings.Cut(ran.stdout, "paste its lines under keys:\n")
	return lines
}

var keysBlock = regexp.MustCompile(`(?m)^keys:\n(  .*\n)+`)

func TestProposalsCanBePastedAndPass(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	// Between them these have every rule: batches, changing fields, ids within a stream, and growth.
	for _, name := range []string{"orders", "help-desk", "event-store", "iot"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// With only a poor key listed, the good ones must be found.
			text := keysBlock.ReplaceAllLiteralString(readText(t, "../scenarios/"+name+".yaml"),
				"keys:\n  poor: \"{random(1)}\"\n")
			ran := invoke(t, nil, "advise", writeScenario(t, text))
			ran.expect(t, statusPassed, "is the best key: create a container with", "paste its lines")
			result := modelled(t,
				writeScenario(t, keysBlock.ReplaceAllLiteralString(text, "keys:"+proposedLines(t, ran))), noSizing...)
			for _, key := range result.Keys {
				if !key.Pass {
					t.Errorf("the proposal %s fails with %+v", key.Expression, key.Reasons)
				}
			}
		})
	}
}

func TestAdviseSaysWhenOnlyThroughputHelps(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	text := strings.NewReplacer("rate: 150", "rate: 400", "  by-id: /id\n", "").Replace(smallScenario)
	invoke(t, nil, "advise", writeScenario(t, text)).expect(t, statusGateFailed, "would with more throughput",
		"by-id: /id")
}
