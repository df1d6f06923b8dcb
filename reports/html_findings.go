package reports

import (
	"slices"
	"strings"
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
func findings(r *Result) []finding {
	const mostOthers = 30
	var failing, passing []finding
	for _, k := range r.rankedKeys() {
		f := finding{keyLabel: r.label(k), Outcome: r.outcome(k), Expression: k.Expression, Caveats: caveats(k)}
		if k.Pass {
			if len(f.Caveats) > 0 {
				passing = append(passing, f)
			}
			continue
		}
		f.Cause, f.Fix, f.Exit = causeText(k), strings.Join(fixes(r, k), " "), exitText(r, k)
		f.Reasons = mapped(k.worstReasons(), Reason.Sentence)
		f.Others = slices.DeleteFunc(mapped(k.sortedReasons(), Reason.Sentence), func(s string) bool { return slices.Contains(f.Reasons, s) })
		// A flaw in the design leads, since no throughput mends it.
		if len(f.Reasons) > 0 && !k.worstReasons()[0].Code.aboutLoad() {
			f.Cause, f.Reasons = f.Reasons[0], present(append([]string{f.Cause}, f.Reasons[1:]...)...)
		}
		if extra := len(f.Others) - mostOthers; extra > 0 {
			f.Others = append(f.Others[:mostOthers], "The result file holds "+Count(extra)+" more.")
		}
		failing = append(failing, f)
	}
	return append(failing, passing...)
}
