package demand

import (
	"math"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// RoutedSamples is how many operations of each mix it takes to show the routes and the hottest values.
const RoutedSamples = 20_000

func (e *expectation) addRoutes(routed int) {
	for _, met := range e.met {
		for i, c := range e.design.Containers {
			for mix, counts := range met.counts {
				met.moments[e.design.PoolOf(i)].addRoutes(e.outcome.Containers[i], c, mix, counts, routed)
			}
		}
	}
}

// addRoutes adds what only single operations show: their routes, their visits and the hottest values.
func (m *moment) addRoutes(t *outcome.Tally, c *design.Container, mix int, counts []float64, routed int) {
	const leastRouted = 50
	source, router := design.NewSampler(m.firstPhaseOf(mix), counts, m.when.Now, c), design.NewPool(c).NewRouter()
	for operation, count := range counts {
		if count == 0 {
			continue
		}
		wanted := math.Ceil(float64(routed) * count / list.Total(counts) / float64(min(len(m.mixes), 10)))
		// A first operation tells how much work each takes.
		work := float64(router.Route(source.Next(operation)).Work())
		samples := math.Ceil(max(min(wanted, leastRouted), wanted*min(1, workPerSample/work)))
		var sampled outcome.OperationTotals
		for range int(samples) {
			access := router.Route(source.Next(operation))
			access.Place(m.ranges)
			sampled.AddRoute(access, len(m.ranges))
			t.Detail.AddHotValues(access, count/samples)
		}
		t.Operations[operation].AddRoutes(sampled, count/samples)
	}
}
