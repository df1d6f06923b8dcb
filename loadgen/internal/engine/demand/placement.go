package demand

import (
	"math"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/memo"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// mixPlacement is a mixProfile on some ranges.
type mixPlacement struct {
	*mixProfile
	where
	// stages holds one for each mix and row.
	stages [][]stage
	// turns holds the placement of a moving key after each number of turns that was asked about.
	turns memo.Map[int, *mixPlacement]
	// members holds each container's part, once that was asked about.
	members memo.Map[*design.Container, *mixPlacement]
}

// loadAt is a partition's load a part of the way through a phase.
func (pl *mixPlacement) loadAt(i int, part float64, partition int, multiple float64) load {
	var l load
	ph := &pl.phases[i]
	for row, stage := range pl.stages[ph.mix] {
		if stage != nil {
			l.add(&stage[partition].load, ph.rate(operationOf(row), part)*multiple)
		}
	}
	return l
}

// heldRU is the part of that load which is held to the budget, at the profile's own load.
func (pl *mixPlacement) heldRU(i int, part float64, partition int) float64 {
	ru, ph := 0.0, &pl.phases[i]
	for row, stage := range pl.stages[ph.mix] {
		if stage != nil && !pl.scenario.Operations[operationOf(row)].Exempt {
			ru += stage[partition].ru * ph.rate(operationOf(row), part)
		}
	}
	return ru
}

func (pl *mixPlacement) Estimate() Estimate {
	var e Estimate
	for i, ph := range pl.judged {
		// A spike can spend the second that a partition carries over.
		top, total, carried := ph.top(), 0.0, 1.0
		if ph.Spike {
			seconds := math.Ceil(ph.length().Seconds())
			carried = ph.length().Seconds() / (seconds + 1)
		}
		for partition := range pl.ranges {
			if pl.heldRU(i, top, partition) == 0 {
				continue
			}
			l := pl.loadAt(i, top, partition, carried)
			total += l.ru
			if margin := secondsMargin * l.ru2 / l.ru; l.ru+margin > e.At(1) {
				e.Demand, e.Margin = l.ru, margin
			}
		}
		e.Total = max(e.Total, total)
	}
	return e
}

func (pl *mixPlacement) Hottest() Hottest {
	var hottest Hottest
	for i, ph := range pl.judged {
		top, least, at := ph.top(), math.Inf(1), -1
		for partition := range pl.ranges {
			ru := pl.heldRU(i, top, partition)
			if pl.counts(partition) {
				least = min(least, ru)
			}
			if ru > hottest.RUPerSecond {
				hottest, at = Hottest{Phase: ph.Name, RUPerSecond: ru}, partition
			}
		}
		// What the coolest partition has, every partition has.
		if at >= 0 && hottest.RUPerSecond > 2*least {
			hottest.Value = pl.hottestValueOn(pl.mixes[ph.mix], at)
		}
	}
	return hottest
}

func (pl *mixPlacement) hottestValueOn(m *mix, partition int) []cosmos.Value {
	on := func(target cosmos.Position, given bool) bool {
		first, last := pl.ranges.Cover(pl.position(target, given), 1)
		return first <= partition && partition <= last
	}
	for _, value := range m.hot {
		if on(value.targets[0], value.given[0]) {
			return []cosmos.Value{value.name}
		}
	}
	for _, value := range m.heaviest() {
		if on(value.Position, value.Given) {
			return []cosmos.Value{value.Name}
		}
	}
	return nil
}

// eachPhase yields the rates of the phases that Placement.Rates asks for, and reports whether more are wanted.
func (m *moment) eachPhase(onlyBusiest bool, yield func(*outcome.Rates) bool) bool {
	for i := range m.phases {
		ph := &m.phases[i]
		if ph.Warmup || onlyBusiest && ph.outdone {
			continue
		}
		m.moveTo(i, ph.top())
		if onlyBusiest && !ph.Spike && m.overBudget() {
			clear(m.odds) // that is a breach already, and an overload is the slowest thing to work out
		} else {
			m.meetForVerdict(i)
		}
		if !yield(m.rates()) {
			return false
		}
	}
	return true
}
