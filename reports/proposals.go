package reports

import (
	"fmt"
	"io"
)

// WriteAdvice writes the outcome of a search among so many keys. The result's first keys are the listed ones, and the
// rest are the proposals, best first.
func WriteAdvice(w io.Writer, r *Result, listedKeys, tried int) error {
	var out terminal
	out.wrap("", Printable(r.Name())+" ("+containerText(r.Scenario.Container)+")")
	out.wrap("", adviceHeadline(r, listedKeys))
	out.wrap("", fmt.Sprintf("Screened %s. Every figure is modelled, and each row was verified by a run.", quantity(tried, "key")))
	out.table(r, summaryTable(r), true)
	proposals := r.Keys[listedKeys:]
	if len(proposals) > 0 {
		out.WriteString("\nTo try a proposal, paste its lines under keys:\n\n")
	}
	for i := range proposals {
		for _, line := range tradeOff(&proposals[i]) {
			out.WriteString("  # " + line + "\n")
		}
		out.WriteString("  " + Printable(proposals[i].Name+": "+proposals[i].Expression) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func adviceHeadline(r *Result, listedKeys int) string {
	if r.Verdict.Best == nil {
		if len(r.Keys) > listedKeys {
			return "No key passes on this container. The proposals would with more throughput."
		}
		return "No key passes, and none was found that more throughput would save."
	}
	for i, k := range r.Keys {
		if k.Name == *r.Verdict.Best && i < listedKeys {
			return "No better key was found than " + shortName(k.Name) + ", which the scenario lists."
		}
	}
	return Headline(r)
}

// tradeOff says what a key asks of the application in return.
func tradeOff(k *Key) []string {
	byRoute := map[Route][]string{}
	for _, op := range k.ByOperation {
		byRoute[op.Route] = append(byRoute[op.Route], shortName(op.Name))
	}
	var lines []string
	for _, price := range []struct {
		route Route
		words string
	}{
		{RouteAll, "Asks every partition for %s."},
		{RouteLookup, "Needs a query to find the item for %s."},
		{RouteValues, "Asks for several key values in %s."},
		{RoutePrefix, "Asks for a prefix in %s."},
	} {
		if names := byRoute[price.route]; len(names) > 0 {
			lines = append(lines, fmt.Sprintf(price.words, listed(names)))
		}
	}
	if len(lines) == 0 {
		lines = []string{"Every operation names its key value."}
	}
	if k.Pass && k.lucky() {
		lines = append(lines, "It "+luckText(k.Luck)+".")
	}
	text := "Needs " + layoutText(&k.Sizing.Need)
	if then := k.horizon(); then != nil && then.RUNeeded != nil {
		text += ", and " + layoutText(then) + " at the horizon"
	}
	return append(lines, text+".")
}
