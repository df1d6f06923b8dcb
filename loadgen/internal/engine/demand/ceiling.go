package demand

import (
	"math"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// atCeiling returns the odds of requests at a partition that bursts, however full its bank: those that come after
// a second has spent the burst rate wait for the next. The load has lasted so many seconds, at no more than that.
func atCeiling(l load, budget, burstRate, seconds float64, policy cosmos.RetryPolicy) throttleOdds {
	f := inOneSecond(l, burstRate, policy)
	if f.refusals == 0 {
		return f
	}
	calm := 1.0
	if f.delayed > 0 {
		// A second's last jump is served whole, and the bank pays for what goes over.
		evenFlow := l.evenFlow()
		spare := evenFlow + admitted(burstRate-evenFlow, l.jump())*l.jump() - l.ru
		var growth float64
		growth, calm = backlog(spare/math.Sqrt(l.ru2), seconds)
		f.refusals = min(f.refusals*growth, mostRetries(policy))
		f.delayed = min(f.delayed*growth, 1-f.failed)
	}

	// What a partition carries over can reach further than its bank does. While retries wait, it carries nothing.
	const steps = 4
	step := (2*budget - burstRate) / steps
	if step <= 0 {
		return f
	}
	below := carriesLess(l, budget, burstRate+step/2-budget)
	weight := below / calm
	for i := 1.0; i <= steps; i++ {
		ceiling, upTo := burstRate+i*step, 1.0
		if i < steps {
			upTo = carriesLess(l, budget, ceiling+step/2-budget)
		}
		if share := upTo - below; share > 0 {
			weight += share
			f = mixed(f, inOneSecond(l, ceiling, policy), share/weight, linear)
		}
		below = upTo
	}
	return f
}

// admitted is how many jumps it takes to spend so many RU.
func admitted(ru, jump float64) float64 {
	const rounding = 1e-6
	return math.Ceil(ru/jump - rounding)
}

// evenFlow is the RU/s of the load beside its jumps.
func (l load) evenFlow() float64 { return l.ru - l.jumps()*l.jump() }

// inOneSecond returns the odds of a second's requests, if it begins with no retries and may spend so many RU.
func inOneSecond(l load, ceiling float64, policy cosmos.RetryPolicy) throttleOdds {
	const instants, negligible = 16, 1e-7
	jump, jumps, evenFlow := l.jump(), l.jumps(), l.evenFlow()
	var count retryCounts
	for i := range instants {
		elapsed := (float64(i) + 0.5) / instants
		refused := poissonAtLeast(admitted(ceiling-evenFlow*elapsed, jump), jumps*elapsed)
		if refused < negligible {
			refused = 0
		}
		count.add(retryResult{}, 1-refused)
		count.add(refusedOnce(time.Duration((1-elapsed)*float64(time.Second)), policy), refused)
	}
	return count.odds()
}

// carriesLess is the share of seconds that begin with less than so many RU carried over. That amount wanders between
// nothing and a budget, as Brownian motion between two walls does.
func carriesLess(l load, budget, ru float64) float64 {
	beyond := wholeSeconds * math.Sqrt(l.ru2)
	under, all := ru+beyond, budget+2*beyond
	drift := 2 * (budget - l.ru) / l.ru2
	if math.Abs(drift*all) < 1e-9 {
		return under / all
	}
	falls := -math.Abs(drift)
	return math.Exp(min(0, drift*(under-all))) * math.Expm1(falls*under) / math.Expm1(falls*all)
}

// backlog follows the retries that each second leaves the next, by Spitzer's identities. spare is in standard
// deviations of a second's load. After so many seconds there are growth times as many as after one, and calm is the
// chance of none.
func backlog(spare, seconds float64) (growth, calm float64) {
	const negligible = 1e-3
	// A standard normal draw has odds of being above a level, and a mean excess over it.
	above := func(level float64) float64 { return math.Erfc(level/math.Sqrt2) / 2 }
	excess := func(level float64) float64 {
		return math.Exp(-level*level/2)/math.Sqrt(2*math.Pi) - level*above(level)
	}
	first, busy := excess(spare), above(spare)
	growth = 1
	for n, term := 2.0, 1.0; n <= seconds && first > 0 && term > negligible; n++ {
		level := spare * math.Sqrt(n)
		term = excess(level) / math.Sqrt(n) / first
		growth += term
		busy += above(level) / n
	}
	return growth, math.Exp(-busy)
}

func refusedOnce(wait time.Duration, policy cosmos.RetryPolicy) retryResult {
	if !new(cosmos.Backoff).Retry(policy, wait) {
		return retryResult{refusals: 1, failed: true}
	}
	return retryResult{refusals: 1, waited: wait}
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
