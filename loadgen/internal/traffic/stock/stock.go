// Package stock follows a count of items through time, as they arrive, expire and are deleted. Days count from today.
package stock

import (
	"cmp"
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

// On is the multiple of today's traffic that there is on a day.
func (t Traffic) On(day float64) float64 { return math.Exp(t.DailyRate * min(day, t.HorizonDays)) }

// DaysWorth is how many days of today's traffic arrive between today and a day.
func (t Traffic) DaysWorth(day float64) float64 {
	if t.DailyRate == 0 {
		return day
	}
	rising := min(day, t.HorizonDays)
	return math.Expm1(t.DailyRate*rising)/t.DailyRate + (day-rising)*t.On(day)
}

// Life says how long some items stay. It is never changed, so it is safe to share.
type Life struct {
	Traffic
	TTLDays float64
	// renewedDays is the part of that which updates have added to the time to live.
	renewedDays float64
	// unsweptDays is how far beyond that today's items reach, which no sweep has met yet.
	unsweptDays float64
	// mostDays is the age at which they leave however they are renewed, or 0.
	mostDays float64
	// pastHazard has thinned today's items, so that there are fewer of each earlier day.
	pastHazard float64
	// cuts is set where updates of any item renew them, so that their stay changes with their count.
	cuts []cut
	// existing is then that of today's items, some of which outlast newer ones.
	existing *Life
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

// Left is how much is still stored on a day of one item a day, written between two days. From today on that one item
// follows the traffic.
func (l *Life) Left(day, from, to float64) float64 {
	oldest := l.OldestOn(day)
	if day == 0 {
		oldest -= l.unsweptDays
	}
	from, to = max(from, oldest), min(to, day)
	if from >= to {
		return 0
	}
	old := min(to, 0) - min(from, 0)
	if l.pastHazard > 0 {
		old *= math.Exp(l.pastHazard*min(to, 0)) * meanExp(-l.pastHazard*old)
	}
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

// OldestOn is when the oldest item of a day was written. Today's items have had their renewals so far, and those to
// come slow their ageing. So they begin to expire as they would without any.
func (l *Life) OldestOn(day float64) float64 {
	if l.cuts != nil {
		oldest := along(l.cuts, day, func(c cut) (x, y float64) { return c.day, c.oldest })
		return max(oldest, day-cmp.Or(l.mostDays, Never))
	}
	if day >= l.TTLDays {
		return day - l.TTLDays
	}
	return (day - l.TTLDays) * (l.TTLDays - l.renewedDays) / l.TTLDays
}

// ExpiresOn is the reverse of that.
func (l *Life) ExpiresOn(written float64) float64 {
	if l.cuts != nil {
		day := along(l.cuts, written, func(c cut) (x, y float64) { return c.oldest, c.day })
		return min(day, written+cmp.Or(l.mostDays, Never))
	}
	if written >= 0 {
		return written + l.TTLDays
	}
	return l.TTLDays + written*l.TTLDays/(l.TTLDays-l.renewedDays)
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
	return s.exposure + s.hazard*span, s.left*math.Exp(-s.hazard*span) + arrived*l.On(day)
}

// Unevenness is how many times the mean a picked item's value holds, where sweeps empty one value at a time. The
// sizes come to follow half a normal curve, and larger ones are picked more.
func (l *Life) Unevenness(day float64) float64 {
	if l.steps == nil {
		return 1
	}
	exposure, _ := l.at(day)
	// A time to live stops a value's growth, so those that are spared longer are all alike.
	const inLife = 2.0 / 3
	progress := 2 * exposure
	if span := min(day, l.TTLDays); span > 0 && l.TTLDays < Never {
		before, _ := l.at(day - span)
		progress = min(progress, inLife*(exposure-before)*l.TTLDays/span)
	}
	return 1 - (math.Pi/2-1)*math.Expm1(-progress)
}

// MeanHazard is the share of the items that are deleted in a day of today's traffic, on average up to the horizon.
func (l *Life) MeanHazard() float64 {
	if l.steps == nil {
		return 0
	}
	exposure, _ := l.at(l.HorizonDays)
	return exposure / l.DaysWorth(l.HorizonDays)
}

// UpTo returns the life of items that all leave at an age, though today there are older ones.
func (l Life) UpTo(days float64) *Life {
	l.mostDays = min(days, cmp.Or(l.mostDays, Never))
	if days < l.TTLDays {
		l.TTLDays, l.unsweptDays, l.renewedDays = days, l.TTLDays+l.unsweptDays-days, 0
	}
	return &l
}
