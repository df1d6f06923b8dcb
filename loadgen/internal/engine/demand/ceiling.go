package demand

import (
	"math"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// atCeiling is the fate of requests at a partition that bursts, however full its bank: those that come after a second
// has spent the burst rate wait for the next.
func atCeiling(l load, budget, burstRate float64, policy cosmos.RetryPolicy) fate {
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
	return count.fate()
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
