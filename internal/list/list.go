// Package list holds the operations on slices that the standard library lacks.
package list

import "slices"

// Map keeps a nil slice nil, because the result file tells null from [].
func Map[T, U any](items []T, f func(T) U) []U {
	if items == nil {
		return nil
	}
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// NonEmpty drops the sentences that did not apply.
func NonEmpty(texts ...string) []string {
	return Where(texts, func(text string) bool { return text != "" })
}

// Find returns the first item that passes a test, or the zero value.
func Find[T any](items []T, passes func(T) bool) (found T) {
	if i := slices.IndexFunc(items, passes); i >= 0 {
		return items[i]
	}
	return found
}

// Where returns the items that pass a test, or nil if none does.
func Where[T any](items []T, passes func(T) bool) (passing []T) {
	for _, item := range items {
		if passes(item) {
			passing = append(passing, item)
		}
	}
	return passing
}

// Distinct keeps the first of each value.
func Distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return Where(items, func(item T) bool {
		first := !seen[item]
		seen[item] = true
		return first
	})
}

// Sum adds up a figure of each item, in their order.
func Sum[T any, N int | int64 | float64](items []T, figure func(T) N) (sum N) {
	for _, item := range items {
		sum += figure(item)
	}
	return sum
}

// Total adds up numbers.
func Total[N int | int64 | float64](numbers []N) N { return Sum(numbers, func(n N) N { return n }) }
