package prose

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// indexText says what another indexing policy would save under the key that the verdict names.
func indexText(r *result.Result) string {
	k := cmp.Or(keyToBuy(r), result.NamedKey(r, r.Verdict.Best))
	if k == nil {
		return ""
	}
	return sentences(list.Map(k.IndexSavings, result.IndexSaving.Sentence)...)
}

// refusalTexts names the queries that the service would not run, once each.
func refusalTexts(r *result.Result) []string {
	var texts []string
	for i := range r.Keys {
		for _, q := range r.Keys[i].Queries {
			text := "Query " + format.ShortName(q.Operation) + ": " + q.Clause() + "."
			if q.Index == result.IndexRefuses && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
