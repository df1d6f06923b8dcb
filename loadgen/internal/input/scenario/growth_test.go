package scenario

import (
	"errors"
	"testing"
)

func withGrowth(t *testing.T, growth string, edits ...string) *Scenario {
	t.Helper()
	s, err := parseEdited(append(edits, "keys:", "growth: "+growth+"\nkeys:")...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAHorizonIsInMonths(t *testing.T) {
	for text, days := range map[string]float64{"18M": 540, "18m": 540, "18 M": 540, "1y6M": 545, "47h60m": 2} {
		if got := withGrowth(t, "{per_day: 1M, horizon: "+text+"}").Growth.HorizonDays; got != days {
			t.Errorf("%s is %g days, want %g", text, got, days)
		}
	}
}

func TestOneSlipIsOneError(t *testing.T) {
	const batch = "write: {kind: batch, share: 70%, steps: [ad]}\n  add: {kind: create}"
	for _, edits := range [][]string{
		{"share: 70%", "shar: 70%"},
		{"share: 70%", "share: 70"},
		{"share: 70%", "share: "},
		{", share: 70%", ""},
		{"kind: create", "knd: create"},
		{"{kind: create, share: 70%}", "create"},
		{"  list:", "  write:"},
		{"kind: create", "kind: read, know: [id]"},
		{"write: {kind: create, share: 70%}", batch},
		{"write: {kind: create, share: 70%}", "write: {kind: create, shares: 70%}", "2000", "2000, plus: {write: 1}"},
		{"load:", "  import: {kind: create}\nload:", "2000", "2000, plus: {imprt: 1}"},
		{"size: 1KB", "types: {a: {share: 50%}, b: {size: 1KB}}"},
		{"size: 1KB", "types: {a: {share: 50%}, b: {shar: 50%}}"},
		{"size: 1KB", "types: {a: {share: 50%}, a: {share: 50%}}"},
		{"distinct: 500, hot: {Zürich: 80%}", "values: {a: 50%, a: 50%}"},
		{"distinct: 500, hot: {Zürich: 80%}", "values: {a: 50%, b: lots}"},
		{"30000", "30000, partitions: [25%, 25%, 25%, x]"},
		{"rate: 2000", "rat: 2000"},
	} {
		_, err := parseEdited(edits...)
		if errs, _ := errors.AsType[Errors](err); len(errs) != 1 {
			t.Errorf("%q gives:\n%v", edits, err)
		}
	}
}
