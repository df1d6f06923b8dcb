package store

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/report/compare"
	"cosmos-loadgen/internal/result"
)

// dated matches the name of a night. A modelled result holds no time, and a file's own is lost in copying.
var dated = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)

// nightOf names a result's night by its subfolder or else its label. It is "" for a result that is in no trend.
func nightOf(file string, r *result.Result) string {
	if r.Run.Anonymized || r.Shard != nil || r.Target.Kind == result.TargetProxy {
		return ""
	}
	if folder, _, inFolder := strings.Cut(file, "/"); inFolder {
		return folder
	}
	if dated.MatchString(r.Run.Label) {
		return r.Run.Label
	}
	return ""
}

// nightsByScenario gives each scenario's nights, the earliest first.
func nightsByScenario(found []listed) map[string][]compare.Night {
	byNight := func(a, b listed) int { return cmp.Compare(a.night, b.night) }
	all := map[string][]compare.Night{}
	for _, f := range slices.SortedStableFunc(slices.Values(found), byNight) {
		if f.night == "" {
			continue
		}
		nights := all[f.result.Scenario.Name]
		if len(nights) == 0 || nights[len(nights)-1].Name != f.night {
			nights = append(nights, compare.Night{Name: f.night})
		}
		last := &nights[len(nights)-1]
		last.Runs = append(last.Runs, f.result)
		all[f.result.Scenario.Name] = nights
	}
	return all
}
