package design

import (
	"math"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// dataOf returns all of a scenario's items over time.
func dataOf(s *scenario.Scenario, source traffic.Source) *traffic.Data {
	return source.Data(s, func(operation int, day *traffic.Stored) traffic.Found {
		return foundOn(s, operation, day)
	})
}

// Stored is the container's data on its day.
func (c *Container) Stored() *traffic.Stored { return c.stored }

// Supposing returns the container as it would be under another growth.
func (c *Container) Supposing(growth *scenario.Growth) *Container {
	if c.plan == nil {
		supposed := *c.Scenario
		supposed.Growth = growth
		return newContainer(&supposed, c.Source, c.Key)
	}
	p := &plan{Design: c.plan.Design, written: new(*c.plan.written), source: c.Source}
	p.written.Growth = growth
	return p.newContainer(c.index, dataOf(p.written.Under(p.Design), c.Source))
}

// samplePositions returns where the data of some containers lies, in order. Each stands for as many bytes.
func samplePositions(containers []*Container) []cosmos.Position {
	const perPartition, least, most = 400, 20_000, 1_000_000
	samples := min(max(least, perPartition*cosmos.StoragePartitions(bytesIn(containers))), most)
	if few := positionsIn(containers, samples/coarser); containers[0].coarse || lieEvenly(few) {
		return few
	}
	return positionsIn(containers, samples)
}

// lieEvenly reports whether so few positions share their first level that more of them would show no lumps either.
func lieEvenly(sorted []cosmos.Position) bool {
	const seldom = 0.01
	pairs, alike := 0, 0
	for i := 1; i < len(sorted); i++ {
		if alike++; sorted[i][0] != sorted[i-1][0] {
			alike = 0
		}
		pairs += alike
	}
	return float64(pairs) < seldom*float64(len(sorted))
}

func positionsIn(containers []*Container, samples int) []cosmos.Position {
	bytes := bytesIn(containers)
	positions := make([]cosmos.Position, 0, samples+len(containers[0].stored.Present))
	for _, c := range containers {
		namer, whole := c.NewNamer(), c.keyFields().whole
		own := int(math.Ceil(float64(samples) * result.Ratio(c.stored.Bytes, bytes)))
		c.stored.Sample(own, func(item *traffic.Item, _ float64) {
			if c.stored.Fits(item, whole) {
				positions = append(positions, namer.Position(item))
			}
		})
	}
	cosmos.SortPositions(positions)
	return positions
}

func bytesIn(containers []*Container) float64 {
	return list.Sum(containers, func(c *Container) float64 { return c.stored.Bytes })
}

// Notes adds to a completed scenario's own where a stated per_day is at odds with its load.
func Notes(s *scenario.Scenario, source traffic.Source) []note.Note {
	const far = 2
	if s.Growth == nil || s.Growth.Basis != scenario.Stated {
		return s.Notes
	}
	stated, daily, days := s.Growth.PerDay, dataOf(s, source).NetPerDay(), s.MeasuredDays()
	var atOdds []note.Note
	switch {
	case days >= 1 && (stated > far*daily || stated < daily/far):
		atOdds = append(atOdds, note.DayAtOdds.With(format.Count(daily), format.Count(stated)))
	case days < 1 && stated < math.Round(daily*days):
		atOdds = append(atOdds, note.RunAtOdds.With(format.Days(days), format.Count(daily*days), format.Count(stated)))
	}
	return append(atOdds, s.Notes...)
}
