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

// byFirstWrite follows the items of such a stratum by their age. As many are stored, and the oldest expire first.
type byFirstWrite struct {
	walk
	found []cut
}

func newByFirstWrite(s *Stratum) *byFirstWrite {
	b := &byFirstWrite{walk: walk{Life: new(*s.Undeleted), Stratum: s}}
	b.steps, b.found = []step{{}}, []cut{{0, -s.ExistingDays}}
	// The cuts are sought among all that deletes have left.
	b.TTLDays, b.renewedDays = Never, 0
	return b
}

// follow takes the step that a walk by the last write has just finished under a hazard.
func (b *byFirstWrite) follow(w *walk, common, hazard float64) {
	const halvings = 24
	b.begin(w.start)
	b.end = w.end
	perItem := w.worth * hazard / max(w.deleted(hazard), math.SmallestNonzeroFloat32)
	b.finish(min(hazard, common+b.era.DeletesPerDay*perItem+min(w.swept, b.era.MostSwept*perItem)))

	stored := w.writtenBetween(w.OldestOn(w.end), w.end)
	low := b.found[len(b.found)-1].oldest
	high := max(low, b.Undeleted.OldestOn(w.end))
	for i := 0; i < halvings && low < high; i++ {
		if middle := (low + high) / 2; b.writtenBetween(middle, w.end) >= stored {
			low = middle
		} else {
			high = middle
		}
	}
	b.found = append(b.found, cut{w.end, low})
}

// life has the longest stay up to the horizon for its time to live.
func (b *byFirstWrite) life() *Life {
	b.cuts, b.TTLDays = b.found, b.Undeleted.TTLDays
	for _, c := range b.cuts {
		if c.day <= b.HorizonDays {
			b.TTLDays = max(b.TTLDays, c.day-c.oldest)
		}
	}
	b.TTLDays = min(b.TTLDays, cmp.Or(b.mostDays, Never))
	return b.Life
}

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
