package html

import (
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// finding is what there is to say of one key.
type finding struct {
	keyLabel
	Outcome, Expression string
	Cause               string
	Reasons             []string
	// Others are the lesser breaches of the same kinds.
	Others  []string
	Fix     string
	Exit    string
	Caveats []string
}

// findings covers the failing keys, and then those whose pass is qualified.
func findings(r *result.Result) []finding {
	const mostOthers = 30
	var failing, passing []finding
	for _, k := range result.RankedKeys(r) {
		f := finding{keyLabel: labelOf(r, k), Outcome: prose.KeyOutcome(r, k), Expression: k.Expression,
			Caveats: prose.Caveats(r, k)}
		if k.Pass || r.Target.Kind == result.TargetProxy && len(k.Reasons) == 0 {
			if len(f.Caveats) > 0 {
				passing = append(passing, f)
			}
			continue
		}
		f.Cause, f.Fix, f.Exit = prose.CauseText(k), prose.FixText(r, k), prose.MigrationText(r, k)
		f.Reasons = list.Map(prose.WorstReasons(k), prose.ReasonSentence)
		f.Others = slices.DeleteFunc(list.Map(prose.SortedReasons(k), prose.ReasonSentence), func(s string) bool {
			return slices.Contains(f.Reasons, s)
		})
		// A flaw in the design leads, since no throughput mends it.
		if len(f.Reasons) > 0 && !prose.WorstReasons(k)[0].Code.AboutLoad() {
			f.Cause, f.Reasons = f.Reasons[0], list.NonEmpty(append([]string{f.Cause}, f.Reasons[1:]...)...)
		}
		if extra := len(f.Others) - mostOthers; extra > 0 {
			f.Others = append(f.Others[:mostOthers], "The result file holds "+format.Count(extra)+" more.")
		}
		failing = append(failing, f)
	}
	return append(failing, passing...)
}
