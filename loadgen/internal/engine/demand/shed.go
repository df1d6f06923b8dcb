package demand

// An operation may send a partition more requests side by side than it can serve before their retries run out. The
// rest are shed. They fail their own operation, and take nothing from the others.

// keptShare is the part of a stage's requests at a partition that is not shed.
func (m *moment) keptShare(l *stageLoad, partition int) float64 {
	// Pages go one after another, each with retries of its own.
	if l.following == 0 || l.requests > 2*l.legs {
		return 1
	}
	if together := l.following/l.requests > l.jump()/4; !together {
		return 1
	}
	// The last one to be admitted goes into debt.
	served := patienceOf(m.steady.policy)*m.layout.Budget(partition) + l.ru/l.requests
	return min(1, served/l.jump())
}

// kept is a stage's load at a partition without what is shed.
func (m *moment) kept(l *stageLoad, partition int) load {
	share := m.keptShare(l, partition)
	return load{l.requests, l.ru * share, l.ru2 * share * share, l.ru3 * share * share * share, l.following * share}
}

// keptAt is loadAt without what is shed.
func (m *moment) keptAt(i int, part float64, partition int) (l load) {
	ph := &m.phases[i]
	for row, stage := range m.stages[ph.mix] {
		if stage != nil {
			l.add(m.kept(&stage[partition], partition), ph.rate(operationOf(row), part)*m.multiple)
		}
	}
	return l
}

// fateOf is the fate of one stage's requests at a partition, with those that are shed.
func (m *moment) fateOf(l *stageLoad, partition int) *fate {
	share := m.keptShare(l, partition)
	if share == 1 {
		return &m.fates[partition]
	}
	retries := mostRetries(m.steady.policy)
	shed := fate{refusals: retries + 1, failed: 1}
	own := mixed(shed, m.fates[partition], share, linear)
	return &own
}
