package demand

import "math"

// 429s come in clusters, so far fewer spikes have any than their mean count suggests.

// oddsOfAny429 bounds the share of spikes, like the moment's phase, in which some partition refuses a request. It takes
// the phase to stay at its top, and leaves the burst bank out.
func (m *moment) oddsOfAny429() (odds float64) {
	for partition := range m.odds {
		l, top := m.lineAt(m.index, partition)
		before, budget := &m.past.partitions[partition], m.layout.Budget(partition)
		odds += oddsOfRunningOut(top, budget, before.ahead*budget, before.heldFor(l.top())+l.seconds)
	}
	return odds
}

// oddsOfRunningOut bounds the odds that a load, within so many seconds, asks more than its budget and what is carried
// over. The formula is the first passage of reflected Brownian motion, without the terms that would lower it.
func oddsOfRunningOut(l load, budget, carried, seconds float64) float64 {
	if l.ru2 == 0 {
		return 0
	}
	spare := budget - l.ru
	if spare <= 0 || carried < 0 {
		return 1
	}
	// Whole seconds hide some of the way at either end. Large requests make the excess that it takes likelier.
	room := carried + 2*wholeSeconds*math.Sqrt(l.ru2)
	excess := spare + max(spare, room/seconds)
	deviation := math.Sqrt((l.ru2 + excess*l.jump()/3) * seconds)
	drift, way := spare*seconds/deviation, room/deviation

	below := func(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }
	density := math.Exp(-(drift+way)*(drift+way)/2) / math.Sqrt(2*math.Pi)
	early := math.Exp(-2*drift*way) * below(drift-way)
	return below(-drift-way) + early*(3+2*drift*(drift-way)) + 2*drift*density
}
