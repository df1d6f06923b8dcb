package html

import (
	"bytes"
	"encoding/json"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// queriesSection shows each query as it is sent, and the policies that would cost less.
type queriesSection struct {
	Rows     []queryRow
	Policies []policyView
}

// queryRow stands for all the keys under which a query is alike.
type queryRow struct {
	Keys []keyLabel
	queryText
}

type queryText struct{ Name, Container, Sent, Results, Loaded, Index string }

type policyView struct {
	Key          keyLabel
	Saving, JSON string
}

func queriesOf(r *result.Result) *queriesSection {
	var section queriesSection
	for _, k := range result.RankedKeys(r) {
		for _, q := range k.Queries {
			section.add(labelOf(r, k), queryText{
				q.Operation, q.Container, q.Sent, format.Number(q.Results), format.Number(q.Loaded),
				format.Sentence(prose.QueryClause(q)),
			})
		}
		for _, saving := range k.IndexSavings {
			var policy bytes.Buffer
			_ = json.Indent(&policy, []byte(saving.Policy), "", "  ") // an anonymized result has none
			section.Policies = append(section.Policies,
				policyView{labelOf(r, k), prose.SavingSentence(saving), policy.String()})
		}
	}
	if len(section.Rows)+len(section.Policies) == 0 {
		return nil
	}
	return &section
}

// add keeps the rows of one query together.
func (s *queriesSection) add(key keyLabel, text queryText) {
	at := len(s.Rows)
	for i := range s.Rows {
		row := &s.Rows[i]
		if row.queryText == text {
			row.Keys = append(row.Keys, key)
			return
		}
		if row.Name == text.Name {
			at = i + 1
		}
	}
	s.Rows = slices.Insert(s.Rows, at, queryRow{[]keyLabel{key}, text})
}
