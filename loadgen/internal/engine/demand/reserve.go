package demand

import (
	"math"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// reserve is what a partition has in hand, in seconds of its budget.
type reserve struct {
	// ahead is what it carries over, at most a second. Below zero it is the requests that wait for a retry.
	ahead float64
	bank  float64
}

// line is a load, over the budget, that moves evenly from one level to another.
type line struct{ from, to, seconds float64 }

func (l line) at(second float64) float64 { return linear(l.from, l.to, second/l.seconds) }
func (l line) mean() float64             { return (l.from + l.to) / 2 }
func (l line) top() float64              { return max(l.from, l.to) }

func (l line) times(factor float64) line { return line{l.from * factor, l.to * factor, l.seconds} }

func (l line) between(start, end float64) line { return line{l.at(start), l.at(end), end - start} }

// crossing is the second at which the line passes a level, if it does.
func (l line) crossing(level float64) (second float64, crosses bool) {
	const rounding = 1e-9
	if min(l.from, l.to) > level-rounding || l.top() < level+rounding {
		return 0, false
	}
	return l.seconds * (level - l.from) / (l.to - l.from), true
}

// fluid follows a partition's reserve by arithmetic, as if requests had no size. So a month costs what a second does.
type fluid struct {
	// burst is the burst rate over the budget, or 0.
	burst   float64
	retries float64
}

func (fl fluid) fullBank() float64 {
	if fl.burst == 0 {
		return 0
	}
	return cosmos.BurstBankSeconds
}

// after returns what is left of a reserve at the end of a line.
func (fl fluid) after(r reserve, l line) reserve {
	// On one side of each of these levels, only the line's mean matters.
	for _, level := range [...]float64{1, fl.burst} {
		if second, crosses := l.crossing(level); crosses {
			return fl.after(fl.after(r, l.between(0, second)), l.between(second, l.seconds))
		}
	}
	owed := (l.mean()-1)*l.seconds - r.ahead
	drawn := max(0, min(owed, r.bank, (fl.burst-1)*l.seconds))
	ahead := drawn - owed
	r.bank = min(r.bank-drawn+max(0, ahead-1), fl.fullBank())
	r.ahead = min(ahead, 1)
	if r.ahead < 0 && l.mean() > 1 {
		served := 1.0
		if r.bank > 0 {
			served = max(1, fl.burst)
		}
		r.ahead = max(r.ahead, -served*fl.standingBacklog(l.to/served))
	}
	return r
}

// standingBacklog is the seconds of requests that wait under an overload that lasts. At that length, as many are given
// up as there are too many: each retry is served with odds of one in the backlog.
func (fl fluid) standingBacklog(used float64) float64 {
	if fl.retries == 0 {
		return 0
	}
	givenUp := max(0, 1-1/used)
	return 1 / (1 - math.Pow(givenUp, 1/fl.retries))
}
