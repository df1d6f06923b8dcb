package result

import "slices"

// Undecided reports whether the figures that a verdict would rest on are void, partial or absent. A governed
// live run that goes wrong leaves the model's verdict standing.
func Undecided(r *Result) bool {
	governed := VerdictSource(r) == Modelled && r.Target.Kind != TargetModel && !AnyBreaks(r, ReasonUnfinished)
	return len(r.Keys) == 0 || r.Shard != nil || r.Target.Kind == TargetProxy || !governed && (!r.Valid || !r.Complete)
}

// AnyBreaks reports whether some key fails for that reason.
func AnyBreaks(r *Result, code ReasonCode) bool {
	return AnyKey(r, func(k Key) bool { return Breaks(&k, code) })
}

// NamedKey returns the key that a field of the Verdict names, or nil.
func NamedKey(r *Result, name *string) *Key {
	if name == nil {
		return nil
	}
	return r.Key(*name)
}

// RankedKeys lists the passing keys, best first, and then the others, the nearest to passing first.
func RankedKeys(r *Result) []*Key {
	keys := make([]*Key, len(r.Keys))
	for i := range r.Keys {
		keys[i] = &r.Keys[i]
	}
	order := slices.Concat(r.Verdict.Ranking, r.Verdict.Failing)
	place := func(k *Key) int {
		if i := slices.Index(order, k.Name); i >= 0 {
			return i
		}
		return len(order)
	}
	slices.SortStableFunc(keys, func(a, b *Key) int { return place(a) - place(b) })
	return keys
}

// AnyKey reports whether has holds for some key.
func AnyKey(r *Result, has func(Key) bool) bool { return slices.ContainsFunc(r.Keys, has) }
