package demand

import (
	"math"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// arrival is a request that comes to one partition, or several alike that come together.
type arrival struct {
	at time.Duration
	ru float64
}

// retryResult is what became of an arrival.
type retryResult struct {
	refusals int
	waited   time.Duration
	failed   bool
}

// queue runs arrivals through one partition's budget and the SDK's retries, by the rules of the exact engine. It is
// much the quicker, since all the requests that one partition refuses are told to come back at the same second.
type queue struct {
	budget cosmos.Budget
	policy cosmos.RetryPolicy
	// done is told of each arrival, by its index, once it has been served or given up.
	done func(arrival int, p retryResult)

	waiting []retry
	wake    time.Duration
	order   draw.Key
}

type retry struct {
	index int
	arrival
	backoff  cosmos.Backoff
	refusals int
}

// inherited is the index of a request that was waiting when the run began.
const inherited = -1

// inherit starts a unit budget's queue with so many seconds of it waiting, in requests of one size. Each second serves
// the same share of those that wait, so ever fewer of them have been refused once more.
func (q *queue) inherit(backlog, size float64) {
	count, retries := math.Round(backlog/size), mostRetries(q.policy)
	left := max(0, 1-1/backlog)
	for n := 0.5; n < count; n++ {
		r := retry{index: inherited, arrival: arrival{ru: size}}
		refusals := 1 + math.Log(1-n/count*(1-math.Pow(left, retries)))/math.Log(left)
		for range int(refusals) {
			r.backoff.Retry(q.policy, time.Second)
		}
		q.waiting = append(q.waiting, r)
	}
}

// mostRetries is how often a request is sent again, when it is told to come back each second.
func mostRetries(policy cosmos.RetryPolicy) float64 {
	return min(float64(policy.Retries), math.Ceil(policy.MaxWait.Seconds()))
}

// secondsInHand is how much of its budget a quiet partition can spend at once.
const secondsInHand = 2

// patienceOf is how many seconds of a budget can serve requests that come together.
func patienceOf(policy cosmos.RetryPolicy) float64 { return secondsInHand + mostRetries(policy) }

// run serves arrivals, which are in order, and then their last retries.
func (q *queue) run(arrivals []arrival) {
	for i, a := range arrivals {
		q.arrive(i, a)
	}
	q.drain()
}

func (q *queue) arrive(index int, a arrival) {
	q.retryUntil(a.at)
	wait, admitted := q.budget.Admit(a.at, a.ru)
	if admitted {
		q.done(index, retryResult{})
		return
	}
	q.waiting = append(q.waiting, retry{index: index, arrival: a})
	q.refuse(len(q.waiting)-1, a.at, wait)
}

func (q *queue) drain() { q.retryUntil(math.MaxInt64) }

// retryUntil sends the waiting requests again, in any order, as often as they are due by then.
func (q *queue) retryUntil(until time.Duration) {
	for len(q.waiting) > 0 && q.wake <= until {
		q.order = q.order.For(0)
		last := len(q.waiting) - 1
		next := &q.waiting[q.order.Below(uint64(last+1))]
		wait, admitted := q.budget.Admit(q.wake, next.ru)
		if !admitted {
			q.refuse(0, q.wake, wait) // a budget that refuses one has nothing for the rest
			continue
		}
		q.done(next.index, retryResult{refusals: next.refusals, waited: q.wake - next.at})
		*next, q.waiting = q.waiting[last], q.waiting[:last]
	}
}

// refuse tells the waiting requests, from the given one on, to wait so long. Some give up.
func (q *queue) refuse(first int, now, wait time.Duration) {
	for i := len(q.waiting) - 1; i >= first; i-- {
		r, last := &q.waiting[i], len(q.waiting)-1
		r.refusals++
		if !r.backoff.Retry(q.policy, wait) {
			q.done(r.index, retryResult{refusals: r.refusals, waited: now - r.at, failed: true})
			*r, q.waiting = q.waiting[last], q.waiting[:last]
		}
	}
	if len(q.waiting) > first {
		q.wake = cosmos.WholeSeconds(now+wait) + cosmos.RefusalTime(0.5)
	}
}

// unitBudget is a partition of 1 RU/s, which stands for any: the rules know no other scale.
func unitBudget(burstOverBudget float64) cosmos.Budget { return cosmos.NewBudget(1, burstOverBudget) }
