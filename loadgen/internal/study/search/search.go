// Package search finds the whole number at which a costly test changes its answer.
package search

// Last finds, from a guess, an n between low and high for which holds(n) is true, and holds(n+1) is false or n is
// high. It returns low-1 if holds(low) is false. holds need not be monotonic.
func Last(guess, low, high int, holds func(n int) bool) int {
	return nearLast(guess, low, high, 0, holds)
}

func nearLast(guess, low, high, within int, holds func(n int) bool) int {
	good, bad := low-1, high+1
	stride := max(1, max(guess, -guess)/100)
	for n := min(max(guess, low), high); good+1 < bad; stride *= 2 {
		if holds(n) {
			good = n
		} else {
			bad = n
		}
		switch {
		case bad > high:
			n = min(good+stride, high)
		case good < low:
			n = max(bad-stride, low)
		case bad-good <= within:
			return good
		default:
			n = good + (bad-good)/2
		}
	}
	return good
}

// First is Last from the other end: it finds the least n that holds, and returns high+1 if holds(high) is false.
func First(guess, low, high int, holds func(n int) bool) int {
	return NearFirst(guess, low, high, 0, holds)
}

// NearFirst is content with an n that holds, and lies within so many of one that does not.
func NearFirst(guess, low, high, within int, holds func(n int) bool) int {
	return -nearLast(-guess, -high, -low, within, func(n int) bool { return holds(-n) })
}
