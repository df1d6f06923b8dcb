package demand

import (
	"math"
	"time"
)

// bursts finds the group of a minute's events that needs the largest budget.
type bursts struct {
	slots []burst
	used  []int
}

// burst follows one group's RU.
type burst struct {
	total float64
	// now is the RU of the latest second, and before that of the one before it.
	second      time.Duration
	now, before float64
	need        float64
	// usual is the event of the value that most of the group is, by Boyer and Moore's majority vote.
	usual *event
	lead  float64
}

func (b *burst) count(at time.Duration, ru float64) {
	switch second := at / time.Second; second {
	case b.second:
	case b.second + 1:
		b.second, b.now, b.before = second, 0, b.now
	default:
		b.second, b.now, b.before = second, 0, 0
	}
	b.total += ru
	b.now += ru
	// A partition can spend two seconds' budget in one, and three in two.
	b.need = max(b.need, b.now/2, (b.now+b.before)/3)
}

func (b *burst) add(e *event) {
	ru := float64(e.ru)
	b.count(e.at, ru)
	if b.usual != nil && b.usual.position[0] != e.position[0] {
		ru = -ru
	}
	b.lead += ru
	if b.usual == nil || b.lead < 0 {
		b.usual, b.lead = e, math.Abs(b.lead)
	}
}

// busiest groups the events, but for those whose group is -1, and returns about the RU/s that the busiest needs.
func (b *bursts) busiest(m *minute, group func(*event) int) (need float64, usual *event) {
	for i := range m.events {
		e := &m.events[i]
		slot := group(e)
		if slot < 0 || e.at < m.Start {
			continue
		}
		if b.slots[slot].usual == nil {
			b.used = append(b.used, slot)
		}
		b.slots[slot].add(e)
	}
	for _, slot := range b.used {
		own := &b.slots[slot]
		if ownNeed := max(own.need, own.total/m.Seconds()); ownNeed > need {
			need, usual = ownNeed, own.usual
		}
		*own = burst{}
	}
	b.used = b.used[:0]
	return need, usual
}
