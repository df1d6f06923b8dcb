package prose

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// RemediesMethod says where the figures of the fixes come from.
const RemediesMethod = "Every figure is modelled. " +
	"Each fix was run as the design that is shown, and passed at its price. " +
	"The first year includes growth and the one-off cost, which is Azure's alone, and not that of your work."

// RemedyView is a fix in words. One that cannot help has only a Title and WhyNot.
type RemedyView struct {
	Title, WhyNot string
	// Action is what to do in Azure, and Application what its code must change.
	Action, Application, Caution             string
	Monthly, Change, OneOff, FirstYear, Time string
	Entry                                    string
	Take, Fragile                            bool
}

// RemediesView is all that is said of a container's fixes.
type RemediesView struct {
	// Problem is empty for a container that passes.
	Problem, Today, Answer, Reason string
	// Sure says how much room the fix to take has.
	Sure            string
	Helping, Others []RemedyView
}

var remedyTitles = map[result.FixKind]string{
	result.FixThroughput:   "Change the RU/s",
	result.FixMode:         "Change the billing mode",
	result.FixBurst:        "Turn on burst capacity",
	result.FixRedistribute: "Redistribute the RU/s",
	result.FixLeanIndex:    "Change the indexing policy",
	result.FixIndex:        "Add a global secondary index",
	result.FixCopy:         "Add a copy",
	result.FixIsolate:      "Move the large value out",
	result.FixRebuild:      "Move to fewer partitions",
	result.FixNewKey:       "Move to a new key",
}

var hindranceWords = map[result.Hindrance]string{
	result.NoThroughputToSet: "A serverless container has no throughput to set.",
	result.AlreadyHas:        "The container has that already.",
	result.TooLargeToBurst:   "Only partitions with under 3,000 RU/s can burst.",
	result.OnePartition:      "There is only one partition.",
	result.OverCeiling:       "One partition is asked for more than the 10,000 RU/s that any can be given.",
	result.NoSaving:          "It saves little or nothing over changing the RU/s.",
	result.NoBetterPolicy: "No other policy is known to save 1% of the RU. " +
		"With items.sample, loadgen can tell more.",
	result.NoFanOut:         "No read that a second key could serve takes a fifth of the RU by fanning out.",
	result.NoLargeValue:     "No value that the scenario names stands out under this key.",
	result.KeyAtFault:       "It keeps the key, which fails at any throughput.",
	result.FewestPartitions: "A new container would need as many.",
	result.NoOtherKey:       "No other key was found that would pass.",
}

// Remedies puts a container's fixes in words.
func Remedies(all *result.Remedies) RemediesView {
	r := all.Today
	today := &r.Keys[0]
	view := RemediesView{Today: todayText(all)}
	if !today.Pass && !all.Unbuilt {
		view.Problem = sentences(WhyItFails(today), CauseText(today))
	}
	for i := range all.Fixes {
		if fix := &all.Fixes[i]; fix.Entry == "" {
			view.Others = append(view.Others, RemedyView{Title: remedyTitle(fix), WhyNot: whyNot(fix)})
		} else {
			view.Helping = append(view.Helping, helpingView(all, fix))
		}
	}
	take := slices.IndexFunc(all.Fixes, func(fix result.Remedy) bool { return fix.Take })
	switch {
	case take >= 0:
		view.Answer, view.Reason = view.Helping[take].Title, takeReason(all, take)
		view.Sure = sureText(all.Fixes[take].Key)
	case today.Pass:
		view.Answer, view.Reason = "Leave it as it is", "it passes, and no fix saves 5% in its first year."
	default:
		view.Answer, view.Reason = "No single fix is enough", "each of them is listed with what stops it."
	}
	return view
}

func sureText(k *result.Key) string {
	room := "With enough RU/s, the fix takes " + MaxLoadText(maxLoad(k)) + " today's load"
	if headroom := k.Sizing.Headroom; headroom != nil {
		room += ", and " + format.Multiple(*headroom) + " at this price"
	}
	return sentences(room+".", FragileText(k), outgrownText(k), cautionText(k))
}

func todayText(all *result.Remedies) string {
	r := all.Today
	text := "the key " + format.Printable(r.Keys[0].Expression)
	if !all.Unbuilt {
		text += " (" + ContainerText(r.Scenario.Container) + ")"
	}
	if all.TodayCost > 0 {
		text += " costs " + Money(r, all.TodayCost) + " a month"
	}
	return format.Sentence(text)
}

func takeReason(all *result.Remedies, take int) string {
	r, fix := all.Today, &all.Fixes[take]
	reason := "it passes at " + Money(r, fix.MonthlyCost) + " a month"
	if change := fix.MonthlyCost - all.TodayCost; all.TodayCost > 0 && math.Abs(change) >= 0.01 {
		word := " more than "
		if change < 0 {
			word = " less than "
		}
		reason += ", " + Money(r, math.Abs(change)) + word + "without it"
	}
	if fix.OneOffCost > 0 {
		reason += ", after " + Money(r, fix.OneOffCost) + " once"
	}
	reason += ". Its first year costs " + Money(r, fix.FirstYearCost)
	if cheapest := &all.Fixes[0]; cheapest.FirstYearCost < fix.FirstYearCost {
		why := "saves too little to be worth its trouble or its lesser room"
		switch {
		case all.OnGuesses && cheapest.Move != nil:
			why = "rests on guesses, and is hard to undo"
		case len(cheapest.Key.Fragile) > 0 && len(fix.Key.Fragile) == 0:
			why = "is fragile"
		}
		reason += ". The cheapest fix " + why
	}
	return reason + "."
}

func remedyTitle(fix *result.Remedy) string {
	switch {
	case fix.Kind == result.FixMode && fix.Key != nil:
		return "Switch to " + strings.TrimSuffix(fix.Key.Name, "-2")
	case fix.Kind == result.FixIsolate && fix.Value != nil:
		return "Give " + ValuePhrase(fix.Value) + " its own container"
	}
	return remedyTitles[fix.Kind]
}

func whyNot(fix *result.Remedy) string {
	if fix.Hindrance != "" {
		return hindranceWords[fix.Hindrance]
	}
	if obstacle := fix.Key.Sizing.Obstacle; obstacle != nil {
		return format.Sentence(ObstacleText(obstacle))
	}
	reasons := WorstReasons(fix.Key)
	// More throughput would mend the others.
	lasting := slices.IndexFunc(reasons, func(r result.Reason) bool { return !r.Code.AboutLoad() })
	return ReasonSentence(reasons[max(0, lasting)])
}

func helpingView(all *result.Remedies, fix *result.Remedy) RemedyView {
	r := all.Today
	view := RemedyView{
		Title: remedyTitle(fix), Entry: fix.Entry, Take: fix.Take, Action: splitText(fix) + actionText(fix),
		Application: applicationText(r, fix), Monthly: Money(r, fix.MonthlyCost), Change: "–", OneOff: "–",
		FirstYear: Money(r, fix.FirstYearCost), Time: "minutes", Fragile: len(fix.Key.Fragile) > 0,
	}
	switch change := fix.MonthlyCost - all.TodayCost; {
	case all.TodayCost == 0 || math.Abs(change) < 0.01:
	case change < 0:
		view.Change = "−" + Money(r, -change)
	default:
		view.Change = "+" + Money(r, change)
	}
	if fix.OneOffCost > 0 {
		view.OneOff = Money(r, fix.OneOffCost)
	}
	switch move := fix.Move; {
	case move != nil && move.TotalHours != nil:
		view.Time = format.Hours(*move.TotalHours)
		view.Action += fmt.Sprintf(" While the items move, the old container has %s and the new one %s.",
			format.RUPerSecond(move.Old.Throughput), format.RUPerSecond(move.New.Throughput))
	case move != nil:
		view.Time = format.Hours(move.PausedHours) + ", paused"
		view.Caution = "The old container has no RU/s to spare for the move, so the traffic must pause or lessen."
	case fix.Splits:
		view.Time = "4 to 6 hours"
	case all.Unbuilt:
		view.Time = "–"
	case fix.Kind == result.FixLeanIndex:
		view.Time = "in the background"
	}
	view.Caution = sentences(view.Caution, FragileText(fix.Key))
	return view
}

func settingText(c result.RemedyContainer) string {
	if c.Mode == "serverless" {
		return "serverless"
	}
	return fmt.Sprintf("%s, %s, on %s", format.RUPerSecond(c.Throughput), c.Mode,
		format.Quantity(c.Partitions, "partition"))
}

func actionText(fix *result.Remedy) string {
	first, last := fix.Containers[0], fix.Containers[len(fix.Containers)-1]
	set := "Set the container to " + settingText(first) + "."
	created := func(what string, c result.RemedyContainer) string {
		text := fmt.Sprintf("Create %s keyed by %s: %s.", what, format.Printable(c.Key), settingText(c))
		if c.CreateAt > 0 {
			text += " To get those partitions, start it at " + format.RUPerSecond(c.CreateAt) + "."
		}
		return text
	}
	switch fix.Kind {
	case result.FixBurst:
		return "Turn on burst capacity for the account, which Azure gives only where it has room. " + set
	case result.FixRedistribute:
		return set + " Give each partition the RU/s that the design lists; this is a preview feature."
	case result.FixLeanIndex:
		return "Give it the indexing policy that the design shows. " + set
	case result.FixIndex:
		return created("a global secondary index", last) + " " + set
	case result.FixCopy:
		return created("a container", last) + " " + set
	case result.FixIsolate:
		moved := " Move the value's items there, and set the old one to " + settingText(last) + "."
		return created("a container", first) + moved
	case result.FixRebuild, result.FixNewKey:
		return created("a container", first) + " Copy every item there, and delete the old one."
	}
	return set
}

// splitText is the step that comes first where the container that exists needs more partitions.
func splitText(fix *result.Remedy) string {
	if !fix.Splits {
		return ""
	}
	old := fix.Containers[0]
	if fix.Kind == result.FixIsolate {
		old = fix.Containers[1]
	}
	return fmt.Sprintf("Raise the container to %s until its partitions have split. ",
		format.RUPerSecond(10_000*float64(old.Partitions)))
}

func applicationText(r *result.Result, fix *result.Remedy) string {
	reads := format.List(list.Map(fix.Operations, format.ShortName))
	return cmp.Or(map[result.FixKind]string{
		result.FixLeanIndex: "Nothing, but a new query on another field will scan until the index has that too.",
		result.FixIndex:     "Send " + reads + " to the index, which may be a little behind.",
		result.FixCopy: "Run a change feed processor that keeps the copy, and send " + reads +
			" there. It may be a little behind, and the feed carries no deletes.",
		result.FixIsolate: "Choose the container by " + format.ShortName(fix.Field) + ", and name the new key there.",
		result.FixRebuild: "Only the name of its container.",
		result.FixNewKey:  "Name the new key in every request. " + TradeOffs(r, fix.Key)[0],
	}[fix.Kind], "Nothing.")
}
