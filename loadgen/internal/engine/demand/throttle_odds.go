package demand

import (
	"cmp"
	"math"
	"math/bits"
	"time"
)

// throttleOdds is what a request can expect at one partition.
type throttleOdds struct {
	// refusals is the mean number of 429s that it gets.
	refusals float64
	// failed is the share that is given up, and delayed the share that is served after a retry.
	failed, delayed float64
	// waits describes the delayed and the failed requests. It is nil if there are none.
	waits *waits
	// steepness is how fast the odds of a 429 grow with each RU that comes just before a request. It is 0 if unknown.
	steepness float64
	// byCompany is set where many of the requests come right after others of their operation.
	byCompany *oddsByCompany
}

// oddsByCompany holds the odds of a lone request, and those of the pieces of a jump of so many RU, which refuse
// each other.
type oddsByCompany struct {
	lone, pieced throttleOdds
	jump         float64
}

// of returns the odds of some load's requests.
func (c *oddsByCompany) of(l load) throttleOdds {
	return mixed(c.lone, c.pieced, l.piecedShare(c.jump), linear)
}

// Waits are counted in buckets that grow by the square root of two, from 2 ms to over two minutes.
const waitBuckets, firstWaitEdge = 33, 2 * time.Millisecond

func waitEdge(bucket int) time.Duration {
	return time.Duration(float64(firstWaitEdge) * math.Exp2(float64(bucket)/2))
}

func waitBucket(wait time.Duration) float64 {
	return min(max(0, 2*math.Log2(float64(wait)/float64(firstWaitEdge))), waitBuckets-1)
}

// wholeWaitBucket rounds that down, and needs no logarithm.
func wholeWaitBucket(wait time.Duration) int {
	edges := min(float64(wait)/float64(firstWaitEdge), math.MaxInt32)
	return min(max(0, bits.Len64(uint64(int64(edges*edges)))-1), waitBuckets-1)
}

type waits struct {
	// longer is the share of the delayed requests that waited longer than each bucket's edge.
	longer [waitBuckets + 1]float64
	// toFail is the mean wait of a failed request.
	toFail time.Duration
}

// slowerThan is the share of all requests that are served, but only after waiting longer than that.
func (f *throttleOdds) slowerThan(wait time.Duration) float64 {
	if f.delayed == 0 {
		return 0
	}
	whole, part := math.Modf(waitBucket(max(1, wait)))
	longer := &f.waits.longer
	return f.delayed * (longer[int(whole)]*(1-part) + longer[int(whole)+1]*part)
}

// retryCounts sums up what became of some requests.
type retryCounts struct {
	requests, refusals, failed, delayed float64
	byWait                              [waitBuckets]float64
	secondsToFail                       float64
}

func (c *retryCounts) add(p retryResult, requests float64) {
	c.requests += requests
	if p.refusals == 0 {
		return
	}
	c.refusals += float64(p.refusals) * requests
	if p.failed {
		c.failed += requests
		c.secondsToFail += p.waited.Seconds() * requests
	} else {
		c.delayed += requests
		c.byWait[wholeWaitBucket(p.waited)] += requests
	}
}

func (c *retryCounts) odds() throttleOdds {
	if c.refusals == 0 {
		return throttleOdds{}
	}
	w := &waits{toFail: time.Duration(c.secondsToFail / max(c.failed, 1e-9) * float64(time.Second))}
	for i := waitBuckets - 1; i >= 0 && c.delayed > 0; i-- {
		w.longer[i] = w.longer[i+1] + c.byWait[i]/c.delayed
	}
	return throttleOdds{
		refusals: c.refusals / c.requests, failed: c.failed / c.requests, delayed: c.delayed / c.requests, waits: w,
	}
}

func worse(a, b throttleOdds) throttleOdds {
	if b.refusals > a.refusals {
		return b
	}
	return a
}

// mixed returns the odds that lie a part of the way from a to b, each figure by the given kind of mean.
// They are as steep as a.
func mixed(a, b throttleOdds, part float64, mean func(x, y, part float64) float64) throttleOdds {
	nearer, other := a.waits, b.waits
	if part > 0.5 {
		nearer, other = other, nearer
	}
	return throttleOdds{
		refusals:  mean(a.refusals, b.refusals, part),
		failed:    mean(a.failed, b.failed, part),
		delayed:   mean(a.delayed, b.delayed, part),
		waits:     cmp.Or(nearer, other),
		steepness: a.steepness,
	}
}

func linear(x, y, part float64) float64 { return x + (y-x)*part }

// geometric suits figures that fall off exponentially, as long as both ends are above zero.
func geometric(x, y, part float64) float64 {
	if x == 0 || y == 0 {
		return linear(x, y, part)
	}
	return x * math.Pow(y/x, part)
}
