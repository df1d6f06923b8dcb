package table

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// WhatIfs has a column for each key that passes in any what-if, and a row for each what-if.
type WhatIfs struct {
	Keys []*result.Key
	Rows []WhatIfRow
}

// WhatIfRow is each key's cost in one what-if.
type WhatIfRow struct {
	Title, Detail string
	Cells         []WhatIfCell
}

// WhatIfCell is a cost, or a word for a key that has none.
type WhatIfCell struct {
	Text         string
	Best, Breaks bool
}

// WhatIfsOf begins with the scenario as it is written. It has no rows where no key can be recommended.
func WhatIfsOf(r *result.Result) (t WhatIfs) {
	whatIfs := r.Verdict.WhatIfs
	t.Keys = list.Where(result.RankedKeys(r), func(k *result.Key) bool {
		return k.Pass || slices.ContainsFunc(whatIfs, func(w result.WhatIf) bool { return w.Of(k.Name).Pass })
	})
	if len(whatIfs) == 0 || len(t.Keys) == 0 || result.Undecided(r) || !prose.HasGrounds(r) {
		return WhatIfs{}
	}
	row := func(title, detail string, best *string, costOf func(*result.Key) *float64) WhatIfRow {
		return WhatIfRow{title, detail, list.Map(t.Keys, func(k *result.Key) WhatIfCell {
			if cost := costOf(k); cost != nil {
				return WhatIfCell{Text: prose.Money(r, *cost), Best: result.NamedKey(r, best) == k}
			}
			return WhatIfCell{Text: "breaks", Breaks: true}
		})}
	}
	t.Rows = append(t.Rows, row("nothing changes", "", r.Verdict.Best, func(k *result.Key) *float64 {
		if k.Plan == nil || result.Breaks(k, result.ReasonStorage) {
			return nil
		}
		return k.Plan.Cost
	}))
	for _, w := range whatIfs {
		title, detail := prose.WhatIfTitle(&w)
		t.Rows = append(t.Rows, row(title, detail, w.Best, func(k *result.Key) *float64 { return w.Of(k.Name).Cost }))
	}
	return t
}
