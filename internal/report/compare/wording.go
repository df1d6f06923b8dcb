package compare

import (
	"cmp"
	"fmt"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// Method tells the reader of a comparison what counts as a change.
const Method = "A figure has changed once it moves past its tolerance and, if measured in four or more runs a side, " +
	"passes a Mann-Whitney test. The chosen key or design gates, whatever its name, or else every one: " +
	"by its verdict, bill, RU/s needed, headroom, max load and time to 20 GB. " +
	"The month's bills, RU/s needed and headroom are medians over many ways to hash the values, " +
	"where both sides have those."

// Headings name the cells of a Change.
func (s ScenarioChange) Headings() []string {
	return []string{s.Of, "Figure", "Old", "New", "Source", "Change"}
}

// Cells is the change as a row under Headings.
func (c Change) Cells() []string {
	return []string{format.ShortName(c.Key), c.Figure, c.Before, c.After, c.Source, c.Outcome()}
}

// Shown leaves out the figures that are as they were, within their tolerance.
func (s ScenarioChange) Shown() []Change {
	return list.Where(s.Changes, func(c Change) bool { return c.Direction != same && c.Direction != slight })
}

// Remarks are the notes, and a word on what is not shown.
func (s ScenarioChange) Remarks() []string {
	switch shown := len(s.Shown()); {
	case len(s.Changes) == 0:
		return append(slices.Clone(s.Notes), "Nothing could be compared.")
	case shown < len(s.Changes):
		lead := "No change"
		if slices.ContainsFunc(s.Changes, func(c Change) bool { return c.Direction == slight }) {
			lead += " beyond the tolerance"
		}
		return append(slices.Clone(s.Notes),
			fmt.Sprintf("%s in %d of %s.", lead, len(s.Changes)-shown, format.Quantity(len(s.Changes), "figure")))
	}
	return s.Notes
}

// Title names what was compared.
func (c *Comparison) Title() string {
	if slices.ContainsFunc(c.Scenarios, func(s ScenarioChange) bool { return s.Of == "Design" }) {
		return "Designs, compared"
	}
	return "Partition keys, compared"
}

// Lead follows the headline: the notes, and the prices of as many scenarios as there is room for.
func (c *Comparison) Lead() []string {
	const room = 3
	prices := list.NonEmpty(list.Map(c.Scenarios, func(s ScenarioChange) string { return s.Price })...)
	if len(prices) > room {
		return c.Notes
	}
	return slices.Concat(c.Notes, prices)
}

// priceText sets the guarded key's monthly bill against the old one: that of a chosen container, or else the plan's.
func priceText(old, fresh *result.Result) string {
	bill := func(r *result.Result, k *result.Key) string {
		if k.Sizing == nil {
			return ""
		}
		cost := cmp.Or(k.Sizing.PresentCost, result.MonthlyCost(r, k, result.StatedNeed))
		if k.Plan != nil && (r.Verdict.Chosen == nil || k.Sizing.PresentCost == nil) {
			cost = k.Plan.MonthlyCost
		}
		if cost == nil {
			return ""
		}
		return prose.Money(r, *cost)
	}
	k := fresh.Key(guardedKey(fresh, old))
	was, is := bill(old, old.Key(guardedKey(old, fresh))), bill(fresh, k)
	if is == "" {
		return ""
	}
	text := fmt.Sprintf("In %s, %s costs %s a month (modelled)",
		format.ShortName(fresh.Scenario.Name), format.ShortName(k.Name), is)
	switch was {
	case "":
		return text + "."
	case is:
		return text + ", as before."
	}
	return text + "; the old bill was " + was + "."
}

// Headline is the outcome in a few words. Its tone is "pass", "fail" or "void".
func (c *Comparison) Headline() (tone, words string) {
	switch {
	case c.Regressions() > 0:
		return "fail", format.Quantity(c.Regressions(), "regression")
	case c.Undecided:
		return "void", "No verdict: a run is incomplete or not valid"
	case len(c.Missing) > 0:
		return "void", "No regression in what was compared, with " + format.Quantity(len(c.Missing), "scenario") +
			" missing"
	}
	return "pass", "No regression"
}
