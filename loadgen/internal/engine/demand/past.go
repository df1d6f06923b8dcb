package demand

import "time"

// past is what the phases before some phase have left each partition.
type past struct {
	// phases is how many it covers.
	phases     int
	partitions []partitionPast
	// spikesLength is that of the latest spikes in a row, including those of them that are still to come.
	spikesLength time.Duration
}

type partitionPast struct {
	reserve
	// The load ended at level, over the budget, and had not risen for so many seconds.
	level, seconds float64
}

// heldFor is how long a load has been at least as high as a level.
func (p *partitionPast) heldFor(level float64) float64 {
	const alike = 1.01
	if level > p.level*alike {
		return 0
	}
	return p.seconds
}

func (m *moment) fluidAt(partition int) fluid {
	return fluid{m.layout.BurstRate(partition) / m.layout.Budget(partition), mostRetries(m.scenario.Client)}
}

// lineAt is a phase's load at a partition. top is that load where it is highest.
func (m *moment) lineAt(i, partition int) (l line, top load) {
	ph, budget := &m.phases[i], m.layout.Budget(partition)
	from := m.keptAt(i, 0, partition)
	to := from
	if ph.ramps() {
		to = m.keptAt(i, 1, partition)
	}
	l = line{from.ru / budget, to.ru / budget, ph.length().Seconds()}
	if from.ru > to.ru {
		return l, from
	}
	return l, to
}

// recall brings the past up to the start of the i-th phase. A moment meets its spikes in order, and all at one luck.
func (m *moment) recall(i int, at luck) {
	p := &m.past
	if p.partitions == nil {
		p.partitions = make([]partitionPast, len(m.odds))
		for partition := range p.partitions {
			p.partitions[partition].bank = m.fluidAt(partition).fullBank()
		}
	}
	for ; p.phases < i; p.phases++ {
		if p.phases == 0 || !m.phases[p.phases-1].Spike {
			p.spikesLength = spikesLength(m.phases[p.phases:])
		}
		for partition := range p.partitions {
			m.goThrough(p.phases, partition, at)
		}
	}
}

// goThrough adds the i-th phase to a partition's past.
func (m *moment) goThrough(i, partition int, at luck) {
	p := &m.past.partitions[partition]
	l, top := m.lineAt(i, partition)
	p.seconds, p.level = p.heldFor(l.top()), l.to
	if l.to <= l.from {
		p.seconds += l.seconds
	}
	if m.phases[i].Spike {
		// Chance evens out over spikes in a row.
		p.reserve = m.fluidAt(partition).after(p.reserve, l.times(at.margin(top, m.past.spikesLength)))
		return
	}
	p.reserve = m.fluidAt(partition).after(p.reserve, l)
	// Only a steady phase's last seconds count toward what it carries over, so that its length changes no verdict.
	p.ahead = min(p.ahead, max(0, 1-l.to)*leadIn.Seconds())
}

// spikesLength is that of the spikes which some phases begin with.
func spikesLength(phases []phase) time.Duration {
	var length time.Duration
	for i := 0; i < len(phases) && phases[i].Spike; i++ {
		length += phases[i].length()
	}
	return length
}
