package table

import (
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/reports/internal/prose"
	"cosmos-loadgen/reports/internal/schema"
)

func sizingOf(k *schema.Key) *schema.Sizing { return k.Sizing }

// Summary is the comparison: the run's figures, and then what the model says each key needs.
func Summary(r *schema.Result) Table {
	t := keyTable(r, summaryColumns(r))
	t.Notes = prose.StandingNotes(r)
	return t
}

func summaryColumns(r *schema.Result) []keyColumn {
	where, fresh := "On this container, ", "A new container, modelled"
	if schema.HasDesigns(r) {
		where, fresh = "On its containers, ", "New containers, modelled"
	} else if r.Scenario.Container.Unstated {
		where = "On the container that it needs, "
	}
	source := string(schema.VerdictSource(r))
	if r.Target.Kind == schema.TargetProxy {
		source += "; p99 measured"
	}
	ran := grouped(where+source, runColumns(r)...)
	needed := optionalColumn("RU/s", "needed", schema.StatedNeed, neededCell)
	// Results of the model's first revision keep their own columns.
	if !schema.RanksByLife(r) {
		needs := grouped("What it needs, modelled", needed, monthlyColumn(r, "Monthly", "cost", schema.StatedNeed),
			headroomColumn(r), untilFullColumn())
		return append(ran, needs...)
	}
	// The median decides nothing, and makes room for what does.
	ran = slices.DeleteFunc(ran, func(c keyColumn) bool { return c.Top == "p50" })
	// Designs may differ in just their throughput, which the cost of new containers does not show.
	unset := func(k schema.Key) bool { return k.Sizing == nil || k.Sizing.PresentCost == nil }
	if schema.HasDesigns(r) && !schema.AnyKey(r, unset) {
		present := presentColumn(r)
		present.Top = "As set,"
		ran = append(ran, grouped("Modelled", present)...)
	}
	return slices.Concat(ran, grouped("Its need, modelled", needed, headroomColumn(r)),
		grouped(fresh, lifeCostColumn(r), maxLoadColumn(), untilFullColumn()))
}

func runColumns(r *schema.Result) []keyColumn {
	return []keyColumn{
		newColumn("429", "rate", func(k *schema.Key) Cell {
			ran := Cell{Text: format.Percent(k.ThrottledShare()), Breach: schema.Breaks(k, schema.ReasonThrottled)}
			return ran.unless(prose.ThrottledStanding(r, k))
		}),
		newColumn("", "Failed", func(k *schema.Key) Cell {
			ran := Cell{Text: format.Percent(k.FailedShare()), Breach: schema.Breaks(k, schema.ReasonFailed)}
			return ran.unless(prose.FailedStanding(r, k))
		}),
		newColumn("p50", "ms", func(k *schema.Key) Cell { return Cell{Text: latencyText(k.Latency, k.Latency.P50)} }),
		newColumn("p99", "ms", func(k *schema.Key) Cell {
			ran := Cell{Text: latencyText(k.Latency, k.Latency.P99), Breach: schema.Breaks(k, schema.ReasonLatency)}
			return ran.unless(prose.P99Standing(r, k))
		}),
		newColumn("RU", "an op", func(k *schema.Key) Cell { return Cell{Text: format.Tenths(k.RUPerOperation())} }),
		newColumn("", "Fan-out", func(k *schema.Key) Cell { return Cell{Text: format.Percent(k.FanOutShare)} }),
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
func latencyText(l schema.Latency, ms float64) string {
	if ms == 0 && l.Max == 0 {
		return Blank
	}
	return format.Tenths(ms)
}

func monthlyColumn(r *schema.Result, top, bottom string, need func(*schema.Key) *schema.Need) keyColumn {
	return newColumn(top, bottom, func(k *schema.Key) Cell { return costCell(r, schema.MonthlyCost(r, k, need)) })
}

func headroomColumn(r *schema.Result) keyColumn {
	return newColumn("", "Headroom", func(k *schema.Key) Cell {
		s := k.Sizing
		switch {
		case s == nil || schema.Unstated(r, k):
			return Cell{Text: Blank}
		case s.Headroom == nil:
			return Cell{Text: "none", Breach: true}
		}
		return Cell{Text: schema.AtMost(s) + format.Multiple(*s.Headroom), Breach: *s.Headroom < 1}
	})
}

// lifeCostColumn is the figure that keys are ranked by. A life that ends early has no cost to compare.
func lifeCostColumn(r *schema.Result) keyColumn {
	return newColumn("Cost if new,", prose.LifeSpan(r), func(k *schema.Key) Cell {
		if k.Life == nil || k.Life.BreakDay != nil || len(k.Life.Months) == 0 {
			return Cell{Text: Blank}
		}
		note := format.RUPerSecond(k.Life.Months[0].RUNeeded)
		if len(k.Life.Months) > 1 {
			note = "from " + note
		}
		if schema.SharedMode(r, k) == "serverless" {
			note = ""
		}
		return Cell{Text: schema.AtLeast(schema.StatedNeed(k)) + prose.Money(r, k.Life.Cost), Note: note}
	})
}

func maxLoadColumn() keyColumn {
	return optionalColumn("Max", "load", sizingOf, func(s *schema.Sizing) Cell {
		most := schema.OrInfinity(s.MaxLoad)
		return Cell{Text: prose.MaxLoadText(most), Breach: most < 1}
	})
}

func neededCell(n *schema.Need) Cell {
	switch {
	case n.RUNeeded == nil:
		return Cell{Text: "no amount", Note: "is enough", Breach: true}
	case n.Partitions == nil:
		return Cell{Text: format.Count(*n.RUNeeded)}
	}
	return Cell{
		Text: schema.AtLeast(n) + format.Count(*n.RUNeeded),
		Note: format.Quantity(max(*n.Partitions, n.SplitTo), "partition"),
	}
}

func costCell(r *schema.Result, amount *float64) Cell {
	if amount == nil {
		return Cell{Text: Blank}
	}
	return Cell{Text: prose.Money(r, *amount)}
}

func untilFullColumn() keyColumn {
	return newColumn("Time to", "20 GB", func(k *schema.Key) Cell {
		if k.Growth == nil {
			return Cell{Text: Blank}
		}
		days := schema.OrInfinity(k.Growth.DaysToLimit)
		breach := days <= 0 || days <= prose.Century && schema.Breaks(k, schema.ReasonStorage)
		return Cell{Text: prose.UntilFullText(days), Breach: breach}
	})
}
