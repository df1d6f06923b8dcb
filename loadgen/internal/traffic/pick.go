package traffic

import (
	"time"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// origin is the time that the ages of stored items count back from. In a run each keeps the time it was loaded with.
func (s *stream) origin(op *Op) Millis {
	if s.sampler != nil {
		return op.Now
	}
	return s.start
}

// pickArrived picks among a later day's items, and reports false where those are today's or there are none. Under
// Zipf's law the favourites stay today's.
func (s *stream) pickArrived(item *Item, op *Op, r *recipe, key draw.Key) bool {
	if s.day == nil || s.day.Day == 0 || r.Pick.Zipf > 0 {
		return false
	}
	total := 0.0
	for _, c := range s.day.Present {
		if r.reaches(c.Type) {
			total += c.Items
		}
	}
	point := item.point
	left := total * point.Along(typeAxis, key.For(forType)).Unit()
	for _, c := range s.day.Present {
		if !r.reaches(c.Type) {
			continue
		}
		if left -= c.Items; left >= 0 {
			continue
		}
		sample := uint64(point)
		if point == 0 {
			sample = uint64(key.For(forPick)) << 32
		}
		age := c.AgeAt(point.Along(ageAxis, key.For(forWritten)).Unit())
		picked := c.Sample(sample, op.Now.DaysEarlier(age))
		picked.writtenBy = int8(c.writer + 1)
		item.become(picked, r.view.pinned)
		return true
	}
	return false
}

// become makes the item a picked one, but for some fields that it draws anew.
func (it *Item) become(picked Item, drawn scenario.FieldSet) {
	if drawn == 0 {
		*it = picked
		return
	}
	it.itemType, it.written, it.writtenBy = picked.itemType, picked.written, picked.writtenBy
	it.stored, it.fresh = true, scenario.NoField
	it.anchor, it.same = new(picked), scenario.AllFields&^it.view.items.Dependents(drawn)
}

// pickRecent takes an item that the run wrote at a random time in the window. Where it wrote none that fits, the item
// is one that was stored at that time.
func (s *stream) pickRecent(item *Item, op *Op, r *recipe, key draw.Key) {
	age := time.Duration(key.For(forPick).Unit() * float64(r.Pick.Recent))
	for _, recent := range s.recent {
		if recent.operation != r.index || r.overridden {
			continue
		}
		if found := recent.find(op.At-r.Pick.Recent, op.At-age); found != nil &&
			r.Reaches(&s.scenario.Items, found.itemType) {
			*item = *found
			return
		}
	}
	item.stored = true
	item.written = op.Now.Add(-age)
	item.fresh = scenario.NoField
}
