package demand

import (
	"math"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// atCeiling is the fate of requests at a partition that bursts, however full its bank: those that come after a second
// has spent the burst rate wait for the next. The load has lasted so many seconds, and is not over that rate.
func atCeiling(l load, budget, burstRate, seconds float64, policy cosmos.RetryPolicy) fate {
	const instants, negligible = 16, 1e-7
	// What the last second left over may reach further than the bank does.
	ceiling := max(burstRate, 2*budget-l.ru)
	jump := l.jump()
	jumps := l.ru2 / jump / jump
	evenFlow := l.ru - jumps*jump

	var count passages
	for i := range instants {
		elapsed := (float64(i) + 0.5) / instants
		refused := poissonAtLeast(math.Ceil((ceiling-evenFlow*elapsed)/jump), jumps*elapsed)
		if refused < negligible {
			refused = 0
		}
		count.add(passage{}, 1-refused)
		count.add(refusedOnce(time.Duration((1-elapsed)*float64(time.Second)), policy), refused)
	}
	f := count.fate()
	if f.delayed > 0 {
		// A second's last jump is served whole, and the bank pays for what goes over.
		spare := ceiling + jump/2 - l.ru
		more := backlogGrowth(spare/math.Sqrt(l.ru2), seconds)
		f.refusals = min(f.refusals*more, mostRetries(policy))
		f.delayed = min(f.delayed*more, 1-f.failed)
	}
	return f
}

// backlogGrowth is how many times as long a backlog gets in so many seconds as in one, since each second begins with
// the retries of the last. spare is in standard deviations of a second's load. This is Spitzer's identity.
func backlogGrowth(spare, seconds float64) float64 {
	const negligible = 1e-3
	// excess is by how much a standard normal draw is over a level, on average.
	excess := func(level float64) float64 {
		return math.Exp(-level*level/2)/math.Sqrt(2*math.Pi) - level*math.Erfc(level/math.Sqrt2)/2
	}
	first := excess(spare)
	growth, term := 1.0, 1.0
	for n := 2.0; n <= seconds && first > 0 && term > negligible; n++ {
		term = excess(spare*math.Sqrt(n)) / math.Sqrt(n) / first
		growth += term
	}
	return growth
}

func refusedOnce(wait time.Duration, policy cosmos.RetryPolicy) passage {
	if !new(cosmos.Backoff).Retry(policy, wait) {
		return passage{refusals: 1, failed: true}
	}
	return passage{refusals: 1, waited: wait}
}

// poissonAtLeast is the chance of so many arrivals or more. The count must be above the mean.
func poissonAtLeast(count, mean float64) float64 {
	logFactorial, _ := math.Lgamma(count + 1)
	term := math.Exp(count*math.Log(mean) - mean - logFactorial)
	chance := 0.0
	for n := count + 1; term > chance/1000; n++ {
		chance += term
		term *= mean / n
	}
	return chance
}
