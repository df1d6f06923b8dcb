package scenario

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
)

// addConditions gives a branch the tests and ranges of an alternative that the declared fields can answer. It returns
// the path of each.
func (b *binder) addConditions(branch *Branch, a sql.Alternative) (modelled []sql.Path) {
	for _, test := range a.Tests {
		f := b.fieldAt(test.Path)
		values, allLiteral := literalsOf(test.Operands)
		condition := Condition{Field: f, Present: test.Kind != sql.IsUndefined, Absent: test.Kind == sql.IsUndefined}
		switch {
		case f == NoField, test.Kind == sql.IsOneOf && !allLiteral:
			continue
		case test.Kind == sql.IsOneOf:
			condition.OneOf = values
		case test.Kind == sql.IsNoneOf:
			condition.NoneOf = values
			if !allLiteral {
				branch.Differs |= f.Set() &^ branch.Knows
			}
		}
		branch.Conditions = append(branch.Conditions, condition)
		modelled = append(modelled, test.Path)
	}
	for _, bound := range a.Bounds {
		f := b.fieldAt(bound.Path)
		if values, isLiteral := literalsOf([]sql.Operand{bound.Operand}); isLiteral && b.isOrdered(f) {
			branch.Conditions = append(branch.Conditions,
				Condition{Field: f, Bound: &Bound{Value: values[0], Lower: bound.Lower, Inclusive: bound.Inclusive}})
			modelled = append(modelled, bound.Path)
		}
	}
	return modelled
}

// isOrdered reports whether the scenario knows how a field's values compare. Names that we make up say nothing of that.
func (b *binder) isOrdered(f FieldID) bool {
	if f == NoField {
		return false
	}
	field := &b.scenario.Items.Fields[f]
	return field.Range != nil || field.Skew.Values != nil || field.Kind == FieldIsColumn || field.Kind == FieldIsType
}

// literalsOf returns the operands that are literals, and whether those are all.
func literalsOf(operands []sql.Operand) (values []cosmos.Value, all bool) {
	for _, operand := range operands {
		if literal, ok := operand.Value(nil); ok {
			values = append(values, cosmos.ValueOf(literal))
		}
	}
	return values, len(values) == len(operands)
}

// listCondition is a list of values as a condition, for a list that makes no branches. It takes literals only.
func listCondition(list []Binding) (Condition, bool) {
	condition := Condition{Field: list[0].Field}
	for _, value := range list {
		if value.Literal == nil {
			return condition, false
		}
		condition.OneOf = append(condition.OneOf, *value.Literal)
	}
	return condition, true
}

// unmodelled returns the uses that are left once each of the paths has taken one away. It reuses their slice.
func unmodelled(uses []sql.Use, modelled []sql.Path) []sql.Use {
	for _, path := range modelled {
		at := slices.IndexFunc(uses, func(use sql.Use) bool { return use.Path == path && use.Access <= sql.RangeScan })
		if at >= 0 {
			uses = slices.Delete(uses, at, at+1)
		}
	}
	return uses
}
