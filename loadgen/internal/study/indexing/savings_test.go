package indexing_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/study/indexing"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

func TestSavingsFollowFromTheCharges(t *testing.T) {
	sample := filepath.Join(t.TempDir(), "items.json")
	if err := os.WriteFile(sample, []byte(`{"k": "a", "n": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	const results = 20 * (0.024 + 0.035)
	for operation, want := range map[string]struct {
		change result.IndexChange
		share  float64
	}{
		// Ten of thirteen values go; k, id and _ts stay.
		"kind: create": {result.IndexLean, 10 * 0.4 / (4.95 + 13*0.4)},
		`sql: "SELECT TOP 20 * FROM c WHERE c.k = @k ORDER BY c.at"`: {
			result.IndexComposite, 1 - (2.8+results)/(2.8+results*(44.28-2.8)/(8.86-2.8)),
		},
	} {
		for _, listed := range []string{"keys: {k: /k}", "designs: {k: {containers: {only: {key: /k}}}}"} {
			designs := scenariotest.Designs(t, fmt.Sprintf(`
container: {throughput: 1000, indexing: {}}
items: {sample: %q, size: 1KB, fields: {k: {distinct: 10}}}
operations: {op: {%s}}
load: [{for: 1s, rate: 50}]
%s`, sample, operation, listed))
			savings, err := indexing.Savings(t.Context(), designs[0], 1)
			if err != nil || len(savings) != 1 || savings[0].Change != want.change {
				t.Fatalf("%s: %v, %+v", operation, err, savings)
			}
			scenariotest.Within(t, operation, savings[0].Share, want.share, 1e-6)
		}
	}
}
