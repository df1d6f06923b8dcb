package traffic

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// deletion is one flow of deletes, of one type.
type deletion struct {
	perDay float64
	sweeping
	// drawn are the fields that it draws from its population, before it picks among the items that have them.
	drawn scenario.FieldSet
	*declared
}

func (g *generator) deletionOf(w way, itemType int, perDay float64) deletion {
	view := w.recipe.view
	d := deletion{perDay: perDay, sweeping: w.sweeping, drawn: view.pinned, declared: newDeclared(view, 0, itemType)}
	if w.anchor != nil {
		d.anchors = g.newAnchors(w.anchor, w.same, w.anchor.view)
		d.drawn |= w.same & w.anchor.view.pinned
	}
	return d
}

// applyDeletes gives a type's cohorts the life that its deletes leave them. Where deletes favour some values, the
// cohorts are cut up by those, since each part then loses items at its own rate.
func (d *Data) applyDeletes(itemType int, deletes []deletion) {
	if len(deletes) == 0 {
		return
	}
	var cohorts []*Cohort
	d.Cohorts = slices.DeleteFunc(d.Cohorts, func(c *Cohort) bool {
		if c.Type == itemType {
			cohorts = append(cohorts, c)
		}
		return c.Type == itemType
	})
	strata := d.strataOf(cohorts, deletes)
	parts, flows := make([][]*Cohort, len(strata)), make([]stock.Flows, len(strata))
	for i, conditions := range strata {
		for _, cohort := range cohorts {
			if part := cohort.where(conditions); part != nil {
				parts[i] = append(parts[i], part)
				part.addTo(&flows[i])
			}
		}
	}
	var emptied scenario.FieldSet
	for _, deletion := range deletes {
		if deletion.Sweep != nil {
			emptied = cmp.Or(emptied, deletion.Empties)
		}
		deletion.addTo(flows, strata, d.scenario.Growth.HorizonDays)
	}
	for i := range strata {
		life := cohorts[0].Under(flows[i])
		for _, part := range parts[i] {
			part.Life, part.emptied = life, emptied
		}
		d.Cohorts = append(d.Cohorts, parts[i]...)
	}
}

// addTo counts the cohort among the items that some deletes can pick. Of a flow's eras, the first stands for all.
func (c *Cohort) addTo(flows *stock.Flows) {
	switch {
	case c.Exists():
		flows.ExistingPerDay, flows.ExistingDays = c.PerDay, -c.From
	case c.From == 0:
		flows.InsertsPerDay += c.PerDay
	}
}

// addTo divides the deletes among the strata: as they draw the field that parts those or, if they do not, as the items
// lie half way to the horizon.
func (d deletion) addTo(flows []stock.Flows, strata []scenario.Conditions, horizonDays float64) {
	items, picks := make([]float64, len(strata)), make([]float64, len(strata))
	for i, conditions := range strata {
		items[i] = flows[i].ExistingPerDay*flows[i].ExistingDays + flows[i].InsertsPerDay*horizonDays/2
		picks[i] = items[i]
		if len(strata) > 1 && d.view.items.Dependents(d.drawn).Covers(conditions.Fields()) {
			_, picks[i] = d.Where(conditions)
		}
	}
	items, picks = asShares(items), asShares(picks)
	for i, conditions := range strata {
		switch {
		case items[i] == 0:
		case d.Sweep == nil:
			flows[i].DeletesPerDay += d.perDay * picks[i]
		case d.Only == nil || conditions.Fields() != d.Only.Field.Set():
			sweep := *d.Sweep
			sweep.Limit *= picks[i]
			sweep.addTo(&flows[i], d.perDay/d.each, picks[i]/items[i])
		case d.takes(conditions[0]):
			d.Sweep.addTo(&flows[i], d.perDay/d.each, 1)
		}
	}
}

func asShares(amounts []float64) []float64 {
	total := 0.0
	for _, amount := range amounts {
		total += amount
	}
	for i := range amounts {
		amounts[i] /= cmp.Or(total, 1)
	}
	return amounts
}

// strataOf parts the items by the common values of the drawn field that skews most deletes most: one for each, and one
// for the rest. A sweep of some values comes first.
func (d *Data) strataOf(cohorts []*Cohort, deletes []deletion) []scenario.Conditions {
	const mostValues, leastShare = 16, 0.02
	var drawn scenario.FieldSet
	var populations []*declared
	for _, deletion := range deletes {
		if deletion.Sweep != nil && deletion.Only != nil {
			return deletion.strata()
		}
		drawn |= deletion.drawn
		populations = append(populations, deletion.declared)
	}
	for _, cohort := range cohorts {
		if population, ok := cohort.Population.(*declared); ok {
			populations = append(populations, population)
		}
	}
	field, values, widest := scenario.NoField, []cosmos.Value(nil), 0.0
	for f := range drawn.All() {
		own, gap := commonValues(populations, f, leastShare)
		gap *= perDayDrawing(deletes, f)
		if len(own) > 0 && gap >= widest {
			field, values, widest = f, own[:min(len(own), mostValues)], gap
		}
	}
	if field == scenario.NoField {
		return []scenario.Conditions{nil}
	}
	strata := []scenario.Conditions{{{Field: field, NoneOf: values}}}
	for i := range values {
		strata = append(strata, scenario.Conditions{{Field: field, OneOf: values[i : i+1]}})
	}
	return strata
}

func perDayDrawing(deletes []deletion, f scenario.FieldID) (perDay float64) {
	for _, deletion := range deletes {
		if deletion.drawn.Has(f) {
			perDay += deletion.perDay
		}
	}
	return perDay
}

// commonValues returns the values of a field that have at least some share in any of the populations, and the most
// that one's share differs among them.
func commonValues(populations []*declared, f scenario.FieldID, least float64) (values []cosmos.Value, gap float64) {
	for _, p := range populations {
		field := p.view.fields[f]
		for _, value := range field.values.likely(uint64(1 / least)) {
			// A value that we make up within another, or for a while, has no one name.
			nameless := value.kind == generatedCell && (field.Within != scenario.NoField || field.Lifetime > 0)
			share := field.values.probability(value)
			if share < least || nameless {
				continue
			}
			for _, other := range populations {
				gap = max(gap, share-other.view.fields[f].values.probability(value))
			}
			if value.kind == generatedCell {
				value = field.numbered(value, 0)
			}
			item := p.Sample(0, 0).withCell(f, value)
			if spelt := item.Value(f); !slices.Contains(values, spelt) {
				values = append(values, spelt)
			}
		}
	}
	return values, gap
}
