package chart

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func label(v float64) string { return fmt.Sprintf("%.4g", v) }

func TestAxesHaveRoundTicks(t *testing.T) {
	for want, axis := range map[string]Axis{
		"0 0.2 0.4 0.6":       Linear(0.53, label),
		"0 15 30 45 60":       Span(70, []float64{1, 15, 60}, func(v, _ float64) string { return label(v) }),
		"1 10 100 1000":       Logarithmic(4, 250, label),
		"1 3 10 30 100":       Logarithmic(4, 25, label),
		"0 0.2 0.4 0.6 0.8 1": Linear(math.NaN(), label),
	} {
		var got []string
		for _, tick := range axis.Ticks {
			got = append(got, tick.Label)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestLinePlacesPointsAndEscapesText(t *testing.T) {
	got := string(Line{
		Frame: Frame{Description: `"<b>`, X: Axis{Max: 10}, Bands: []Band{{To: 5, Label: "<b>"}}},
		Y:     Logarithmic(1, 100, label), Limit: &Tick{10, "<b>"},
		Series: []Series{{Label: "<b>", Points: []Point{{0, 0}, {5, 10}, {10, math.Inf(1)}}}},
	}.HTML())
	if !strings.Contains(got, `d="M0 1000 500 500 1000 0 `) ||
		!strings.Contains(got, `class="limit" x2="100%" y1="50%"`) || strings.Contains(got, "<b>") {
		t.Error(got)
	}
}

func TestOneHotCellSurvivesMerging(t *testing.T) {
	values := make([][]float64, 2000)
	for i := range values {
		values[i] = make([]float64, 240)
	}
	values[0][0], values[1234][101] = 1, 1.01
	got := string(Heat{Frame: Frame{Height: 160}, Values: values, Levels: []float64{1}, MostRows: 20,
		MostColumns: 120}.HTML())
	if !strings.Contains(got, `<path class="h1" d="M0 0m50 12h1"/>`) {
		t.Error(got)
	}
}
