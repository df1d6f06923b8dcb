package traffic

import (
	"math"
	"time"
)

// Shortened returns a source whose phases last a share of their time, at their own rates.
func Shortened(source Source, share float64) Source {
	g, generated := source.(*generator)
	if !generated {
		return &held{Source: &excerpt{Source: source, length: math.MaxInt64, share: share}}
	}
	// The clock keeps its speed, so that a value made of the time stays hot for as long as it really would.
	short := g.excerpt()
	for i, phase := range short.scenario.Phases {
		short.scenario.Phases[i].Duration = max(time.Microsecond, shorten(phase.Duration, share))
	}
	return short
}

func shorten(d time.Duration, share float64) time.Duration {
	return time.Duration(math.Round(float64(d) * share))
}
