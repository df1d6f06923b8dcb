package junit

import (
	"encoding/xml"
	"slices"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

func TestJUnitFailsOnlyTheGate(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*result.Result)
		failing []string
		errors  int
	}{
		"some key passes":       {change: func(*result.Result) {}},
		"the chosen key passes": {change: func(r *result.Result) { r.Verdict.Chosen = new("by-player") }},
		"the chosen key fails": {func(r *result.Result) {
			r.Verdict.Chosen = new("by-day")
		}, []string{"leaderboard", "leaderboard.by-day"}, 0},
		"no key passes": {sample.NoKeyPasses,
			[]string{"leaderboard", "leaderboard.by-board", "leaderboard.by-day"}, 0},
		"not valid":  {func(r *result.Result) { r.Valid = false }, nil, 1},
		"incomplete": {func(r *result.Result) { sample.NoKeyPasses(r); r.Complete = false }, nil, 1},
	} {
		r := sample.New(sample.Ordinary)
		c.change(r)
		var file junitFile
		sample.Must(0, xml.Unmarshal([]byte(sample.Render(t, Write, r)), &file))
		var failing []string
		for _, testCase := range file.Suite.Cases {
			if testCase.Failure != nil {
				failing = append(failing, testCase.Class)
			}
		}
		const limits = 10
		if file.Failures != len(failing) || !slices.Equal(slices.Compact(failing), c.failing) ||
			file.Errors != c.errors || file.Tests != 2+limits*len(r.Keys) {
			t.Errorf("%s: %+v, failing %v", name, file.junitCounts, failing)
		}
	}
}
