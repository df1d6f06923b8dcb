package html

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/compare"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/render/chart"
)

// trendView is one scenario over the nights.
type trendView struct {
	Scenario, Summary, Follows string
	Plots                      []plot
	// Events are the nights that changed or have no verdict, the latest first.
	Events []trendEvent
}

type trendEvent struct {
	Night, Tone, Word string
	Lines             []string
}

// AddTrend charts a scenario's nights.
func (p *Index) AddTrend(t compare.Trend) {
	view := trendView{Scenario: t.Last.Scenario.Name, Summary: trendSummary(t.Steps),
		Follows: "each night's chosen " + prose.Noun(t.Last) + ", or else its best"}
	for _, track := range t.Tracks {
		view.Plots = append(view.Plots, trackPlot(track, t.Steps))
	}
	for _, step := range slices.Backward(t.Steps) {
		if step.Undecided || len(step.Moved) > 0 {
			view.Events = append(view.Events, eventOf(step))
		}
	}
	p.Trends = append(p.Trends, view)
}

func trendSummary(steps []compare.Step) string {
	var changed []string
	undecided, regressed := 0, ""
	for _, step := range steps {
		if step.Undecided {
			undecided++
		} else if len(step.Moved) > 0 {
			changed = append(changed, step.Night)
		}
		if slices.ContainsFunc(step.Moved, compare.Change.Regression) {
			regressed = step.Night
		}
	}
	nights := format.Quantity(len(steps), "night")
	if undecided > 0 {
		nights += fmt.Sprintf(", %d without a verdict", undecided)
	}
	switch {
	case len(steps)-undecided < 2:
		return nights + ". Nothing could be compared."
	case len(changed) == 0:
		return nights + ". None moved past a tolerance from the one before."
	case regressed != "":
		return fmt.Sprintf("%s. %d changed, and the last regression was on %s.", nights, len(changed), regressed)
	}
	return fmt.Sprintf("%s. %d changed, most recently %s, with no regression.",
		nights, len(changed), changed[len(changed)-1])
}

func eventOf(step compare.Step) trendEvent {
	if step.Undecided {
		return trendEvent{step.Night, "void", "no verdict", []string{"Its runs are incomplete or not valid."}}
	}
	event := trendEvent{step.Night, "void", "no regression", slices.Clone(step.Notes)}
	for _, c := range step.Moved {
		if c.Regression() {
			event.Tone, event.Word = "fail", "regression"
		}
		event.Lines = append(event.Lines, fmt.Sprintf("%s: %s was %s, and is %s (%s; %s).",
			format.ShortName(c.Key), c.Figure, c.Before, c.After, c.Source, c.Outcome()))
	}
	return event
}

var trackTitles = map[string]string{
	"bill as provisioned": "Bill a month, as provisioned",
	"bill at its need":    "Bill a month, at its need",
	"service p50":         "Latency of single requests, p50",
	"p99":                 "Latency of operations, p99, with waits after 429s",
}

func trackPlot(track compare.Track, steps []compare.Step) plot {
	p := plot{Title: cmp.Or(trackTitles[track.Figure], track.Figure), Source: string(track.Source)}
	most, next := 0.0, -1
	for _, point := range track.Points {
		if math.IsInf(point.Value, 0) {
			continue
		}
		// The line breaks at a night without the figure.
		if point.Step != next {
			p.Series = append(p.Series, chart.Series{Label: p.Title, Class: seriesClass(0)})
		}
		at := chart.Point{X: float64(point.Step), Y: point.Value}
		series := &p.Series[len(p.Series)-1]
		series.Points = append(series.Points, at)
		if point.Moved {
			p.Rings = append(p.Rings, at)
		}
		most, next = max(most, point.Value), point.Step+1
	}
	last := track.Points[len(track.Points)-1]
	p.Caption = format.Sentence("on " + format.Printable(steps[last.Step].Night) + ": " + track.Text(last.Value))
	p.Frame = chart.Frame{Description: p.Title + " over the nights", Height: plotHeight * 2 / 3, X: nightAxis(steps)}
	p.Y = chart.Linear(most, func(v float64) string { return strings.Replace(track.Text(v), ".00", "", 1) })
	return p
}

// nightAxis spaces the nights evenly, and dates as many as fit a phone.
func nightAxis(steps []compare.Step) chart.Axis {
	const mostGaps = 3
	last := float64(len(steps) - 1)
	return chart.Stepped(last, math.Ceil(last/mostGaps), func(at float64) string {
		return steps[int(at)].Night[len("2006-"):len(time.DateOnly)]
	})
}
