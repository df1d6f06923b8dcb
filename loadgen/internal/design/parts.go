package design

import (
	"time"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// keyParts sums up what goes into a key value.
type keyParts struct {
	// whole fields stand in the value in full, or choose its case.
	whole scenario.FieldSet
	// blurred fields are hashed or put in periods, or merely fit no case.
	blurred scenario.FieldSet
	random  bool
	// period is the length of the shortest that one item's value names, which is a unit, or 0.
	period time.Duration
	unit   scenario.Period
	// dated is the time field that it is a period of.
	dated scenario.FieldSet
}

func (p keyParts) fields() scenario.FieldSet { return p.whole | p.blurred }

// lasts is how long an item's key value takes new items, as far as some fields tell; 0 is for ever.
func (p keyParts) lasts(item *traffic.Item, by scenario.FieldSet) time.Duration {
	lifetime := item.LifetimeAmong(p.whole, by)
	if p.dated&by == 0 {
		return lifetime
	}
	return shorter(p.period, lifetime)
}

func (p *keyParts) add(level *scenario.Level, t *scenario.Template) {
	if t == &level.Else {
		p.blurred |= level.By.Set()
	} else {
		p.whole |= level.By.Set()
	}
	for i := range t.Parts {
		switch part := &t.Parts[i]; part.Kind {
		case scenario.PartField:
			p.whole |= part.Field.Set()
		case scenario.PartRandom:
			p.random = true
		default:
			p.blurred |= part.Field.Set()
		}
	}
}

// partsOf returns the parts of one item's key value.
func partsOf(levels []scenario.Level, item *traffic.Item) keyParts {
	var parts keyParts
	for i := range levels {
		t := templateFor(&levels[i], item)
		parts.add(&levels[i], t)
		for j := range t.Parts {
			part := &t.Parts[j]
			if part.Kind != scenario.PartPeriod {
				continue
			}
			// Items without the time, or with another item's, share one value for ever.
			if _, dated := item.Time(part.Field); !dated || item.Stays(part.Field) {
				parts.whole |= part.Field.Set()
			} else if length := part.Period.Longest(); parts.period == 0 || length < parts.period {
				parts.period, parts.unit, parts.dated = length, part.Period, part.Field.Set()
			}
		}
	}
	return parts
}

// possibleParts sums up what goes into any item's key value.
type possibleParts struct {
	whole, hashed, dated scenario.FieldSet
	// unit is the shortest by which time is bucketed, and period its length. Both are zero if there is none.
	unit   scenario.Period
	period time.Duration
}

func (p possibleParts) fields() scenario.FieldSet { return p.whole | p.hashed | p.dated }

func possiblePartsOf(levels []scenario.Level) (parts possibleParts) {
	for i := range levels {
		for part := range levels[i].Parts() {
			switch part.Kind {
			case scenario.PartField:
				parts.whole |= part.Field.Set()
			case scenario.PartHash:
				parts.hashed |= part.Field.Set()
			case scenario.PartPeriod:
				parts.dated |= part.Field.Set()
				if length := part.Period.Longest(); parts.period == 0 || length < parts.period {
					parts.period, parts.unit = length, part.Period
				}
			}
		}
	}
	return parts
}
