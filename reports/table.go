package reports

import (
	"math"
	"slices"
	"strings"
)

// table is figures in rows, which the HTML, Markdown and terminal forms each lay out in their own way.
type table struct {
	Columns []column
	Rows    []row
}

// column has a heading of two lines, so that it can be narrow.
type column struct {
	Top, Bottom string
	// Words marks a column of text, which is set flush left.
	Words bool
}

// Heading is the heading on one line.
func (c column) Heading() string { return strings.TrimSpace(c.Top + " " + c.Bottom) }

type row struct {
	Key   *Key
	Cells []cell
}

type cell struct {
	Text string
	// Note is a second line that only the HTML form has room for.
	Note string
	// Breach marks a figure behind a key's failure.
	Breach bool
}

// blank stands for a figure that was not worked out.
const blank = "–"

// Blank reports whether the cell has no figure.
func (c cell) Blank() bool { return c.Text == blank }

// keyColumn is a column with a figure for each key.
type keyColumn struct {
	column
	cell func(k *Key) cell
}

func (c keyColumn) inWords() keyColumn {
	c.Words = true
	return c
}

// keyTable has a row for each key, and leaves out the columns that are blank throughout.
func keyTable(r *Result, columns []keyColumn) table {
	t := table{Rows: mapped(r.rankedKeys(), func(k *Key) row { return row{Key: k} })}
	for _, c := range columns {
		cells := mapped(t.Rows, func(row row) cell { return c.cell(row.Key) })
		if !slices.ContainsFunc(cells, func(c cell) bool { return !c.Blank() }) {
			continue
		}
		t.Columns = append(t.Columns, c.column)
		for i := range t.Rows {
			t.Rows[i].Cells = append(t.Rows[i].Cells, cells[i])
		}
	}
	return t
}

func figure(top, bottom string, of func(*Key) cell) keyColumn {
	return keyColumn{column{Top: top, Bottom: bottom}, of}
}

// partColumn reads an optional part of a key, and is blank where that is absent.
func partColumn[T any](top, bottom string, part func(*Key) *T, of func(*T) cell) keyColumn {
	return figure(top, bottom, func(k *Key) cell {
		if p := part(k); p != nil {
			return of(p)
		}
		return cell{Text: blank}
	})
}

func sizingOf(k *Key) *Sizing { return k.Sizing }

func needOf(k *Key) *Need {
	if k.Sizing == nil {
		return nil
	}
	return &k.Sizing.Need
}

func (k *Key) breaks(code ReasonCode) bool {
	return slices.ContainsFunc(k.Reasons, func(r Reason) bool { return r.Code == code })
}

// summaryTable is the comparison: the run's figures, and then what the model says each key needs.
func summaryTable(r *Result) table {
	return keyTable(r, append(runColumns(), needColumns(r)...))
}

func runColumns() []keyColumn {
	return []keyColumn{
		figure("429", "rate", func(k *Key) cell {
			return cell{Text: Percent(k.ThrottledShare()), Breach: k.breaks(ReasonThrottled)}
		}),
		figure("", "Failed", func(k *Key) cell { return cell{Text: Percent(k.FailedShare()), Breach: k.breaks(ReasonFailed)} }),
		figure("p50", "ms", func(k *Key) cell { return cell{Text: k.Latency.text(k.Latency.P50)} }),
		figure("p99", "ms", func(k *Key) cell {
			return cell{Text: k.Latency.text(k.Latency.P99), Breach: k.breaks(ReasonLatency)}
		}),
		figure("RU", "an op", func(k *Key) cell { return cell{Text: tenths(k.RUPerOperation())} }),
		figure("", "Fan-out", func(k *Key) cell { return cell{Text: Percent(k.FanOutShare)} }),
	}
}

// text writes one of the latency's figures, unless nothing succeeded.
func (l Latency) text(ms float64) string {
	if ms == 0 && l.Max == 0 {
		return blank
	}
	return tenths(ms)
}

func needColumns(r *Result) []keyColumn {
	return []keyColumn{
		partColumn("RU/s", "needed", needOf, neededCell),
		partColumn("Monthly", "cost", needOf, func(n *Need) cell { return r.costCell(r.monthly(n)) }),
		partColumn("", "Headroom", sizingOf, func(s *Sizing) cell {
			if s.Headroom == nil {
				return cell{Text: "none", Breach: true}
			}
			return cell{Text: Multiple(*s.Headroom), Breach: *s.Headroom < 1}
		}),
		untilFullColumn(),
	}
}

func neededCell(n *Need) cell {
	switch {
	case n.RUNeeded == nil:
		return cell{Text: "no amount", Note: "is enough", Breach: true}
	case n.Partitions == nil:
		return cell{Text: Count(*n.RUNeeded)}
	}
	return cell{Text: Count(*n.RUNeeded), Note: quantity(max(*n.Partitions, n.SplitTo), "partition")}
}

func (r *Result) costCell(amount *float64) cell {
	if amount == nil {
		return cell{Text: blank}
	}
	return cell{Text: r.money(*amount)}
}

// century is in days.
const century = 36500

func untilFullColumn() keyColumn {
	return figure("Time to", "20 GB", func(k *Key) cell {
		if k.Growth == nil {
			return cell{Text: blank}
		}
		days := orEndless(k.Growth.DaysToLimit)
		return cell{Text: untilFullText(days), Breach: days <= 0 || days <= century && k.breaks(ReasonStorage)}
	})
}

func untilFullText(days float64) string {
	switch {
	case math.IsInf(days, 1):
		return "never"
	case days <= 0:
		return "full now"
	case days > century:
		return ">100 years"
	}
	return Days(days)
}
