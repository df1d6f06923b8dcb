package stock

import "math"

// Rewritten returns the life of items whose time to live starts anew with each update, of which there are so many a
// day among them all. It is their mean life once their count has settled.
func (l Life) Rewritten(f Flows, updatesPerDay float64) *Life {
	if l.TTLDays < Never && updatesPerDay > 0 {
		// As many expire as are inserted where the count is this.
		settled := updatesPerDay * l.TTLDays / math.Log1p(updatesPerDay/f.InsertsPerDay)
		each := updatesPerDay / max(1, settled, f.ExistingPerDay*f.ExistingDays)
		l.lengthen(math.Expm1(each*l.TTLDays) / each)
	}
	return &l
}

// RewrittenWithin is Rewritten for updates that fall evenly on the first days of each item.
func (l Life) RewrittenWithin(f Flows, updatesPerDay, days float64) *Life {
	if l.TTLDays < Never && updatesPerDay > 0 && days != 0 && f.InsertsPerDay > 0 {
		updates := updatesPerDay / f.InsertsPerDay
		lastUpdate := days * (1 + math.Expm1(-updates)/updates)
		// An item can expire between two updates.
		each := updates / days
		l.lengthen(min(lastUpdate+l.TTLDays, math.Expm1(each*l.TTLDays)/each))
	}
	return &l
}

func (l *Life) lengthen(days float64) {
	days = min(days, Never)
	l.TTLDays, l.renewedDays = days, l.renewedDays+days-l.TTLDays
}

// Part is those of the existing items that some updates have met, or have not. The nil Part is all of them.
type Part struct {
	existing, insertsPerDay, updatesPerDay float64
	// ofUpdated is the part's share of those that have been met, and 0 for the others.
	ofUpdated float64
}

// Updated returns a share of the existing items that so many updates a day have met.
func Updated(f Flows, updatesPerDay, share float64) *Part {
	return &Part{f.ExistingPerDay * f.ExistingDays, f.InsertsPerDay, updatesPerDay, share}
}

// NotUpdated returns those that they have not.
func NotUpdated(f Flows, updatesPerDay float64) *Part { return Updated(f, updatesPerDay, 0) }

// On is the part's share of the existing items on a day.
func (p *Part) On(t Traffic, day float64) float64 {
	if p == nil {
		return 1
	}
	each := p.updatesPerDay * t.DaysWorth(day) / p.existing
	// New items take more and more of the updates.
	if grown := p.insertsPerDay * t.DaysWorth(day) / p.existing; grown > 0 {
		each *= math.Log1p(grown) / grown
	}
	if p.ofUpdated == 0 {
		return math.Exp(-each)
	}
	return -math.Expm1(-each) * p.ofUpdated
}
