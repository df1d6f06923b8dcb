package prose

import (
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// Cautions are what a reader should check before acting on the verdict, the gravest first.
func Cautions(r *result.Result) []string {
	texts := list.Map(list.Where(result.RankedKeys(r), result.FailsAgainstLongRun), disagreementText)
	texts = append(texts, refusalTexts(r)...)
	for _, k := range list.Where(result.RankedKeys(r), func(k *result.Key) bool { return isNamed(r, k) }) {
		for _, text := range list.NonEmpty(FragileText(k), cautionText(k), stopText(k)) {
			texts = append(texts, nameOf(k)+": "+text)
		}
	}
	texts = append(texts, list.Map(r.Scenario.Warnings, format.Paragraph)...)
	return append(texts, list.NonEmpty(tooSmallText(r), sentences(markedText(r), guessedText(r)))...)
}

// isNamed reports whether the Cautions cover a key.
func isNamed(r *result.Result, k *result.Key) bool {
	return k == result.NamedKey(r, r.Verdict.Best) || k == result.NamedKey(r, r.Verdict.Chosen)
}

// KeyCautions is what the Cautions would say of a key that they do not cover.
func KeyCautions(r *result.Result, k *result.Key) string {
	if isNamed(r, k) {
		return ""
	}
	return sentences(FragileText(k), cautionText(k), stopText(k))
}

// disagreementText warns of a key whose run broke a limit that the long-run model says it keeps.
func disagreementText(k *result.Key) string {
	return "The run of " + nameOf(k) + " broke a limit by more than chance. " +
		"The long-run model missed that, so its RU/s needed and its cost are too low."
}

// FragileText says why a key is fragile, if it is.
func FragileText(k *result.Key) string {
	if len(k.Fragile) == 0 {
		return ""
	}
	return "It is fragile: " + strings.Join(list.Map(k.Fragile, ReasonClause), "; ") + "."
}

// cautionText puts the values that fill last, since they share a premise and a remedy.
func cautionText(k *result.Key) string {
	var texts, fills []string
	perDay := 0.0
	for _, caution := range k.Cautions {
		if caution.Code != result.ReasonFillsAtThisRate {
			texts = append(texts, ReasonSentence(caution))
			continue
		}
		value := HotValuePhrase(caution)
		if caution.Container != "" {
			value += " in container " + format.Quoted(caution.Container)
		}
		fills, perDay = append(fills, value+" would fill its 20 GB in "+format.Days(caution.Value)), caution.Limit
	}
	if len(fills) > 0 {
		texts = append(texts, "At the load's own "+format.Count(perDay)+" new items a day, "+
			strings.Join(fills, "; ")+". To have that judged, state growth.per_day.")
	}
	return sentences(texts...)
}

func stopText(k *result.Key) string {
	if k.Life == nil || k.Life.StopDay == nil {
		return ""
	}
	return "The projection stops after " + format.Days(*k.Life.StopDay) + ", at more partitions than loadgen " +
		"models. Later costs only follow the traffic."
}

// tooSmallText says that today's figures cannot tell the passing keys apart.
func tooSmallText(r *result.Result) string {
	passing := passingKeys(r)
	all := func(holds func(*result.Need) bool) bool {
		return !slices.ContainsFunc(passing, func(k *result.Key) bool {
			return result.NewNeed(k) == nil || !holds(result.NewNeed(k))
		})
	}
	const tooSmall = " is too small to tell keys apart today."
	switch c := r.Scenario.Container; {
	case len(passing) < 2, result.HasDesigns(r), Lead(r) == nil, result.NewNeed(passing[0]) == nil:
		return ""
	case !c.Unstated && c.Partitions == 1, all(func(n *result.Need) bool { return n.Ranges() == 1 }):
		return "A container of one partition" + tooSmall
	case all(func(n *result.Need) bool { return n.AtMinimum }):
		return "A container at the least that Azure sells" + tooSmall
	}
	return ""
}
