package generator

import "slices"

// Shrink drops parts of a scenario for as long as it keeps some property, the largest parts first. It asks at most
// so many times.
func Shrink(s Scenario, keeps func(Scenario) bool, tries int) Scenario {
	const deepest = 4
	for depth := 1; depth <= deepest; depth++ {
		for next := 0; tries > 0; {
			smaller := withoutOnePart(s.Document, depth)
			if next >= len(smaller) {
				break
			}
			candidate := Scenario{Document: smaller[next].(Map), Rows: s.Rows}
			if operations := candidate.Document.Map("operations"); operations != nil {
				candidate.Document = candidate.Document.With("operations", Normalized(operations))
			}
			tries--
			if keeps(candidate) {
				s = candidate
			} else {
				next++
			}
		}
	}
	return s
}

// withoutOnePart returns a copy of a value for each of its parts at some depth, which that copy lacks.
func withoutOnePart(value any, depth int) []any {
	var copies []any
	switch value := value.(type) {
	case Map:
		for _, e := range value {
			if depth == 1 {
				copies = append(copies, value.Without(e.Name))
				continue
			}
			for _, smaller := range withoutOnePart(e.Value, depth-1) {
				copies = append(copies, value.With(e.Name, smaller))
			}
		}
	case List:
		for i, item := range value {
			if depth == 1 {
				copies = append(copies, slices.Concat(value[:i], value[i+1:]))
				continue
			}
			for _, smaller := range withoutOnePart(item, depth-1) {
				copies = append(copies, slices.Concat(value[:i], List{smaller}, value[i+1:]))
			}
		}
	}
	return copies
}
