package draw

import "cosmos-loadgen/loadgen/internal/memo"

const tabledRanks = 1 << 14

// strips is a table of a Zipf's first ranks. It depends on the exponent alone.
type strips struct {
	all [tabledRanks]strip
	// They cover the area from start to end. guide holds the first rank in each equal part of that.
	start, end, partsPerArea float64
	guide                    [tabledRanks]uint16
}

// strip is a rank's weight, and the area at which its strip ends.
type strip struct{ weight, end float64 }

var stripsByExponent memo.Map[float64, *strips]

func (z *Zipf) newStrips() *strips {
	s := &strips{start: z.first, end: z.integral(tabledRanks + 0.5)}
	s.partsPerArea = tabledRanks / (s.end - s.start)
	part := 0
	for rank := range s.all {
		s.all[rank] = strip{z.weight(float64(rank + 1)), z.integral(float64(rank) + 1.5)}
		for ; part <= s.partAt(s.all[rank].end); part++ {
			s.guide[part] = uint16(rank)
		}
	}
	return s
}

func (s *strips) partAt(area float64) int {
	return min(int((area-s.start)*s.partsPerArea), tabledRanks-1)
}

// find returns the rank whose strip holds an area, which must lie before the end.
func (s *strips) find(area float64) uint64 {
	rank := uint64(s.guide[s.partAt(area)])
	for area >= s.all[rank].end {
		rank++
	}
	return rank
}
