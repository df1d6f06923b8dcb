package design

import (
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// keyFields says how the scenario's fields bear on where an item lies under a key.
type keyFields struct {
	// related say something of its key value, skewed may fill buckets unevenly, and givable can be set for an item.
	related, skewed, givable scenario.FieldSet
	// whole stand in full in some of its values.
	whole scenario.FieldSet
	// dating are those whose values tell new items from old ones, under a dated key.
	dating scenario.FieldSet
	// epochMillis is how long the items of a dated key lie about the same, and 0 for any other key.
	epochMillis traffic.Millis
	period      scenario.Period
	// turns marks a key that takes new values as time goes by.
	turns bool
}

func (c *Container) keyFields() (k keyFields) {
	items := &c.Scenario.Items
	for i := range c.Key.Levels {
		k.related |= c.Key.Levels[i].By.Set()
		for part := range c.Key.Levels[i].Parts() {
			k.related |= part.Field.Set()
			if part.Kind == scenario.PartField {
				k.whole |= part.Field.Set()
			}
		}
	}
	for t := range items.Types {
		k.related = items.Types[t].WithID(k.related)
	}
	for before := scenario.FieldSet(0); before != k.related; {
		before = k.related
		for f := range before.All() {
			k.related |= items.Fields[f].Parent().Set()
		}
	}
	k.related = items.Dependents(k.related)
	for i := range items.Fields {
		switch field, f := &items.Fields[i], scenario.FieldID(i).Set(); {
		case field.Kind == scenario.FieldIsColumn:
			k.related, k.skewed = k.related|f, k.skewed|f
		case field.Kind != scenario.FieldIsDrawn:
		case field.From == scenario.NoField:
			k.skewed, k.givable = k.skewed|f, k.givable|f
		default:
			k.skewed |= f
		}
	}
	if k.period = c.Period(); k.period != "" {
		k.dating = c.stored.OverriddenByInserts()
		const perPeriod, perRun = 8, 64
		run := c.Source.Schedule(traffic.Pace{Load: 1, Scale: 1}).Duration()
		k.epochMillis = traffic.Millis(max(k.period.Longest()/perPeriod, run/perRun).Milliseconds())
	}
	k.turns = k.period != "" || c.Turnover() > 0
	return k
}
