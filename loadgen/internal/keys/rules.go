package keys

import (
	"strings"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/reports"
)

// Breaches returns the rules on ids and changing fields that the key breaks, whatever the load.
func (c *Candidate) Breaches() []reports.Reason {
	items := &c.Scenario.Items
	var reasons []reports.Reason
	var omitted, added scenario.FieldSet
	random, subject := false, "id"
	for t := range items.Types {
		itemType := &items.Types[t]
		if items.IDWithin == 0 || !itemType.Has.Covers(items.IDWithin) {
			continue
		}
		always, ever := c.partsFor(itemType)
		omitted |= items.IDWithin &^ items.Determined(always)
		identity := items.Determined(itemType.WithID(items.IDWithin|scenario.IDField.Set())) | scenario.TypeField.Set()
		added |= ever.fields() & itemType.Has &^ identity
		random = random || ever.random
		if own := itemType.ID.Fields() &^ items.IDWithin &^ scenario.TypeField.Set(); own != 0 {
			subject = strings.Join(items.Names(own), " and ")
		}
	}
	if omitted != 0 {
		reasons = append(reasons, reports.Reason{Code: reports.ReasonIDsCollide, Fields: items.Names(omitted), Subject: subject})
	}
	if names := items.Names(added); len(names) > 0 || random {
		if random {
			names = append(names, "a random suffix")
		}
		reasons = append(reasons, reports.Reason{Code: reports.ReasonIDTwice, Fields: names, Subject: subject})
	}
	for i := range c.Scenario.Operations {
		op := &c.Scenario.Operations[i]
		if changed := c.changedParts(op); changed != 0 {
			reasons = append(reasons, reports.Reason{Code: reports.ReasonKeyChanges, Operation: op.Name, Fields: items.Names(changed)})
		}
	}
	return reasons
}

func (c *Candidate) changedParts(op *scenario.Operation) scenario.FieldSet {
	items := &c.Scenario.Items
	var changed scenario.FieldSet
	for t := range items.Types {
		if itemType := &items.Types[t]; op.Reaches(items, t) {
			_, ever := c.partsFor(itemType)
			changed |= ever.fields() & itemType.Has & items.Dependents(op.Changes&itemType.Has)
		}
	}
	return changed
}

// partsFor returns the fields that every key value of a type holds in full, and the parts that any of them has.
// A natural id counts as its fields.
func (c *Candidate) partsFor(itemType *scenario.Type) (always scenario.FieldSet, ever keyParts) {
	for i := range c.Key.Levels {
		level := &c.Key.Levels[i]
		templates := []*scenario.Template{level.For(cosmos.Text(itemType.Name))}
		if level.By != scenario.TypeField {
			templates = []*scenario.Template{&level.Else}
			for j := range level.Cases {
				templates = append(templates, &level.Cases[j].Template)
			}
		}
		common := scenario.AllFields
		for _, t := range templates {
			var parts keyParts
			parts.add(level, t)
			ever.add(level, t)
			common &= parts.whole
		}
		always |= common
	}
	if ever.fields().Has(scenario.IDField) {
		ever.blurred |= itemType.ID.Fields()
	}
	return itemType.WithID(always), ever
}
