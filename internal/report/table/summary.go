package table

import (
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

func sizingOf(k *result.Key) *result.Sizing { return k.Sizing }

// Summary is the comparison: the run's figures, and then what the model says each key needs.
func Summary(r *result.Result) Table {
	t := keyTable(r, summaryColumns(r))
	t.Notes = prose.StandingNotes(r)
	return t
}

func summaryColumns(r *result.Result) []keyColumn {
	where, fresh := "On this container, ", "A new container, modelled"
	if result.HasDesigns(r) {
		where, fresh = "On its containers, ", "New containers, modelled"
	} else if r.Scenario.Container.Unstated {
		where = "On the container that it needs, "
	}
	source := string(result.VerdictSource(r))
	if r.Target.Kind == result.TargetProxy {
		source += "; p99 measured"
	}
	ran := grouped(where+source, runColumns(r)...)
	// Designs may differ in just their throughput, which the cost of new containers does not show.
	unset := func(k result.Key) bool { return k.Sizing == nil || k.Sizing.PresentCost == nil }
	if result.HasDesigns(r) && !result.AnyKey(r, unset) {
		present := presentColumn(r)
		present.Top = "As set,"
		ran = append(ran, grouped("Modelled", present)...)
	}
	need := grouped("Its need, modelled", optionalColumn("RU/s", "needed", result.StatedNeed, neededCell),
		monthlyColumn(r, "Monthly", "cost", onlyNeed), headroomColumn(r))
	return slices.Concat(ran, need, grouped(fresh, lifeCostColumn(r), maxLoadColumn(), untilFullColumn()))
}

func runColumns(r *result.Result) []keyColumn {
	return []keyColumn{
		newColumn("429", "rate", func(k *result.Key) Cell {
			ran := Cell{Text: format.Percent(k.ThrottledShare()), Breach: result.Breaks(k, result.ReasonThrottled)}
			return ran.unless(prose.ThrottledStanding(r, k))
		}),
		newColumn("", "Failed", func(k *result.Key) Cell {
			ran := Cell{Text: format.Percent(k.FailedShare()), Breach: result.Breaks(k, result.ReasonFailed)}
			return ran.unless(prose.FailedStanding(r, k))
		}),
		newColumn("p99", "ms", func(k *result.Key) Cell {
			ran := Cell{Text: latencyText(k.Latency, k.Latency.P99), Breach: result.Breaks(k, result.ReasonLatency)}
			return ran.unless(prose.P99Standing(r, k))
		}),
		newColumn("RU", "an op", func(k *result.Key) Cell { return Cell{Text: format.Tenths(k.RUPerOperation())} }),
		newColumn("", "Fan-out", func(k *result.Key) Cell { return Cell{Text: format.Percent(k.FanOutShare)} }),
	}
}

// unless puts a standing, if there is one, in the place of a run's figure.
func (c Cell) unless(s *prose.Standing) Cell {
	if s == nil {
		return c
	}
	return Cell{Text: s.Marked(), Note: s.Basis}
}

// latencyText writes one of the latency's figures, unless nothing succeeded.
func latencyText(l result.Latency, ms float64) string {
	if ms == 0 && l.Max == 0 {
		return Blank
	}
	return format.Tenths(ms)
}

func monthlyColumn(r *result.Result, top, bottom string, need func(*result.Key) *result.Need) keyColumn {
	return newColumn(top, bottom, func(k *result.Key) Cell { return costCell(r, result.MonthlyCost(r, k, need)) })
}

func headroomColumn(r *result.Result) keyColumn {
	return newColumn("", "Headroom", func(k *result.Key) Cell {
		s := k.Sizing
		switch {
		case s == nil || result.Unstated(r, k):
			return Cell{Text: Blank}
		case s.Headroom == nil:
			return Cell{Text: "none", Breach: true}
		}
		return Cell{Text: prose.AtMost(s) + format.Multiple(*s.Headroom), Breach: *s.Headroom < 1}
	})
}

// lifeCostColumn is the figure that keys are ranked by. A life that ends early has no cost to compare.
func lifeCostColumn(r *result.Result) keyColumn {
	return newColumn("Cost if new,", prose.LifeSpan(r), func(k *result.Key) Cell {
		if k.Life == nil || k.Life.BreakDay != nil || len(k.Life.Months) == 0 {
			return Cell{Text: Blank}
		}
		note := format.RUPerSecond(k.Life.Months[0].RUNeeded)
		if len(k.Life.Months) > 1 {
			note = "from " + note
		}
		if result.SharedMode(r, k) == "serverless" {
			note = ""
		}
		return Cell{Text: prose.AtLeast(result.StatedNeed(k)) + prose.Money(r, k.Life.Cost), Note: note}
	})
}

func maxLoadColumn() keyColumn {
	return optionalColumn("Max", "load", sizingOf, func(s *result.Sizing) Cell {
		if s.NewContainer == nil {
			return Cell{Text: Blank}
		}
		most := result.OrInfinity(s.MaxLoad)
		return Cell{Text: prose.MaxLoadText(most), Breach: most < 1}
	})
}

func neededCell(n *result.Need) Cell {
	switch {
	case n.RUNeeded == nil:
		return Cell{Text: "no amount", Note: "is enough", Breach: true}
	case n.Partitions == nil:
		return Cell{Text: format.Count(*n.RUNeeded)}
	}
	return Cell{
		Text: prose.AtLeast(n) + format.Count(*n.RUNeeded),
		Note: format.Quantity(n.Ranges(), "partition"),
	}
}

func costCell(r *result.Result, amount *float64) Cell {
	if amount == nil {
		return Cell{Text: Blank}
	}
	return Cell{Text: prose.Money(r, *amount)}
}

func untilFullColumn() keyColumn {
	return newColumn("Time to", "20 GB", func(k *result.Key) Cell {
		if k.Growth == nil {
			return Cell{Text: Blank}
		}
		days := result.OrInfinity(k.Growth.DaysToLimit)
		breach := days <= 0 || days <= prose.Century && result.Breaks(k, result.ReasonStorage)
		return Cell{Text: prose.UntilFullText(days), Breach: breach}
	})
}
