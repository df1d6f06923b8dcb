package scenario

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"cosmos-loadgen/internal/document"
)

// namedCurves give each hour from midnight as a percentage of the busiest. They are sketches, not measurements.
var namedCurves = map[string][24]float64{
	"office":  {5, 5, 5, 5, 5, 5, 10, 30, 70, 100, 100, 100, 70, 90, 90, 90, 70, 50, 30, 10, 10, 10, 5, 5},
	"evening": {30, 20, 10, 10, 10, 10, 20, 30, 30, 30, 30, 40, 40, 40, 40, 40, 50, 60, 80, 100, 100, 100, 80, 50},
}

// step is a part of a curve. It lasts from the end of the one before.
type step struct {
	end   time.Duration
	share float64
}

// followCurve returns a phase as the steady steps of its curve, or as it is if it has none.
func (p *parser) followCurve(n *document.Node, phase Phase) []Phase {
	curve := n.Get("curve")
	if curve == nil {
		return []Phase{phase}
	}
	if to := n.Get("to"); to != nil {
		p.fail(to, "%s has both a curve and \"to\"; the curve sets its rate throughout, so leave one out", n.Label)
	}
	steps := p.readCurve(curve, phase.Duration)
	if len(steps) == 0 {
		return []Phase{phase}
	}
	phases := make([]Phase, len(steps))
	var start time.Duration
	for i, step := range steps {
		part := phase
		part.Of = phase.Name
		part.Name = fmt.Sprintf("%s, step %d", phase.Name, i+1)
		if start%time.Minute == 0 && phase.Duration >= time.Hour {
			part.Name = phase.Name + ", " + timeOfDay(start, phase.Duration > Day)
		}
		part.Duration = step.end - start
		part.Rate = phase.Rate * step.share
		part.To = part.Rate
		phases[i] = part
		start = step.end
	}
	return phases
}

func timeOfDay(since time.Duration, withDay bool) string {
	clock := time.Time{}.Add(since).Format("15:04")
	if withDay {
		return fmt.Sprintf("day %d %s", since/Day+1, clock)
	}
	return clock
}

func (p *parser) readCurve(n *document.Node, length time.Duration) []step {
	hours, named := namedCurves[tidy(n.Text)]
	switch {
	case named && length > Day:
		return dailySteps(hours, min(length, MaxDuration+time.Hour))
	case named:
		shares := make([]float64, len(hours))
		for i, percent := range hours {
			shares[i] = percent / 100
		}
		return p.equalSteps(n, shares, length)
	case n.Kind != document.ListKind || len(n.Items) == 0:
		p.fail(n, "curve is a list of shares of the rate, as in [10%%, 100%%, 40%%], or a name: %s",
			Suggest(n.Text, slices.Sorted(maps.Keys(namedCurves))))
		return nil
	}
	shares := make([]float64, len(n.Items))
	for i, item := range n.Items {
		shares[i] = p.share(item, 1)
	}
	return p.equalSteps(n, shares, length)
}

func (p *parser) equalSteps(n *document.Node, shares []float64, length time.Duration) []step {
	if length/time.Duration(len(shares)) < time.Millisecond {
		p.fail(n, "the curve's %d steps would each last under 1ms", len(shares))
		return nil
	}
	count := time.Duration(len(shares))
	steps := make([]step, count)
	for i := range count {
		steps[i] = step{length/count*(i+1) + length%count*(i+1)/count, shares[i]}
	}
	return steps
}

// dailySteps repeats a day, since nobody means one long working day by a week of "office".
func dailySteps(hours [24]float64, length time.Duration) []step {
	var steps []step
	for start := time.Duration(0); start < length; start += time.Hour {
		steps = append(steps, step{min(start+time.Hour, length), hours[len(steps)%len(hours)] / 100})
	}
	return steps
}
