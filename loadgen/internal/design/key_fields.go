package design

import (
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// keyFields says how the scenario's fields bear on where an item lies under a key.
type keyFields struct {
	// related say something of its key value, skewed may fill buckets unevenly, and givable can be set for an item.
	related, skewed, givable scenario.FieldSet
	// whole stand in full in some of its values, and unique have another value in each item.
	whole, unique scenario.FieldSet
	// dating are those whose values tell new items from old ones, under a dated key.
	dating scenario.FieldSet
	// epochMillis is how long the items of a dated key lie about the same, and 0 for any other key.
	epochMillis traffic.Millis
	period      scenario.Period
	// turns marks a key that takes new values as time goes by.
	turns bool
}

func (c *Container) keyFields() (k keyFields) {
	items, parts := &c.Scenario.Items, possiblePartsOf(c.Key.Levels)
	read := parts.fields()
	for i := range c.Key.Levels {
		read |= c.Key.Levels[i].By.Set()
	}
	k.related = items.Dependents(items.WithParents(withIDs(items, read))) | fieldsOfKind(items, scenario.FieldIsColumn)
	k.whole, k.skewed = parts.whole, items.FieldsWhere(isShared)
	k.unique = fieldsOfKind(items, scenario.FieldIsUnique)
	k.givable = items.FieldsWhere(func(f *scenario.Field) bool {
		return f.Kind == scenario.FieldIsDrawn && f.From == scenario.NoField
	})
	if k.period = parts.unit; k.period != "" {
		k.dating = c.stored.OverriddenByInserts()
		const perPeriod, perRun = 8, 64
		run := c.Source.Schedule(traffic.Pace{Load: 1, Scale: 1}).Duration()
		k.epochMillis = traffic.Millis(max(parts.period/perPeriod, run/perRun).Milliseconds())
	}
	k.turns = k.period != "" || c.Turnover() > 0
	return k
}

// isShared reports whether many items can have one value of a field.
func isShared(f *scenario.Field) bool {
	return f.Kind == scenario.FieldIsDrawn || f.Kind == scenario.FieldIsColumn
}

func fieldsOfKind(items *scenario.Items, kind scenario.FieldKind) scenario.FieldSet {
	return items.FieldsWhere(func(f *scenario.Field) bool { return f.Kind == kind })
}

// withIDs completes some fields with the natural id of each type.
func withIDs(items *scenario.Items, fields scenario.FieldSet) scenario.FieldSet {
	for t := range items.Types {
		fields = items.Types[t].WithID(fields)
	}
	return fields
}
