package cosmos

import (
	"math"
	"time"
)

const (
	burstRU = 3000
	// BurstBankSeconds is how much of its unused budget a partition that can burst may bank.
	BurstBankSeconds = 300
)

// Budget decides which requests one physical partition admits. Times count from the start of the run.
type Budget struct {
	perSecond float64
	balance   float64
	second    time.Duration

	// burstRate is 0 where the partition cannot burst.
	burstRate float64
	bank      float64
	spent     float64
}

// NewBudget returns a partition's budget as a run begins. burstRate is 0 where it cannot burst. Where it can, its bank
// is full, as that of a container that has been quiet.
func NewBudget(perSecond, burstRate float64) Budget {
	b := Budget{perSecond: perSecond, balance: perSecond, burstRate: burstRate}
	if burstRate > 0 {
		b.bank = BurstBankSeconds * perSecond
	}
	return b
}

// Resumed returns the budget at the start of a later second, with so many RU carried over and so many in its bank.
func (b Budget) Resumed(carried, bank float64) Budget {
	b.balance = b.perSecond + carried
	b.bank = bank
	return b
}

// Admit takes the whole charge if anything is left, even into debt. Otherwise it costs nothing and says how long to
// wait for the first second in which something will be.
func (b *Budget) Admit(now time.Duration, ru float64) (retryAfter time.Duration, admitted bool) {
	if now-b.second >= time.Second {
		b.refill(WholeSeconds(now))
	}
	if b.balance > 0 || b.bank > 0 && b.spent < b.burstRate {
		b.Settle(ru)
		return 0, true
	}
	return b.wait(now), false
}

// WholeSeconds rounds down. With a constant to divide by, it takes a fraction of Truncate's time.
func WholeSeconds(d time.Duration) time.Duration { return d - d%time.Second }

// Settle corrects the charge of an admitted request by so many RU, up or down. It refuses nothing.
func (b *Budget) Settle(ru float64) {
	banked := 0.0
	if b.balance <= 0 {
		banked = min(max(0, ru), b.bank)
	}
	b.bank -= banked
	b.balance -= ru - banked
	b.spent += ru
}

func (b *Budget) refill(second time.Duration) {
	earned := b.balance + b.perSecond*float64((second-b.second)/time.Second)
	b.balance = min(earned, 2*b.perSecond)
	if b.burstRate > 0 {
		b.bank = min(b.bank+earned-b.balance, BurstBankSeconds*b.perSecond)
	}
	b.second = second
	b.spent = 0
}

func (b *Budget) wait(now time.Duration) time.Duration {
	const longestSeconds = 1e6 // keeps a vast debt from overflowing a Duration
	seconds := 1.0
	if b.bank <= 0 {
		seconds = min(math.Floor(-b.balance/b.perSecond)+1, longestSeconds)
	}
	wait := b.second + time.Duration(seconds)*time.Second - now
	return max(1, (wait+time.Millisecond-1)/time.Millisecond) * time.Millisecond
}

// RetryPolicy is how the application's SDK answers a 429.
type RetryPolicy struct {
	Retries int
	MaxWait time.Duration
}

// DefaultRetryPolicy is that of the .NET, Java, Python and JavaScript SDKs.
var DefaultRetryPolicy = RetryPolicy{Retries: 9, MaxWait: 30 * time.Second}

// Backoff is the retry history of one request.
type Backoff struct {
	retries int
	waited  time.Duration
}

// Retry reports whether the request is sent again after the given wait, and if so counts it.
func (b *Backoff) Retry(policy RetryPolicy, wait time.Duration) bool {
	if b.retries >= policy.Retries || b.waited+wait > policy.MaxWait {
		return false
	}
	b.retries++
	b.waited += wait
	return true
}
