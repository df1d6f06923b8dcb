package demand

import (
	"cmp"
	"maps"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// The hot values of a moving key are hashed anew in each period, and sooner or later some meet on one partition. That
// can be too seldom for a few placements to show, so many are tried on those values alone.

// contender is a first-level value, and the RU/s that it draws.
type contender struct {
	position cosmos.Position
	given    bool
	ru       float64
}

// contenders are those of one stretch of the load, by their hashes.
type contenders map[uint64]contender

func (c contenders) add(position cosmos.Position, given bool, ru float64) {
	c[position[0]] = contender{position, given, c[position[0]].ru + ru}
}

// heaviest returns those that draw at least so much, the heaviest first.
func (c contenders) heaviest(leastRU float64) []contender {
	const most = 32
	all := slices.DeleteFunc(slices.Collect(maps.Values(c)), func(v contender) bool { return v.ru < leastRU })
	slices.SortFunc(all, func(a, b contender) int {
		return cmp.Or(cmp.Compare(b.ru, a.ru), cmp.Compare(a.position[0], b.position[0]))
	})
	return list.First(all, most)
}

// worstMeeting is WorstMeeting for the stretch whose two heaviest values draw most.
func worstMeeting(stretches []contenders, ranges cosmos.Ranges, periods int, leastRU float64) (renaming uint64) {
	var values []contender
	for _, stretch := range stretches {
		own := stretch.heaviest(leastRU)
		if len(own) > 1 && (values == nil || own[0].ru+own[1].ru > values[0].ru+values[1].ru) {
			values = own
		}
	}
	if !slices.ContainsFunc(values, func(v contender) bool { return !v.given }) {
		return 0
	}
	// The very worst of some draws may be a fluke that few horizons meet. The third worst of thrice as many is not.
	const horizons = 3
	type meeting struct {
		renaming uint64
		ru       float64
	}
	worst := make([]meeting, horizons)
	asked, partitions := make([]float64, len(ranges)), make([]int, len(values))
	for w := (where{ranges: ranges, renaming: 1}); w.renaming <= uint64(horizons*periods); w.renaming++ {
		most := 0.0
		for i, v := range values {
			partitions[i] = ranges.Find(w.position(v.position, v.given))
			asked[partitions[i]] += v.ru
			most = max(most, asked[partitions[i]])
		}
		for _, partition := range partitions {
			asked[partition] = 0
		}
		if place := slices.IndexFunc(worst, func(m meeting) bool { return most > m.ru }); place >= 0 {
			worst = slices.Insert(worst[:horizons-1], place, meeting{w.renaming, most})
		}
	}
	return worst[horizons-1].renaming
}

func (p alignedProfile) WorstMeeting(ranges cosmos.Ranges, periods int, leastRU float64) uint64 {
	var stretches []contenders
	for _, own := range p {
		for _, ph := range own.judged {
			stretches = append(stretches, own.mixes[ph.mix].contenders(ph))
		}
	}
	return worstMeeting(stretches, ranges, periods, leastRU)
}

func (m *mix) contenders(ph *phase) contenders {
	all := contenders{}
	for _, value := range m.hot {
		ru, share := 0.0, 1/float64(len(value.targets))
		for _, f := range value.flows {
			c := &m.classes[f.class]
			ru += ph.rate(c.operation, ph.top()) * f.calls * c.visitLoad(share*cmp.Or(c.share, 1)).ru
		}
		// The targets under one first level share a visit.
		ru *= share * float64(firstLevels(value.targets))
		for i, target := range value.targets {
			all.add(target, value.given[i], ru)
		}
	}
	return all
}

func (p *traceProfile) WorstMeeting(ranges cosmos.Ranges, periods int, leastRU float64) uint64 {
	var stretches []contenders
	for _, m := range p.minutes {
		all := contenders{}
		for i := range m.events {
			if e := &m.events[i]; e.query == nil && e.at >= m.Start {
				all.add(e.position, e.given, float64(e.ru)/(m.End-m.Start).Seconds())
			}
		}
		stretches = append(stretches, all)
	}
	return worstMeeting(stretches, ranges, periods, leastRU)
}
