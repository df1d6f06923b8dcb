package html

import (
	"cmp"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/render/chart"
	"cosmos-loadgen/internal/result"
)

func columnCount(t result.Timeline) int {
	if len(t.Demand) == 0 {
		return 0
	}
	return len(t.Demand[0])
}

func stepSeconds(t result.Timeline) float64 { return float64(max(t.StepSeconds, 1)) }

func totalSeconds(t result.Timeline) float64 {
	return float64(max(columnCount(t), len(t.Requests))) * stepSeconds(t)
}

// timeFrame is the run's clock, with its phases marked. The steps of a curve are marked as one.
func timeFrame(phases []result.Phase, seconds float64, height int) chart.Frame {
	frame := chart.Frame{Height: height, X: timeAxis(seconds)}
	for i, p := range phases {
		if i > 0 && p.Of != "" && p.Of == phases[i-1].Of {
			frame.Bands[len(frame.Bands)-1].To = p.EndSeconds
			continue
		}
		name := format.ShortName(cmp.Or(p.Of, p.Name))
		if p.Warmup {
			name = "warm-up"
		}
		frame.Bands = append(frame.Bands,
			chart.Band{From: p.StartSeconds, To: p.EndSeconds, Label: name, Muted: p.Warmup})
	}
	return frame
}

// timeAxis suits any span from seconds to years.
func timeAxis(seconds float64) chart.Axis {
	const minute, hour, day, year = 60, 3600, 86400, 365 * 86400
	steps := []float64{1, 2, 5, 10, 15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 30 * minute, hour, 2 * hour,
		6 * hour,
		12 * hour, day, 2 * day, 5 * day, 10 * day, 30 * day, 60 * day, 90 * day, 180 * day, year}
	spans := units{{0, 1, " s"}, {minute, minute, " min"}, {hour, hour, " h"}, {day, day, " d"}, {year, year, " y"}}
	return chart.Span(seconds, steps, func(at, step float64) string {
		if at == 0 {
			return "0"
		}
		return spans.suiting(step).label(at)
	})
}
