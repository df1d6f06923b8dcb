package html

import (
	"io"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/render/chart"
	"cosmos-loadgen/internal/result"
)

// WriteRekey writes a plan for changing a key as one page.
func WriteRekey(w io.Writer, title string, p *result.RekeyPlan) error {
	answer, reason := prose.RekeyHeadline(p)
	tone := "pass"
	if p.TotalHours == nil || len(p.Warnings) > 0 {
		tone = "fail"
	}
	return writePage(w, format.Printable(title), "rekey.html", struct {
		Scenario, Tone, Answer, Reason, Method string
		Warnings                               []string
		Facts                                  []prose.Fact
		Plots                                  []plot
	}{
		Scenario: p.Scenario, Tone: tone, Answer: answer, Reason: reason, Method: prose.RekeyMethod,
		Warnings: list.Map(p.Warnings, prose.HazardSentence), Facts: prose.RekeyFacts(p),
		Plots: []plot{lagPlot(p)},
	})
}

func lagPlot(p *result.RekeyPlan) plot {
	series := chart.Series{Label: "Items still to copy", Class: seriesClass(0), Filled: true}
	for _, point := range p.Lag {
		series.Points = append(series.Points, chart.Point{X: point.Hour * 3600, Y: point.Items})
	}
	end := max(1, p.Lag[len(p.Lag)-1].Hour*3600)
	line := chart.Line{Series: []chart.Series{series}}
	line.Y = chart.Linear(max(1, highest(series.Points)), countUnits.label)
	line.Frame = chart.Frame{Description: "Items still to copy over time", Height: plotHeight, X: timeAxis(end)}
	if p.BackfillHours != nil {
		after := "catching up"
		if p.TotalHours == nil {
			after = "falling behind"
		}
		line.Bands = []chart.Band{{To: *p.BackfillHours * 3600, Label: "backfill"},
			{From: *p.BackfillHours * 3600, To: end, Label: after}}
	}
	return plot{Title: "Lag: items still to copy", Source: "modelled", Line: line,
		Caption: "The stored items go first, and what was written meanwhile follows. Switch over once the lag is gone."}
}
