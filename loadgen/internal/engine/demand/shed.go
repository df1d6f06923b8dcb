package demand

import (
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// An operation may send a partition more requests side by side than it has in hand. They then wait for each other, and
// those whose retries run out are shed: they fail their own operation, and take nothing from the others.

// secondsToServe is how much of a budget it takes to admit the last of the requests that a stage sends side by side.
// It is 0 where few come so.
func (l *stageLoad) secondsToServe(budget float64) float64 {
	// Pages go one after another, each with retries of its own.
	if l.following == 0 || l.requests > 2*l.legs {
		return 0
	}
	if together := l.following/l.requests > l.jump()/4; !together {
		return 0
	}
	return (l.jump() - l.ru/l.requests) / budget
}

// servingRate is the RU/s at which a partition works off one operation's requests, for which its bank is enough.
func (m *moment) servingRate(partition int) float64 {
	return max(m.layout.Budget(partition), m.layout.BurstRate(partition))
}

// kept is a stage's load at a partition without what is shed.
func (m *moment) kept(l *stageLoad, partition int) *load {
	if l.following == 0 {
		return &l.load
	}
	seconds, patience := l.secondsToServe(m.servingRate(partition)), patienceOf(m.steady.policy)
	if seconds <= patience {
		return &l.load
	}
	// The last to be admitted goes into debt.
	share := 1 - (seconds-patience)*m.servingRate(partition)/l.jump()
	return &load{
		requests: l.requests, ru: l.ru * share, ru2: l.ru2 * share * share, ru3: l.ru3 * share * share * share,
		following: l.following * share, sideBySide: l.sideBySide * share,
	}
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

// oddsOf returns the odds of one stage's requests at a partition, which are no better than if they were alone.
func (m *moment) oddsOf(l *stageLoad, partition int) *throttleOdds {
	shared := &m.odds[partition]
	if shared.byCompany != nil {
		shared = new(shared.byCompany.of(*m.kept(l, partition)))
	}
	if l.following == 0 {
		return shared
	}
	budget := m.servingRate(partition)
	seconds := l.secondsToServe(budget)
	if seconds <= secondsInHand {
		return shared
	}
	own := sideBySide(seconds, l.jump()/budget, m.steady.policy)
	f := worse(*shared, own)
	f.failed, f.steepness = max(shared.failed, own.failed), 0
	f.delayed = min(f.delayed, 1-f.failed)
	return &f
}

// sideBySide returns the odds of requests that come together at a quiet partition. The last is admitted after so many
// seconds of its budget, and they take all in all.
func sideBySide(seconds, all float64, policy cosmos.RetryPolicy) throttleOdds {
	var count retryCounts
	count.add(retryResult{}, secondsInHand+all-seconds)
	left, refusals := seconds-secondsInHand, 1
	for ; left > 0 && float64(refusals) <= mostRetries(policy); refusals++ {
		count.add(retryResult{refusals: refusals, waited: time.Duration(refusals) * time.Second}, min(1, left))
		left--
	}
	givenUp := retryResult{refusals: refusals, waited: time.Duration(refusals-1) * time.Second, failed: true}
	count.add(givenUp, max(0, left))
	return count.odds()
}
