package prose

import (
	"cmp"
	"fmt"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

// Money writes an amount in the scenario's currency.
func Money(r *result.Result, amount float64) string {
	return format.Money(amount, r.Scenario.Prices.Currency)
}

// IfAllMonth qualifies the monthly bill of a load that lasts under a day. It starts with a space, or is empty.
func IfAllMonth(r *result.Result) string {
	const day = 86400
	phases := r.Scenario.Phases
	if len(phases) == 0 || phases[len(phases)-1].EndSeconds >= day {
		return ""
	}
	return " if this ran all month"
}

// buyText says what a new container for the key needs today, and what that costs.
func buyText(r *result.Result, k *result.Key) string {
	if len(k.Containers) > 0 {
		return designBuyText(r, k)
	}
	need, mode := k.Sizing.NewContainer, result.SettingsOf(r, k).Mode
	if need.RUNeeded == nil || need.Cost == nil {
		return ""
	}
	cost := result.MonthlyCost(r, k, result.NewNeed)
	switch {
	case cost == nil:
		mode, cost = "manual", &need.Cost.Manual
	case mode == "serverless":
		return fmt.Sprintf("A new serverless container for %s costs %s a month%s.",
			nameOf(k), AtLeast(need)+Money(r, *cost), IfAllMonth(r))
	}
	text := fmt.Sprintf("A new container for %s needs %s, %s: %s a month%s.",
		nameOf(k), AtLeast(need)+boughtText(need), format.ShortName(mode),
		AtLeast(need)+Money(r, *cost), IfAllMonth(r))
	if need.CreateAt == 0 || need.CreateAt == *need.RUNeeded {
		return text
	}
	return text + " " + creationText(need)
}

// headStartText says when the life that was ranked starts with more partitions than today's load needs.
func headStartText(k *result.Key) string {
	if k.Life == nil || len(k.Life.Months) < 2 || k.Life.Months[0].Partitions <= k.Sizing.NewContainer.Ranges() {
		return ""
	}
	first := k.Life.Months[0]
	return fmt.Sprintf("For the growth ahead it pays to start with %s, at %s, and the life's cost assumes so.",
		format.Quantity(first.Partitions, "partition"), format.RUPerSecond(first.RUNeeded))
}

// billingText says which billing mode is cheapest for a key's new containers, and by how much.
func billingText(r *result.Result, k *result.Key) string {
	n, mode := result.NewNeed(k), result.SharedMode(r, k)
	if mode == "" && len(k.Containers) > 0 {
		return OfContainers(k, func(c *result.Key) string { return billingText(r, c) })
	}
	if n == nil || n.Cost == nil {
		return ""
	}
	type bill struct {
		mode   string
		amount float64
	}
	bills := []bill{{"manual", n.Cost.Manual}, {"autoscale", n.Cost.Autoscale}}
	if n.Cost.Serverless != nil {
		bills = append(bills, bill{"serverless", *n.Cost.Serverless})
	}
	slices.SortStableFunc(bills, func(a, b bill) int { return cmp.Compare(a.amount, b.amount) })
	// The saving that matters is against the scenario's own mode, unless that is the cheapest.
	own := slices.IndexFunc(bills, func(b bill) bool { return b.mode == mode })
	cheapest, other := bills[0], bills[max(own, 1)]
	saving := other.amount - cheapest.amount
	if saving < 0.01 {
		return format.Sentence(cheapest.mode + " and " + other.mode + " cost the same")
	}
	return format.Sentence(fmt.Sprintf("%s is cheapest, at %s: %s (%s) less than %s", cheapest.mode,
		Money(r, cheapest.amount), Money(r, saving), format.Percent(saving/other.amount), other.mode))
}

// statedText sets the bill of the scenario's container beside that at its need.
func statedText(r *result.Result, k *result.Key) string {
	s := k.Sizing
	if s == nil || s.PresentCost == nil {
		return ""
	}
	if len(k.Containers) > 0 {
		return designStatedText(r, k)
	}
	text := "Under " + nameOf(k) + ", this container costs " + Money(r, *s.PresentCost) + " a month as it is set"
	if cost := result.MonthlyCost(r, k, result.StatedNeed); cost != nil && result.SettingsOf(r, k).Throughput > 0 {
		text += fmt.Sprintf(", and %s at the %s that it needs", AtLeast(&s.Need)+Money(r, *cost),
			format.RUPerSecond(*s.RUNeeded))
	}
	return sentences(text+".", floorText(&s.Need), outgrownText(k))
}

// floorText says that a container's past, not its load, sets its need.
func floorText(n *result.Need) string {
	if n.HighestEver == 0 || n.RUNeeded == nil {
		return ""
	}
	return fmt.Sprintf("Having had %s, it cannot go under %s.",
		format.RUPerSecond(n.HighestEver), format.Count(*n.RUNeeded))
}

// ProvisioningText says how to get a new container's layout from Azure, or why none will do.
func ProvisioningText(n *result.Need) string {
	if n.RUNeeded == nil {
		return format.Sentence(ObstacleText(n.Obstacle))
	}
	text := creationText(n)
	if n.SplitTo > 0 {
		text += " The data then splits them into " + format.Count(n.SplitTo) + "."
	}
	if n.AtMinimum && n.HighestEver == 0 {
		text += " This is the least that Azure sells for the data."
	}
	return sentences(text, floorText(n))
}

func creationText(n *result.Need) string {
	change := "raise"
	switch {
	case n.CreateAt == 0:
		return "Throughput cannot buy this layout: the partitions come from stored data or past splits."
	case n.CreateAt == *n.RUNeeded:
		return "Create the container at " + format.RUPerSecond(n.CreateAt) + "."
	case n.CreateAt > *n.RUNeeded:
		change = "lower"
	}
	return fmt.Sprintf("Create at %s, then %s to %s; the partitions stay.",
		format.RUPerSecond(n.CreateAt), change, format.Count(*n.RUNeeded))
}
