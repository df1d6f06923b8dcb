package list

import (
	"cmp"
	"slices"
)

// First returns at most the first n items.
func First[T any](items []T, n int) []T { return items[:min(len(items), n)] }

// Largest sorts the items in place, the largest figure first, and returns at most n. Ties keep their order.
func Largest[T any](items []T, n int, figure func(T) float64) []T {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(figure(b), figure(a)) })
	return First(items, n)
}

// Most is the largest of a figure that is never negative, or 0 without items.
func Most[T any, N ~int64 | float64](items []T, figure func(T) N) (most N) {
	for _, item := range items {
		most = max(most, figure(item))
	}
	return most
}
