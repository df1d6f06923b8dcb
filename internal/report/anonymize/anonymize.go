// Package anonymize replaces the real values in a result. It works from allow-lists: fields.go for the result,
// the schema for the scenario's text, words.go for names and command.go for flags.
package anonymize

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// Result returns a copy of the result in which each real value is replaced by the same alias wherever it occurs.
// The figures are untouched. Of the rest, only what resultFields declares is carried over.
func Result(r *result.Result) *result.Result {
	a := newAliases()
	for _, v := range r.Scenario.NamedValues {
		a.learnNamed(v)
	}
	a.learnPlaces(r)
	a.scenarioName = r.Scenario.Name
	a.root, _ = document.Read(r.Scenario.Text)
	// A value that only the last key shows may occur in the first one's name, so the first pass only learns.
	a.copy(reflect.ValueOf(r), nil)
	a.finishLearning()

	out := a.copy(reflect.ValueOf(r), nil).Interface().(*result.Result)
	for i := range out.Keys {
		// A design's expression is no key, but the names of its containers.
		if k := &out.Keys[i]; len(k.Containers) > 0 {
			k.Expression = strings.Join(list.Map(k.Containers, func(c result.Key) string { return c.Name }), " + ")
		}
	}
	for i := range out.Verdict.WhatIfs {
		whatIf := &out.Verdict.WhatIfs[i]
		whatIf.Name = whatIf.Title()
	}
	out.SetNotes(list.Map(r.Notes, a.note))
	// The real digest would confirm a guess at the values.
	out.Scenario.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(out.Scenario.Text)))
	out.Run.Anonymized = true
	return out
}

// copy rebuilds part of a result, passing its text through treat. What has no treatment comes back empty.
func (a *aliases) copy(from reflect.Value, treat treatment) reflect.Value {
	t := from.Type()
	to := reflect.New(t).Elem()
	switch {
	case from.IsZero(), needsTreatment(t) && treat == nil:
	case t == reflect.TypeFor[result.Value]():
		to.SetString(string(a.value(result.Value(from.String()))))
	case isFigure(t):
		to.Set(from)
	case isOpaque(t):
		// Only a treatment that leaves all text alone vouches for what cannot be looked into.
		if reflect.ValueOf(treat).Pointer() == reflect.ValueOf(kept).Pointer() {
			to.Set(from)
		}
	case t.Kind() == reflect.String:
		to.SetString(treat(a, from.String()))
	case t.Kind() == reflect.Pointer:
		to.Set(a.copy(from.Elem(), treat).Addr())
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() {
				to.FieldByIndex(field.Index).Set(a.copy(from.FieldByIndex(field.Index),
					resultFields[fieldPath(t, field)]))
			}
		}
	case t.Kind() == reflect.Map:
		to.Set(reflect.MakeMap(t))
		for _, key := range sortedKeys(from) {
			to.SetMapIndex(a.copy(key, treat), a.copy(from.MapIndex(key), treat))
		}
	default:
		if t.Kind() == reflect.Slice {
			to.Set(reflect.MakeSlice(t, from.Len(), from.Len()))
		}
		for i := range from.Len() {
			to.Index(i).Set(a.copy(from.Index(i), treat))
		}
	}
	return to
}

// sortedKeys makes the aliases the same on every run.
func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(slices.Values(m.MapKeys()), func(x, y reflect.Value) int {
		return strings.Compare(fmt.Sprint(x), fmt.Sprint(y))
	})
}

func fieldPath(owner reflect.Type, field reflect.StructField) string {
	return owner.Name() + "." + field.Name
}

// isFigure reports whether a type is a number or a flag, or a list of them. Key values are never held so, but as Value.
func isFigure(t reflect.Type) bool {
	if t.Kind() == reflect.Slice {
		return !isOpaque(t) && isFigure(t.Elem())
	}
	zero := reflect.Zero(t)
	return t.Kind() == reflect.Bool || zero.CanInt() || zero.CanUint() || zero.CanFloat()
}

// isOpaque reports whether a type could hold anything, as raw JSON does, or is a struct from outside loadgen.
func isOpaque(t reflect.Type) bool {
	return t.Kind() == reflect.Interface ||
		t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 ||
		t.Kind() == reflect.Struct && !strings.HasPrefix(t.PkgPath(), "cosmos-loadgen/")
}

// needsTreatment reports whether a field of this type must be in resultFields. A struct's fields answer for themselves.
func needsTreatment(t reflect.Type) bool {
	switch {
	case t == reflect.TypeFor[result.Value](), isFigure(t):
		return false
	case isOpaque(t), t.Kind() == reflect.String:
		return true
	case t.Kind() == reflect.Struct:
		return false
	case t.Kind() == reflect.Map:
		return needsTreatment(t.Key()) || needsTreatment(t.Elem())
	}
	return needsTreatment(t.Elem())
}
