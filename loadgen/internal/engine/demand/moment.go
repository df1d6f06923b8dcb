package demand

import (
	"math"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// moment is a placement at one point of one phase, under one offer: each row's rate and each partition's odds.
type moment struct {
	*mixPlacement
	layout   cosmos.Layout
	multiple float64

	index int
	phase *phase
	part  float64
	// sent is each row's operations a second. Those whose look-ups fail never send their other calls.
	sent []float64
	odds []throttleOdds
	past past

	found outcome.Rates
}

func (pl *mixPlacement) newMoment(offer cosmos.Offer, multiple float64) *moment {
	return &moment{
		mixPlacement: pl, layout: cosmos.Layout{Ranges: pl.ranges, Offer: offer, Scale: 1}, multiple: multiple,
		sent: make([]float64, rowsEach*len(pl.scenario.Operations)), odds: make([]throttleOdds, len(pl.ranges)),
		found: outcome.Rates{
			Partitions: make([]outcome.PartitionRates, len(pl.ranges)),
			Operations: make([]outcome.OperationRates, len(pl.scenario.Operations)),
		},
	}
}

func (m *moment) stage(row int) stage { return m.stages[m.phase.mix][row] }

func (m *moment) moveTo(i int, part float64) {
	m.index, m.phase, m.part = i, &m.phases[i], part
	for row := range m.sent {
		m.sent[row] = m.phase.rate(operationOf(row), part) * m.multiple
	}
}

// meetForVerdict takes a phase as it is judged: a spike as it is written, and any other at its top, for ever.
func (m *moment) meetForVerdict(i int) {
	if ph := &m.phases[i]; ph.Spike {
		m.meetSpike(i, badLuck)
	} else {
		m.meetSteady(i, ph.top())
	}
}

// meetSteady takes the load of a point of a phase to last.
func (m *moment) meetSteady(i int, part float64) {
	m.moveTo(i, part)
	m.findOdds()
}

// overBudget reports whether some partition's demand is over its budget by more than rounding.
func (m *moment) overBudget() bool {
	for partition := range m.odds {
		if m.heldRU(m.index, m.part, partition)*m.multiple > m.layout.Budget(partition)*(1+1e-9) {
			return true
		}
	}
	return false
}

func (m *moment) findOdds() {
	for partition := range m.odds {
		var l load
		for row, sent := range m.sent {
			if stage := m.stage(row); stage != nil {
				l.add(m.kept(&stage[partition], partition), sent)
			}
		}
		m.odds[partition] = m.steady.odds(l, m.layout.Budget(partition), m.layout.BurstRate(partition))
	}
}

// settleLookups follows meetSteady where the figures of an overload matter. Failed look-ups spare the partitions the
// calls that would have followed, which in turn lets more look-ups through.
func (m *moment) settleLookups() {
	const rounds, settled = 12, 0.001
	for range rounds {
		moved := 0.0
		for operation := range m.scenario.Operations {
			all, sent := m.sent[lookupRow(operation)], &m.sent[mainRow(operation)]
			if all > 0 && m.stage(mainRow(operation)) != nil {
				change := (all*(1-m.anyLeg(lookupRow(operation), failedShare)) - *sent) / 2
				*sent += change
				moved = max(moved, math.Abs(change)/all)
			}
		}
		if moved < settled {
			return
		}
		m.findOdds()
	}
}

func failedShare(f *throttleOdds) float64 { return f.failed }

// anyLeg is the share of an operation's stage in which something befalls at least one leg, given its odds at each
// partition.
func (m *moment) anyLeg(row int, odds func(*throttleOdds) float64) float64 {
	var legs, expected, logSpared float64
	stage := m.stage(row)
	for partition := range stage {
		at := &stage[partition]
		legs += at.legs
		if f := m.oddsOf(at, partition); f.refusals > 0 {
			p, own := odds(f), at.independentLegs()
			if most := at.mostRefused(f); most < min(1, own*p) {
				own = most / p
			}
			expected += own * p
			logSpared += max(1, own) * math.Log1p(-min(1, own)*p)
		}
	}
	// With one leg to an operation, the partitions exclude one another.
	if legs < 1.05 {
		return min(1, expected)
	}
	return -math.Expm1(logSpared)
}

// anyStage is anyLeg for a whole operation.
func (m *moment) anyStage(operation int, odds func(*throttleOdds) float64) float64 {
	return 1 - (1-m.anyLeg(lookupRow(operation), odds))*(1-m.anyLeg(mainRow(operation), odds))
}

// rowFlow is a second of one row at one partition.
type rowFlow struct{ requests, throttled, demandRU, servedRU float64 }

func (m *moment) flowAt(row, partition int) rowFlow {
	operation, at, sent := operationOf(row), &m.stage(row)[partition], m.sent[row]
	f := m.oddsOf(at, partition)
	if row == asyncRow(operation) && !m.mixes[m.phase.mix].operations[operation].asyncSteps {
		f = &throttleOdds{} // a copier waits its turn, and gives nothing up
	}
	throttled := sent * at.refusable() * f.refusals
	return rowFlow{
		requests: sent*at.requests*(1-f.failed) + throttled, throttled: throttled,
		demandRU: at.ru * m.sent[lookupRow(operation)], servedRU: at.ru * sent * (1 - f.failed),
	}
}

// rates is one second of the moment, as the judge takes it.
func (m *moment) rates() *outcome.Rates {
	r := &m.found
	r.Phase, r.Span, r.Seconds, r.Layout = m.index, m.phase.Span, 1, m.layout
	clear(r.Partitions)
	alone := together{moments: []*moment{m}}
	for operation := range r.Operations {
		op, own := &m.scenario.Operations[operation], &r.Operations[operation]
		*own = outcome.OperationRates{Operations: m.sent[lookupRow(operation)]}
		if own.Operations == 0 {
			continue
		}
		for row := lookupRow(operation); row <= asyncRow(operation); row++ {
			for partition, at := range m.stage(row) {
				var flow rowFlow
				if row != asyncRow(operation) {
					flow = m.flowAt(row, partition)
				}
				own.Requests += flow.requests
				own.Throttled += flow.throttled
				r.Partitions[partition].Add(op, flow.requests, flow.throttled, at.ru*own.Operations)
			}
		}
		alone.addEndings(operation, own)
	}
	r.Lag = m.lag()
	return r
}

func (m *moment) baseLatency(operation int) baseLatency {
	op := &m.scenario.Operations[operation]
	var base baseLatency
	for row := lookupRow(operation); row <= mainRow(operation); row++ {
		var legs, requests float64
		for _, at := range m.stage(row) {
			legs += at.legs
			requests += at.requests
		}
		if m.stage(row) != nil {
			write := row == mainRow(operation) && op.Writes()
			own := stageLatency{legs: max(1, legs), pages: max(1, requests/max(legs, 1e-9)), write: write}
			if !write {
				own = own.inTurn(m.scenario.Parallel)
			}
			base = append(base, own)
		}
	}
	return base
}

// lag is how far a copy is behind by the end of the phase, on its busiest partition. It is 0 in a pool without one.
func (m *moment) lag() time.Duration {
	if !m.pool.HasCopy() {
		return 0
	}
	seconds := 0.0
	for partition := range m.odds {
		used := m.loadAt(m.index, m.part, partition, m.multiple).ru / m.layout.Budget(partition)
		// A partition has a second's budget in hand, and a refused change waits for the next second.
		seconds = max(seconds, (used-1)*m.phase.length().Seconds()-1, min(1, 100*m.odds[partition].delayed))
	}
	const mostSeconds = 1e9
	return time.Duration(min(seconds, mostSeconds)*float64(time.Second)) + cosmos.ServiceTime(0.99, true)
}
