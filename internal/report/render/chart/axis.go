// Package chart draws inline SVG charts that fit any width without scripts. Marks stretch with the page while text
// keeps its size, because labels are placed in percentages outside the stretched drawing. Colours come from the
// page's style sheet, by class.
package chart

import "math"

// Axis maps values to positions.
type Axis struct {
	Min, Max float64
	Log      bool
	Ticks    []Tick
}

// Tick is a labelled value on an axis.
type Tick struct {
	At    float64
	Label string
}

// mostSteps keeps labels apart on a phone.
const mostSteps = 5

// Linear is an axis from 0 to the first round number at or above most.
func Linear(most float64, label func(float64) string) Axis {
	most = bounded(most)
	step := roundStep(most)
	return Stepped(math.Ceil(most/step-1e-9)*step, step, label)
}

// Stepped is an axis from 0 to exactly most, with a tick at each multiple of step.
func Stepped(most, step float64, label func(float64) string) Axis {
	axis := Axis{Max: bounded(most)}
	for i := 0.0; i <= 2*mostSteps && i*step <= axis.Max*(1+1e-9); i++ {
		axis.Ticks = append(axis.Ticks, Tick{i * step, label(i * step)})
	}
	return axis
}

// Span is an axis from 0 to exactly most, with ticks at the first of the steps that is wide enough, or else at a
// round multiple of the last.
func Span(most float64, steps []float64, label func(value, step float64) string) Axis {
	most = bounded(most)
	last := steps[len(steps)-1]
	step := last * math.Ceil(roundStep(most/last))
	for _, candidate := range steps {
		if most/candidate <= mostSteps+1 {
			step = candidate
			break
		}
	}
	return Stepped(most, step, func(v float64) string { return label(v, step) })
}

// Logarithmic is an axis over the whole powers of ten that hold least and most.
func Logarithmic(least, most float64, label func(float64) string) Axis {
	low := math.Floor(math.Log10(bounded(least)))
	high := max(math.Ceil(math.Log10(bounded(most))), low+1)
	axis := Axis{Min: math.Pow(10, low), Max: math.Pow(10, high), Log: true}
	for power := low; power <= high; power += math.Ceil((high - low) / (mostSteps + 1)) {
		at := math.Pow(10, power)
		axis.Ticks = append(axis.Ticks, Tick{at, label(at)})
		if high-low <= 2 && power < high {
			axis.Ticks = append(axis.Ticks, Tick{3 * at, label(3 * at)})
		}
	}
	return axis
}

func roundStep(most float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(most/mostSteps)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power*mostSteps >= most {
			return factor * power
		}
	}
	return 10 * power
}

// bounded makes any number fit to be an axis's end.
func bounded(v float64) float64 {
	if v > 0 {
		return min(max(v, 1e-12), 1e18)
	}
	return 1
}

// position is where v lies, from 0 to 1. A value off the axis lies at its end.
func (a Axis) position(v float64) float64 {
	at := (v - a.Min) / (a.Max - a.Min)
	if a.Log {
		at = math.Log(v/a.Min) / math.Log(a.Max/a.Min)
	}
	if at > 0 {
		return min(at, 1)
	}
	return 0
}
