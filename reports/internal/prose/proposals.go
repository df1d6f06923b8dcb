package prose

import (
	"fmt"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/reports/internal/schema"
)

// AdviceHeadline is the outcome of a search for keys, in which the listed ones come first.
func AdviceHeadline(r *schema.Result, listedKeys int) string {
	if !HasGrounds(r) {
		return Headline(r)
	}
	if r.Verdict.Best == nil {
		if len(r.Keys) > listedKeys {
			return "No " + schema.Noun(r) + " passes on this container. The proposals would with more throughput."
		}
		return "No " + schema.Noun(r) + " passes, and none was found that more throughput would save."
	}
	for i, k := range r.Keys {
		if k.Name == *r.Verdict.Best && i < listedKeys {
			return "No better " + schema.Noun(r) + " was found than " + format.ShortName(k.Name) +
				", which the scenario lists."
		}
	}
	return Headline(r)
}

// TradeOffs says what a key asks of the application in return.
func TradeOffs(r *schema.Result, k *schema.Key) []string {
	byRoute := map[schema.Route][]string{}
	for _, op := range k.ByOperation {
		byRoute[op.Route] = append(byRoute[op.Route], format.ShortName(op.Name))
	}
	var lines []string
	for _, price := range []struct {
		route schema.Route
		words string
	}{
		{schema.RouteAll, "Asks every partition for %s."},
		{schema.RouteLookup, "Needs a query to find the item for %s."},
		{schema.RouteValues, "Asks for several key values in %s."},
		{schema.RoutePrefix, "Asks for a prefix in %s."},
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
	if k.Life != nil && k.Life.BreakDay == nil && k.Sizing.NewContainer.RUNeeded != nil {
		return append(lines, format.Sentence(costClause(r, k)+", and today needs "+layoutText(k.Sizing.NewContainer)))
	}
	return lines
}
