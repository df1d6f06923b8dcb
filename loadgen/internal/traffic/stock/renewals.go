package stock

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// cut says when the oldest item of a day was written.
type cut struct{ day, oldest float64 }

// renews reports whether updates keep some of the stratum's items longer.
func (s *Stratum) renews() bool {
	l := s.Undeleted
	return s.RenewalsPerDay > 0 && l.TTLDays < Never && (l.mostDays == 0 || l.mostDays > l.TTLDays)
}

// byLastWrite returns the stratum with its items dated by their last write. A renewal is then a delete and an insert,
// and the time to live is the same for all.
func (s Stratum) byLastWrite() *Stratum {
	if !s.renews() {
		return &s
	}
	s.Eras = slices.Clone(s.Eras)
	for i := range s.Eras {
		s.Eras[i].InsertsPerDay += s.RenewalsPerDay
		s.Eras[i].DeletesPerDay += s.RenewalsPerDay
	}
	s.Undeleted = new(*s.Undeleted)
	if existing := s.ExistingPerDay * s.ExistingDays; existing > 0 {
		// Today's items have had their renewals so far.
		s.Undeleted.pastHazard = s.RenewalsPerDay / existing
		s.ExistingPerDay /= meanExp(-s.Undeleted.pastHazard * s.ExistingDays)
	}
	return &s
}

// byFirstWrite follows the items of such a stratum by their age. As many are stored. Today's items and the new ones
// each lose their own share of those that expire, the oldest first.
type byFirstWrite struct {
	walk
	old, arrived []cut
	// oldShares holds the share that today's items have of all, on the day of each cut.
	oldShares []float64
}

func newByFirstWrite(s *Stratum) *byFirstWrite {
	b := &byFirstWrite{walk: walk{Life: new(*s.Undeleted), Stratum: s}, oldShares: []float64{1}}
	b.steps, b.old, b.arrived = []step{{}}, []cut{{0, -s.ExistingDays}}, []cut{{0, -s.ExistingDays}}
	// The cuts are sought among all that deletes have left.
	b.TTLDays, b.renewedDays = Never, 0
	return b
}

// follow takes the step that a walk by the last write has just finished under a hazard.
func (b *byFirstWrite) follow(w *walk, common, hazard float64) {
	b.begin(w.start)
	b.end = w.end
	perItem := w.worth * hazard / max(w.deleted(hazard), math.SmallestNonzeroFloat32)
	b.finish(min(hazard, common+b.era.DeletesPerDay*perItem+min(w.swept, b.era.MostSwept*perItem)))
	stored := w.writtenBetween(w.OldestOn(w.end), w.end)
	oldest, first := b.old[len(b.old)-1].oldest, b.arrived[len(b.arrived)-1].oldest
	old := b.ExistingPerDay * b.Left(w.end, oldest, 0)
	expired := max(0, old+b.writtenBetween(max(0, first), w.end)-stored)
	staying := max(0, min(stored, old-expired*b.oldShareOfExpired(w)))
	next := max(oldest, b.Undeleted.OldestOn(w.end))
	if staying > 0 {
		next = min(oldest*staying/old, next)
	}
	b.old = append(b.old, cut{w.end, next})
	b.arrived = append(b.arrived, cut{w.end, b.firstOf(stored-staying, first)})
	b.oldShares = append(b.oldShares, staying/max(stored, math.SmallestNonzeroFloat32))
}

// oldShareOfExpired is the share that today's items have of those that expire in a step. Those were last written a
// time to live ago: before today, by an insert, or by a renewal of any item that was stored then.
func (b *byFirstWrite) oldShareOfExpired(w *walk) float64 {
	from, to := w.OldestOn(w.start), w.OldestOn(w.end)
	if to <= 0 {
		return 1
	}
	day := (max(0, from) + to) / 2
	then := min(sort.Search(len(b.old), func(i int) bool { return b.old[i].day >= day }), len(b.old)-1)
	ofRenewals := (b.oldShares[max(0, then-1)] + b.oldShares[then]) / 2
	ofLater := ofRenewals * b.RenewalsPerDay / w.eraOn(day).InsertsPerDay
	return ofLater + (1-ofLater)*max(0, -from)/(to-from)
}

// firstOf is when the oldest of so many new items at the step's end was written, which is no earlier than low.
func (b *byFirstWrite) firstOf(items, low float64) float64 {
	const halvings = 24
	high := max(low, b.Undeleted.OldestOn(b.end))
	low = max(low, min(0, high))
	for i := 0; i < halvings && low < high; i++ {
		if middle := (low + high) / 2; b.writtenBetween(middle, b.end) >= items {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

func (b *byFirstWrite) life() *Life {
	life := b.lifeAlong(b.arrived)
	life.existing = b.lifeAlong(b.old)
	return life
}

// lifeAlong has the longest stay up to the horizon for its time to live.
func (b *byFirstWrite) lifeAlong(cuts []cut) *Life {
	life := *b.Life
	life.cuts, life.TTLDays = cuts, b.Undeleted.TTLDays
	for _, c := range cuts {
		if c.day <= b.HorizonDays {
			life.TTLDays = max(life.TTLDays, c.day-c.oldest)
		}
	}
	life.TTLDays = min(life.TTLDays, cmp.Or(b.mostDays, Never))
	return &life
}

// OfExisting returns the life of those of the items that were written before today.
func (l *Life) OfExisting() *Life { return cmp.Or(l.existing, l) }

// along reads one side of the cuts off the other. Beyond the last, the oldest item's age stays.
func along(cuts []cut, x float64, sides func(cut) (x, y float64)) float64 {
	next := sort.Search(len(cuts), func(i int) bool { at, _ := sides(cuts[i]); return at > x })
	x0, y0 := sides(cuts[max(0, next-1)])
	if next == 0 || next == len(cuts) {
		return y0 + x - x0
	}
	x1, y1 := sides(cuts[next])
	return y0 + (y1-y0)*(x-x0)/(x1-x0)
}
