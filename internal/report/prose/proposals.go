package prose

import (
	"fmt"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// AdviceHeadline is the outcome of a search for keys, in which the listed ones come first.
func AdviceHeadline(r *result.Result, listedKeys int) string {
	if !HasGrounds(r) {
		return Headline(r)
	}
	if r.Verdict.Best == nil {
		if len(r.Keys) > listedKeys {
			return "No " + Noun(r) + " passes on this container. The proposals would with more throughput."
		}
		return "No " + Noun(r) + " passes, and none was found that more throughput would save."
	}
	best := *r.Verdict.Best
	if slices.ContainsFunc(list.First(r.Keys, listedKeys), func(k result.Key) bool { return k.Name == best }) {
		return "No better " + Noun(r) + " was found than " + format.ShortName(best) + ", which the scenario lists."
	}
	return Headline(r)
}

// TradeOffs says what a key asks of the application in return.
func TradeOffs(r *result.Result, k *result.Key) []string {
	byRoute := map[result.Route][]string{}
	for _, op := range k.ByOperation {
		byRoute[op.Route] = append(byRoute[op.Route], format.ShortName(op.Name))
	}
	var lines []string
	for _, price := range []struct {
		route result.Route
		words string
	}{
		{result.RouteAll, "Asks every partition for %s."},
		{result.RouteLookup, "Needs a query to find the item for %s."},
		{result.RouteValues, "Asks for several key values in %s."},
		{result.RoutePrefix, "Asks for a prefix in %s."},
	} {
		if names := byRoute[price.route]; len(names) > 0 {
			lines = append(lines, fmt.Sprintf(price.words, format.List(names)))
		}
	}
	if len(lines) == 0 {
		lines = []string{"Every operation names its key value."}
	}
	if len(k.Fragile) > 0 {
		lines = append(lines, FragileText(k))
	}
	if k.Plan != nil && k.Plan.Cost != nil {
		return append(lines, format.Sentence(costClause(r, k)+", and starts with "+SizeText(k.Plan)))
	}
	return lines
}
