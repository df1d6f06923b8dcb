// Package stock follows a count of items through time, as they arrive, expire and are deleted. Days count from today.
package stock

import (
	"math"
	"sort"
)

// Never stands for a time without end, in days.
const Never = 1e9

// Traffic is how the rates change: by a steady percentage up to a horizon, and not at all before today or after it.
type Traffic struct {
	// DailyRate is continuous, so the traffic on a day is e^(DailyRate × day) times today's.
	DailyRate, HorizonDays float64
}

func (t Traffic) on(day float64) float64 { return math.Exp(t.DailyRate * min(day, t.HorizonDays)) }

// DaysWorth is how many days of today's traffic arrive between today and a day.
func (t Traffic) DaysWorth(day float64) float64 {
	if t.DailyRate == 0 {
		return day
	}
	rising := min(day, t.HorizonDays)
	return math.Expm1(t.DailyRate*rising)/t.DailyRate + (day-rising)*t.on(day)
}

// Life says how long some items stay. It is never changed, so it is safe to share.
type Life struct {
	Traffic
	TTLDays float64
	// unsweptDays is how far beyond that today's items reach, which no sweep has met yet.
	unsweptDays float64
	// steps is nil where nothing deletes the items.
	steps []step
}

// step is a stretch of days through which each stored item is as likely to be deleted.
type step struct {
	start float64
	// hazard is the share of the items that are deleted in a day, and exposure its sum from today to start.
	hazard, exposure float64
	// left is what deletes have left by start of one new item a day, as if none expired.
	left float64
}

// Flows are the items that some deletes can pick, and those deletes.
type Flows struct {
	// ExistingPerDay items were written on each of the last ExistingDays.
	ExistingPerDay, ExistingDays float64
	InsertsPerDay, DeletesPerDay float64
	// Sweeps delete SweptShare of the items a day, however many there are, but no more than MostSwept.
	// At the horizon it is LastSweptShare.
	SweptShare, LastSweptShare, MostSwept float64
	// Empties marks sweeps that take all the items of one value.
	Empties bool
	// SweptAtDays is the age at which a sweep of old items takes them, or 0.
	SweptAtDays float64
}

// Unlimited is the MostSwept of a sweep without a limit.
const Unlimited = 1e30

// Left is how much is still stored on a day of one item a day, written between two days. From today on that one item
// follows the traffic.
func (l *Life) Left(day, from, to float64) float64 {
	oldest := day - l.TTLDays
	if day == 0 {
		oldest -= l.unsweptDays
	}
	from, to = max(from, oldest), min(to, day)
	if from >= to {
		return 0
	}
	old := min(to, 0) - min(from, 0)
	from, to = max(from, 0), max(to, 0)
	if l.steps == nil {
		return old + l.DaysWorth(to) - l.DaysWorth(from)
	}
	exposure, _ := l.at(day)
	surviving := func(writtenBy float64) float64 {
		then, left := l.at(writtenBy)
		return left * math.Exp(then-exposure)
	}
	return old*math.Exp(-exposure) + max(0, surviving(to)-surviving(from))
}

// Deletes reports whether anything but their time to live removes the items.
func (l *Life) Deletes() bool { return l.steps != nil }

// at returns a step's exposure and what is left, as if one began on the day.
func (l *Life) at(day float64) (exposure, left float64) {
	s := &l.steps[max(0, sort.Search(len(l.steps), func(i int) bool { return l.steps[i].start > day })-1)]
	span, rate := day-s.start, s.hazard
	if s.start < l.HorizonDays {
		rate += l.DailyRate
	}
	arrived := span
	if rate != 0 {
		arrived = -math.Expm1(-rate*span) / rate
	}
	return s.exposure + s.hazard*span, s.left*math.Exp(-s.hazard*span) + arrived*l.on(day)
}

// Under returns the life of items of which each delete picks one, old or new.
func (l Life) Under(f Flows) *Life {
	// Each step is a little longer than the last, so that the count changes little in any. They end after a century.
	const firstDay, longer, lastDay = 1e-4, 1.04, 40_000
	if f.SweptAtDays > 0 && f.SweptAtDays < l.TTLDays {
		l.TTLDays, l.unsweptDays = f.SweptAtDays, l.TTLDays-f.SweptAtDays
	}
	if f.DeletesPerDay+f.SweptShare == 0 {
		return &l
	}
	picked := f.DeletesPerDay
	f.DeletesPerDay += f.MostSwept
	l.steps = []step{{}}
	for start, end := 0.0, firstDay; start < lastDay; start, end = end, end*longer {
		end = min(end, start+l.longestStep(f, start))
		if start < l.HorizonDays {
			end = min(end, l.HorizonDays)
		}
		swept := l.on(start) * (l.sweptShare(f, (start+end)/2) + picked/max(1, l.stored(f, start)))
		last := &l.steps[len(l.steps)-1]
		if f.MostSwept < Unlimited {
			l.fitHazard(f, start, end)
		}
		if f.MostSwept >= Unlimited || f.SweptShare > 0 && swept < last.hazard {
			last.hazard = swept
		}
		next := step{start: end, hazard: l.steps[len(l.steps)-1].hazard}
		next.exposure, next.left = l.at(end)
		l.steps = append(l.steps, next)
	}
	return &l
}

func (l *Life) sweptShare(f Flows, day float64) float64 {
	if f.SweptShare == 0 {
		return 0
	}
	share := f.SweptShare * math.Pow(f.LastSweptShare/f.SweptShare, min(1, day/l.HorizonDays))
	if f.Empties {
		share *= l.Unevenness(day)
	}
	return share
}

// Unevenness is how many times the mean a picked item's value holds, where sweeps empty one value at a time. The
// sizes come to follow half a normal curve, and larger ones are picked more.
func (l *Life) Unevenness(day float64) float64 {
	if l.steps == nil {
		return 1
	}
	exposure, _ := l.at(day)
	return 1 - (math.Pi/2-1)*math.Expm1(-2*exposure)
}

func (l *Life) stored(f Flows, day float64) float64 {
	return f.ExistingPerDay*l.Left(day, -f.ExistingDays, 0) + f.InsertsPerDay*l.Left(day, 0, day)
}

// longestStep keeps the change small where the items turn over within a step, since the count then jumps to its end.
func (l *Life) longestStep(f Flows, start float64) float64 {
	const turnedOver, change, shortest = 0.3, 0.01, 0.002
	net := f.InsertsPerDay - f.DeletesPerDay
	usedUp := net < 0 && -net*l.DaysWorth(start) > f.ExistingPerDay*f.ExistingDays
	if start == 0 || f.MostSwept >= Unlimited || net == 0 || usedUp || start > l.TTLDays-f.ExistingDays {
		return Never
	}
	days := l.stored(f, start) / l.on(start) * max(turnedOver/f.DeletesPerDay, change/math.Abs(net))
	return max(shortest*start, days)
}

// fitHazard gives the last step the hazard at which it loses as many items as there are deletes, or all that it can.
func (l *Life) fitHazard(f Flows, start, end float64) {
	const leastHazard, mostHazard, halvings = 1e-12, 1e6, 36
	undeleted := l.stored(f, start) + (f.InsertsPerDay-f.DeletesPerDay)*(l.DaysWorth(end)-l.DaysWorth(start))
	last := &l.steps[len(l.steps)-1]
	low, high := leastHazard, mostHazard
	for range halvings {
		last.hazard = math.Sqrt(low * high)
		if l.stored(f, end)+l.expired(f, start, end) > undeleted {
			low = last.hazard
		} else {
			high = last.hazard
		}
	}
}

// expired is how many items reach their time to live between two days.
func (l *Life) expired(f Flows, start, end float64) (items float64) {
	const parts = 4
	if end <= l.TTLDays-f.ExistingDays {
		return 0
	}
	length := (end - start) / parts
	for part := 0.0; part < parts; part++ {
		from := start + part*length - l.TTLDays
		to, middle := from+length, from+length/2
		written := f.ExistingPerDay*max(0, min(to, 0)-max(from, -f.ExistingDays)) +
			f.InsertsPerDay*(l.DaysWorth(max(0, to))-l.DaysWorth(max(0, from)))
		born, _ := l.at(max(0, middle))
		died, _ := l.at(middle + l.TTLDays)
		items += written * math.Exp(born-died)
	}
	return items
}
