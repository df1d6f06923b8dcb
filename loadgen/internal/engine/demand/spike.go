package demand

import (
	"math"
	"slices"
	"time"

	"cosmos-loadgen/internal/window"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// A spike is judged minute by minute, at its whole length. Arithmetic says what a partition has in hand when a minute
// begins, so any minute can be run on its own. Only as many are run as it takes to tell the rest.

// leadOut is how long a minute's retries meet the load that follows it.
const leadOut = 30 * time.Second

// luck is how many standard deviations busier than its mean a spike is taken to be.
type luck float64

const (
	meanLuck luck = 0
	// badLuck is such that 19 spikes of 20 are no worse.
	badLuck luck = 1.645
)

// worstSpikes is the share of spikes that are worse than bad luck.
const worstSpikes = 0.05

// margin multiplies a load that lasts so long.
func (z luck) margin(l load, length time.Duration) float64 {
	if l.ru == 0 {
		return 1
	}
	return 1 + float64(z)*math.Sqrt(l.ru2/length.Seconds())/l.ru
}

// secondsMargin is about how many requests a second a lasting load needs to spare, to keep its 429s under 5%.
const secondsMargin = 1.1

// meetSpike runs a spike as it is written. For a verdict, which is at bad luck, it takes the worst minute.
func (m *moment) meetSpike(i int, at luck) {
	forVerdict := at == badLuck
	m.recall(i, at)
	m.moveTo(i, 0.5)
	negligible := 0.0
	if forVerdict {
		if m.oddsOfAny429() < worstSpikes {
			clear(m.odds)
			return
		}
		negligible = worstSpikes / m.mostRequests()
	}
	for partition := range m.odds {
		s := m.spikeAt(partition, at)
		s.negligible = negligible
		s.runAll()
		m.odds[partition] = s.whole
		if forVerdict {
			m.odds[partition] = s.worst
		}
	}
}

// mostRequests is how many all partitions would get in the moment's phase, if it stayed at its top.
func (m *moment) mostRequests() float64 {
	perSecond := 0.0
	for partition := range m.odds {
		perSecond += m.keptAt(m.index, m.phase.top(), partition).requests
	}
	return perSecond * m.phase.length().Seconds()
}

// spike is the moment's phase at one partition.
type spike struct {
	moment    *moment
	partition int
	fluid     fluid
	line      line
	// top is the load where it is highest, and margin what luck multiplies it by.
	top     load
	margin  float64
	minutes int
	// negligible is the odds for a request under which 19 spikes of 20 have no such request at all.
	negligible float64

	// whole and worst are the odds of the minutes so far, and of the worst of them. weight is their load.
	whole, worst throttleOdds
	weight       float64
}

func (m *moment) spikeAt(partition int, at luck) spike {
	l, top := m.lineAt(m.index, partition)
	margin := at.margin(top, m.phase.length())
	return spike{
		moment: m, partition: partition, fluid: m.fluidAt(partition),
		line: l.times(margin), top: top, margin: margin, minutes: window.Count(m.phase.length().Seconds()),
	}
}

// probe is a minute that has been run.
type probe struct {
	minute int
	throttleOdds
}

func (s *spike) runAll() {
	if s.top.ru == 0 {
		return
	}
	last := s.probe(0)
	for _, minute := range s.landmarks() {
		next := s.probe(minute)
		s.fill(last, next)
		last = next
	}
}

// landmarks are minutes after the first, between which the odds move mostly one way.
func (s *spike) landmarks() []int {
	if s.minutes == 1 {
		return nil
	}
	const parts = 4
	minutes := []int{0}
	for part := 1; part <= parts; part++ {
		minutes = append(minutes, (s.minutes-1)*part/parts)
	}
	// A falling load has least in hand just before it is back within the budget.
	if second, crosses := s.line.crossing(1); crosses {
		minute := min(int(second/s.minuteSeconds()), s.minutes-1)
		minutes = append(minutes, max(0, minute-1), minute)
	}
	slices.Sort(minutes)
	return slices.Compact(minutes)[1:]
}

// fill counts the minutes between two probes. It runs more of them where a straight line could be far off.
func (s *spike) fill(a, b probe) {
	const tolerance = 0.002
	between := float64(b.minute - a.minute - 1)
	if between == 0 {
		return
	}
	gap := math.Abs(a.refusals-b.refusals) / (1 + max(a.refusals, b.refusals))
	if max(gap, math.Abs(a.failed-b.failed))*between/float64(s.minutes) > tolerance {
		middle := s.probe((a.minute + b.minute) / 2)
		s.fill(a, middle)
		s.fill(middle, b)
		return
	}
	s.count(mixed(a.throttleOdds, b.throttleOdds, 0.5, linear), s.lineIn(a.minute+1, b.minute))
}

// probe runs a minute and counts it.
func (s *spike) probe(minute int) probe {
	own := s.lineIn(minute, minute+1)
	elapsed := float64(minute) * s.minuteSeconds()
	inHand := s.moment.past.partitions[s.partition].reserve
	if minute > 0 {
		inHand = s.fluid.after(inHand, s.lineIn(0, minute))
	}
	f := worse(s.overload(minute, inHand), s.countedNoise(own, elapsed, inHand))
	s.worst = worse(s.worst, f)
	s.count(f, own)
	return probe{minute, f}
}

func (s *spike) count(f throttleOdds, over line) {
	if weight := over.mean() * over.seconds; weight > 0 {
		s.weight += weight
		s.whole = mixed(s.whole, f, weight/s.weight, linear)
	}
}

func (s *spike) minuteSeconds() float64 { return s.line.seconds / float64(s.minutes) }

// lineIn is the load from the start of one minute to the start of another.
func (s *spike) lineIn(first, end int) line {
	return s.line.between(float64(first)*s.minuteSeconds(), float64(end)*s.minuteSeconds())
}

// grain is a request's charge over the budget.
func (s *spike) grain() float64 { return s.top.ru2 / s.top.ru / s.moment.layout.Budget(s.partition) }

// overload returns a minute's odds if its requests come evenly.
func (s *spike) overload(minute int, inHand reserve) throttleOdds {
	own, m := s.lineIn(minute, minute+1), s.moment
	banked := own.top() < s.fluid.burst && (own.top()-1)*own.seconds < inHand.bank
	if inHand.ahead >= 0 && (own.top() <= 1 || banked) {
		return throttleOdds{}
	}
	shape := minuteShape{
		own: segmentOf(own), next: segmentOf(s.lineAfter(minute)),
		carried: levelOf(max(0, inHand.ahead)), backlog: levelOf(max(0, -inHand.ahead)), bank: levelOf(inHand.bank),
		grain: levelOf(math.Exp2(math.Round(math.Log2(s.grain())))), burst: levelOf(s.fluid.burst),
	}
	return m.spikes.Get(shape, func() throttleOdds { return shape.run(m.scenario.Client) })
}

// lineAfter is the load that follows a minute, taken to stay as it begins.
func (s *spike) lineAfter(minute int) line {
	m := s.moment
	if minute+1 < s.minutes {
		level := s.lineIn(minute, minute+1).to
		return line{level, level, leadOut.Seconds()}
	}
	if m.index+1 == len(m.phases) {
		return line{}
	}
	next, _ := m.lineAt(m.index+1, s.partition)
	left := m.phases[len(m.phases)-1].End - m.phase.End
	return line{next.from, next.from, min(leadOut, left).Seconds()}
}

// countedNoise is noise in whole requests. What the usual spike brings less than once in 20, the one that is judged
// does not have, however small a share its limit allows.
func (s *spike) countedNoise(own line, elapsed float64, inHand reserve) throttleOdds {
	f := s.noise(own, elapsed, inHand)
	if f.refusals == 0 || s.negligible == 0 {
		return f
	}
	usual := *s
	usual.margin = 1
	odds := usual.noise(own.times(1/s.margin), elapsed, inHand)
	if odds.failed+odds.delayed < s.negligible {
		return throttleOdds{}
	}
	if odds.failed < s.negligible {
		f.delayed, f.failed, f.byCompany = f.delayed+f.failed, 0, nil
	}
	return f
}

// noise returns the odds that a minute gets from its requests coming unevenly. A backlog of chance takes time to
// build up, so a young load is like a lasting one with more to spare: the formula is that of reflected Brownian motion.
func (s *spike) noise(own line, elapsed float64, inHand reserve) throttleOdds {
	m := s.moment
	age := m.past.partitions[s.partition].heldFor(own.top()/s.margin) + elapsed + own.seconds/2
	used := min(1, own.mean())
	spare := 1 - used
	spare = (spare + math.Sqrt(spare*spare+2*s.grain()*used/age)) / 2
	if spare >= 1 {
		return throttleOdds{}
	}
	budget := m.layout.Budget(s.partition)
	var lasting load
	lasting.add(&s.top, (1-spare)*budget/s.top.ru)
	if inHand.bank <= 1 {
		return m.steady.odds(lasting, budget, 0)
	}
	burstRate := m.layout.BurstRate(s.partition)
	if own.mean() <= 1 {
		return m.steady.odds(lasting, budget, burstRate)
	}
	// The bank serves what is over budget, up to the burst rate.
	var bursting load
	bursting.add(&s.top, min(own.mean()*budget, burstRate)/s.top.ru)
	capped := atCeiling(bursting, budget, burstRate, min(age, cosmos.BurstBankSeconds), m.steady.policy)
	return worse(m.steady.underBudget(lasting, budget, true), capped)
}
