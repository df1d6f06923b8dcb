package demand

import (
	"math"
	"sync"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/memo"
)

// load is Poisson arrivals at one partition: requests a second, and the sums of their charges, squares and cubes.
type load struct {
	requests, ru, ru2, ru3 float64
	// following sums, over the requests that come right after others of their operation, the charge of them all.
	following float64
	// sideBySide is the part of that which is sent at once. Pages go in turn, so they build no backlog.
	sideBySide float64
}

// add takes a pointer since copying a load costs more than adding it.
func (l *load) add(other *load, times float64) {
	l.requests += other.requests * times
	l.ru += other.ru * times
	l.ru2 += other.ru2 * times
	l.ru3 += other.ru3 * times
	l.following += other.following * times
	l.sideBySide += other.sideBySide * times
}

// jump is the charge of the requests that make the load uneven. Requests of that size, on top of an even flow, give
// the same mean, variance and skew as the load has.
func (l load) jump() float64 { return l.ru3 / l.ru2 }

// piecedShare is the share of the requests that fare as the pieces of a jump do.
func (l load) piecedShare(jump float64) float64 {
	return min(1, l.following/max(l.requests, math.SmallestNonzeroFloat32)/jump*pieces/(pieces-1))
}

// steady says what becomes of requests at a partition whose load lasts for ever.
//
// Two numbers decide that: the grain, which is a request's charge over the budget, and the pressure. Each point of a
// grid of the two is run through a queue once, when it is first needed, and all cases near it share the answer.
type steady struct {
	policy cosmos.RetryPolicy
	cells  memo.Map[cell, func() throttleOdds]
}

type cell struct {
	regime
	grain, pressure int
}

type regime uint8

const (
	// Under budget, each jump is one request or else comes in pieces, of which the later ones may be refused.
	wholeJumps regime = iota
	piecedJumps
	// firstPieces counts only the first piece of each jump, which comes by chance, as a lone request does.
	firstPieces
	overloaded
)

const pieces = 6

func (r regime) pieced() bool { return r == piecedJumps || r == firstPieces }

// wholeSeconds is how many standard deviations of a second's load are hidden by budgets that come by the whole second.
// This is Siegmund's correction.
const wholeSeconds = 0.58

// steadyByPolicy lets all the designs of a process share their grids.
var steadyByPolicy memo.Map[cosmos.RetryPolicy, *steady]

func steadyFor(policy cosmos.RetryPolicy) *steady {
	return steadyByPolicy.Get(policy, func() *steady { return &steady{policy: policy} })
}

const (
	// Grains are 2^(i/4). Finer ones than the finest follow from it by scaling.
	grainsPerDoubling     = 4
	finestGrain, coarsest = -4 * grainsPerDoubling, 10 * grainsPerDoubling
	// Under budget, the pressure is how fast the odds of a backlog fall with its size, in steps of slackStep. Past
	// mostSlack they are far under one in a million.
	slackStep, mostSlack = 0.5, 20
	// Over budget, it is the excess: 0.25%, and then up by the square root of two, to 29 times the budget.
	leastExcess, mostExcessStep = 0.0025, 27
	// A figure is counted from a cell's own run if it rests on this many requests, and else carried on from its
	// neighbours.
	cellRequests, enoughRequests = 100_000, 100
)

// odds takes a burst rate of 0 for a partition that has no bank to draw on.
func (s *steady) odds(l load, budget, burstRate float64) throttleOdds {
	switch {
	case l.ru2 == 0:
		return throttleOdds{}
	case l.ru >= budget:
		// A backlog that stands follows the load's variance, and not its rare jumps.
		return s.overBudget(l.ru/budget, l.ru2/l.ru/budget)
	case burstRate == 0:
		return s.underBudget(l, budget, false)
	}
	capped := atCeiling(l, budget, burstRate, cosmos.BurstBankSeconds, s.policy)
	return worse(s.underBudget(l, budget, true), capped)
}

func (s *steady) underBudget(l load, budget float64, bursts bool) throttleOdds {
	jump := l.jump()
	grain, jumpRU := jump/budget, l.ru2/jump
	leftForJumps := budget - l.ru + jumpRU
	if bursts {
		// The bank is as good as a second that is 300 times as long.
		grain /= cosmos.BurstBankSeconds
	}
	if 2*(1-jumpRU/leftForJumps)/min(1, grain) > mostSlack {
		return throttleOdds{} // a bound on the slack, which spares most partitions the rest
	}
	decay := decayPerJump(jumpRU / leftForJumps)
	slack := decay / min(1, grain)
	if slack >= mostSlack {
		return throttleOdds{}
	}
	column := min(max(grainsPerDoubling*math.Log2(grain), finestGrain), coarsest)

	// Budgets come by the whole second, which hides some of a backlog. The cell has no even flow, and may be coarser.
	cellGrain := math.Exp2(column / grainsPerDoubling)
	hidden := func(variance, rate float64) float64 { return min(rate/2, wholeSeconds*math.Sqrt(variance)) }
	inCell := hidden(cellGrain*utilization(slack*min(1, cellGrain)), 1)
	here := hidden(grain*jumpRU/budget, leftForJumps/budget)
	more := math.Exp(decay / grain * (inCell - here))
	// What is given up is about the part of the load that is over budget at times, which shrinks with the grain.
	finer := min(1, grain/cellGrain)
	oddsIn := func(r regime) throttleOdds {
		f := s.between(r, column, slack/slackStep)
		f.failed *= more * finer
		f.delayed = min(f.delayed*more, 1-f.failed)
		f.refusals = min(f.refusals*more, float64(s.policy.Retries+1))
		f.steepness = decay / jump
		if s.policy.Retries == 0 {
			f.refusals = f.failed
		}
		return f
	}
	lone := oddsIn(wholeJumps)
	// One request that takes many seconds of the budget is waited out at once. Many refuse others again and again.
	if grain > 1 && l.sideBySide > 0 {
		lone = mixed(lone, oddsIn(firstPieces), min(1, l.sideBySide/jumpRU/(pieces-1)), linear)
	}
	// Among fine jumps it makes no difference.
	if l.piecedShare(jump) <= 0.1 || column == finestGrain {
		return lone
	}
	byCompany := &oddsByCompany{lone: lone, pieced: oddsIn(piecedJumps), jump: jump}
	f := byCompany.of(l)
	f.byCompany = byCompany
	return f
}

// utilization is the load, over the rate that serves it, at which the odds of a backlog fall by e^-decay with each
// request in it. This is the Cramér-Lundberg equation for requests of one size.
func utilization(decay float64) float64 {
	if decay == 0 {
		return 1
	}
	return decay / math.Expm1(decay)
}

// decayPerJump is the reverse of utilization.
func decayPerJump(used float64) float64 {
	decay := -2 * math.Log(used)
	for range 4 {
		// Newton's method on the logarithm, whose slope runs from -1/2 to -1.
		slope := 1/decay + 1/math.Expm1(-decay)
		if decay < 1e-4 {
			return decay
		}
		decay -= math.Log(utilization(decay)/used) / slope
	}
	return decay
}

// between interpolates among the four cells around a point under budget.
func (s *steady) between(r regime, column, row float64) throttleOdds {
	at := func(grain int) throttleOdds {
		low := int(row)
		return mixed(s.at(cell{r, grain, low}), s.at(cell{r, grain, low + 1}), row-float64(low), geometric)
	}
	// Cells of pieces take longer to run, so they lie further apart.
	step := 1.0
	if r.pieced() {
		step = 2
	}
	left := step * math.Floor(column/step)
	if left == column {
		return at(int(left))
	}
	return mixed(at(int(left)), at(int(left+step)), (column-left)/step, geometric)
}

func (s *steady) overBudget(used, grain float64) throttleOdds {
	// Noise matters less here, so whole doublings of the grain will do.
	doubling := min(max(math.Log2(grain), evenGrain), coarsest/grainsPerDoubling)
	row := min(max(0, 2*math.Log2((used-1)/leastExcess)), mostExcessStep)
	at := func(doubling float64) throttleOdds {
		low := int(row)
		return mixed(s.at(overloadCell(doubling, low)), s.at(overloadCell(doubling, low+1)), row-float64(low), linear)
	}
	finer := math.Floor(doubling)
	f := at(finer)
	if doubling > finer {
		f = mixed(f, at(finer+1), doubling-finer, linear)
	}
	// No more than the budget is served, however the cells' runs fell out.
	if least := 1 - 1/used; f.failed < least || grain < lot {
		f.delayed *= (1 - least) / (1 - f.failed)
		f.failed = least
	}
	if s.policy.Retries == 0 {
		f.refusals = f.failed
	}
	return f
}

const (
	// An overload's finer requests go in lots of this share of the budget, which come no more unevenly than they do.
	lot = 1.0 / 16
	// evenGrain is the doubling at which an overload is taken to arrive evenly.
	evenGrain = -12
)

func excessAt(row int) float64 { return leastExcess * math.Exp2(float64(row)/2) }

// overloadCell lets all the fine grains share the even cell, where the excess drowns their noise.
func overloadCell(doubling float64, row int) cell {
	const drowns = 32
	if grain := math.Exp2(doubling); grain < lot && drowns*grain < excessAt(row) {
		doubling = evenGrain
	}
	return cell{overloaded, grainsPerDoubling * int(doubling), row}
}

func (s *steady) at(c cell) throttleOdds {
	once := func() func() throttleOdds { return sync.OnceValue(func() throttleOdds { return s.work(c) }) }
	return s.cells.Get(c, once)()
}

// work finds a cell's odds. Odds too small to be counted go on falling as they did in the two cells before it.
func (s *steady) work(c cell) throttleOdds {
	if c.regime == overloaded || c.pressure < 2 {
		return s.run(c)
	}
	const countable = float64(enoughRequests) / cellRequests
	last, earlier := s.at(cell{c.regime, c.grain, c.pressure - 1}), s.at(cell{c.regime, c.grain, c.pressure - 2})
	var own throttleOdds
	if last.refusals >= countable {
		own = s.run(c)
	}
	carry := func(own, last, earlier float64) float64 {
		if own >= countable || last == 0 {
			return own
		}
		return last * min(last/earlier, math.Exp(-slackStep))
	}
	f := throttleOdds{
		refusals: carry(own.refusals, last.refusals, earlier.refusals),
		failed:   carry(own.failed, last.failed, earlier.failed),
		delayed:  carry(own.delayed, last.delayed, earlier.delayed),
		waits:    last.waits,
	}
	if own.refusals >= countable {
		f.waits = own.waits
	}
	return f
}
