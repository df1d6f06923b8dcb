package design

import (
	"slices"
	"strings"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Breaches returns the rules on ids and changing fields that the key breaks, whatever the load.
func (c *Container) Breaches() []result.Reason {
	items := &c.Scenario.Items
	var breaches []result.Reason
	var omitted, added scenario.FieldSet
	random, subject := false, "id"
	for t := range items.Types {
		itemType := &items.Types[t]
		if items.IDWithin == 0 || !c.HoldsType(t) || !itemType.Has.Covers(items.IDWithin) {
			continue
		}
		always, ever := c.partsFor(itemType)
		// The id's own values repeat, so they tell nothing of what they lie within.
		own := itemType.ID.Fields() &^ items.IDWithin &^ scenario.TypeField.Set()
		omitted |= items.IDWithin &^ items.Determined(always&^own)
		identity := items.Determined(itemType.WithID(items.IDWithin|scenario.IDField.Set())) | scenario.TypeField.Set()
		added |= ever.fields() & itemType.Has &^ identity
		random = random || ever.random
		if own != 0 {
			subject = strings.Join(items.Names(own), " and ")
		}
	}
	if c.mixesTypes() {
		omitted |= scenario.TypeField.Set()
	}
	// The service gives an index's items ids of their own.
	if role := c.Role(); omitted != 0 && (role == nil || !role.Index) {
		breaches = append(breaches,
			result.Reason{Code: result.ReasonIDsCollide, Fields: items.Names(omitted), Subject: subject})
	}
	// A copy is only written what its source has accepted, and its feed moves an item whose key has changed.
	if c.IsCopy() {
		return breaches
	}
	if names := items.Names(added); len(names) > 0 || random {
		if random {
			names = append(names, "a random suffix")
		}
		breaches = append(breaches, result.Reason{Code: result.ReasonIDTwice, Fields: names, Subject: subject})
	}
	for i := range c.Scenario.Operations {
		op := &c.Scenario.Operations[i]
		if changed := c.changedParts(op, c.ownerField()); changed != 0 {
			breaches = append(breaches,
				result.Reason{Code: result.ReasonKeyChanges, Operation: op.Name, Fields: items.Names(changed)})
		}
	}
	return breaches
}

// mixesTypes reports whether items of two types that have the same id are sure to have the same key value too.
func (c *Container) mixesTypes() bool {
	items := &c.Scenario.Items
	for t := range items.Types {
		for other := range t {
			if c.HoldsType(t) && c.HoldsType(other) && c.collide(&items.Types[t], &items.Types[other]) {
				return true
			}
		}
	}
	return false
}

func (c *Container) collide(a, b *scenario.Type) bool {
	items, id := &c.Scenario.Items, a.ID.Fields()
	shared := items.FieldsWhere(isShared) &^ scenario.TypeField.Set()
	if id == 0 || !shared.Covers(id) || !slices.Equal(a.ID.Parts, b.ID.Parts) {
		return false
	}
	// A field is the same in both if their id gives it, or if both lack it.
	same := items.Determined(items.Identity(a)|scenario.IDField.Set())&a.Has&b.Has | ^(a.Has | b.Has)
	for i := range c.Key.Levels {
		level := &c.Key.Levels[i]
		if level.By == scenario.TypeField {
			own, other := level.For(cosmos.Text(a.Name)), level.For(cosmos.Text(b.Name))
			if !slices.Equal(own.Parts, other.Parts) || own.IsRandom() || !same.Covers(own.Fields()) {
				return false
			}
			continue
		}
		for part := range level.Parts() {
			if part.Kind == scenario.PartRandom || !same.Covers(part.Field.Set()|level.By.Set()) {
				return false
			}
		}
	}
	return true
}

// MovesOn reports whether a change gives its item another key value, so that a copy must delete it and create it anew.
func (c *Container) MovesOn(change *traffic.Action) bool {
	op := &c.Scenario.Operations[change.Operation]
	updates := !change.Inserts && change.Kind != scenario.Delete
	return updates && op.Changes != 0 && c.changedParts(op, scenario.NoField) != 0
}

// changedParts returns those of the key's fields, and of one more, that an operation changes.
func (c *Container) changedParts(op *scenario.Operation, also scenario.FieldID) (changed scenario.FieldSet) {
	items := &c.Scenario.Items
	for t := range items.Types {
		itemType := &items.Types[t]
		if op.Reaches(items, t) && c.HoldsType(t) {
			_, ever := c.partsFor(itemType)
			changed |= (ever.fields()&itemType.Has | also.Set()) & items.Dependents(op.Changes&itemType.Has)
		}
	}
	return changed
}

// ownerField keeps items in this container, unless it is NoField. No update can move an item to another container, any
// more than to another key value.
func (c *Container) ownerField() scenario.FieldID {
	if role := c.Role(); role != nil && role.Only != nil {
		return role.Only.Field
	}
	return scenario.NoField
}

// partsFor returns the fields that every key value of a type holds in full, and the parts that any of them has.
// A natural id counts as its fields.
func (c *Container) partsFor(itemType *scenario.Type) (always scenario.FieldSet, ever keyParts) {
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
