package html

import (
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

// whatIfsView is the table of what-ifs, and what else would change the answer.
type whatIfsView struct {
	Note  string
	Keys  []keyLabel
	Rows  []table.WhatIfRow
	Flips []string
}

func whatIfsViewOf(r *result.Result) *whatIfsView {
	t, flips := table.WhatIfsOf(r), prose.FlipTexts(r)
	if len(t.Rows)+len(flips) == 0 {
		return nil
	}
	keys := list.Map(t.Keys, func(k *result.Key) keyLabel { return labelOf(r, k) })
	return &whatIfsView{prose.WhatIfsNote(r), keys, t.Rows, flips}
}
