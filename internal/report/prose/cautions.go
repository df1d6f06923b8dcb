package prose

import (
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// Cautions neither fail a key nor move its rank. Those of a key that the verdict names are in the Brief instead.
func Cautions(r *result.Result, k *result.Key) []string {
	if isNamed(r, k) {
		return nil
	}
	filling, others := splitCautions(k)
	texts := list.Map(others, ReasonSentence)
	if len(filling) > 0 {
		texts = append(texts, "At the load's own rate of new items, "+fillingText(filling)+".")
	}
	return texts
}

// cautionText holds the scenario's warnings, and the cautions about the keys that the verdict names.
func cautionText(r *result.Result) string {
	disagreements := list.Map(list.Where(result.RankedKeys(r), result.FailsAgainstLongRun), disagreementText)
	texts := slices.Concat(disagreements, list.Map(r.Scenario.Warnings, format.Paragraph), refusalTexts(r))
	var fills []string
	perDay := 0.0
	for _, k := range result.RankedKeys(r) {
		if !isNamed(r, k) {
			continue
		}
		filling, others := splitCautions(k)
		if len(others) > 0 {
			texts = append(texts, "Under "+nameOf(k)+", "+strings.Join(list.Map(others, ReasonClause), "; ")+".")
		}
		if len(filling) > 0 {
			fills, perDay = append(fills, "under "+nameOf(k)+", "+fillingText(filling)), filling[0].Limit
		}
	}
	if len(fills) > 0 {
		texts = append(texts, "If the load's own rate went on, "+format.Count(perDay)+" new items a day, "+
			strings.Join(fills, "; ")+". To have that judged, state growth.per_day.")
	}
	return sentences(texts...)
}

// disagreementText warns of a key whose run broke a limit that the long-run model says it keeps.
func disagreementText(k *result.Key) string {
	return "The run of " + nameOf(k) + " broke a limit by more than chance. " +
		"The long-run model missed that, so its RU/s needed and its cost are too low."
}

// splitCautions sets apart those about values that fill, which share a premise and a remedy.
func splitCautions(k *result.Key) (filling, others []result.Reason) {
	fills := func(caution result.Reason) bool { return caution.Code == result.ReasonFillsAtThisRate }
	return list.Where(k.Cautions, fills), slices.DeleteFunc(slices.Clone(k.Cautions), fills)
}

func fillingText(cautions []result.Reason) string {
	var clauses []string
	verb := " would fill its 20 GB"
	for _, caution := range cautions {
		value := HotValuePhrase(caution)
		if caution.Container != "" {
			value += " in container " + format.Quoted(caution.Container)
		}
		clauses = append(clauses, value+verb+" in "+format.Days(caution.Value))
		verb = ""
	}
	return strings.Join(clauses, ", and ")
}

func isNamed(r *result.Result, k *result.Key) bool {
	return k == result.NamedKey(r, r.Verdict.Best) || k == result.NamedKey(r, r.Verdict.Chosen)
}
