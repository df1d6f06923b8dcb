package migration

import (
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// spread is how some work falls over the hash range, from a sample of it.
type spread struct {
	sample cosmos.SpreadSample
	lies   cosmos.Spread
	total  float64
}

func (s *spread) add(position cosmos.Position, work float64) {
	s.sample.Add(cosmos.Lump{Position: position, Share: work})
}

// finish ends the sampling, and multiplies all work by factor.
func (s *spread) finish(factor float64) {
	const often = 25
	*s = spread{lies: s.sample.Spread(often), total: s.sample.Total() * factor}
}

// on returns each partition's work.
func (s *spread) on(ranges cosmos.Ranges) []float64 {
	work := s.lies.Shares(ranges)
	for i := range work {
		work[i] *= s.total
	}
	return work
}
