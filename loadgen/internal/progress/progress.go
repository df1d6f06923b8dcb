// Package progress divides some work's progress among its parts. Package meter shows it.
package progress

import "sync"

// Part returns the progress function of one stretch of some work. whole may be nil.
func Part(whole func(share float64), from, to float64) func(share float64) {
	return func(share float64) {
		if whole != nil {
			whole(from + (to-from)*share)
		}
	}
}

// Split returns the progress functions of n equal tasks that run side by side. whole may be nil.
func Split(whole func(share float64), n int) []func(share float64) {
	var mutex sync.Mutex
	total := 0.0
	report := Part(whole, 0, 1)
	parts := make([]func(float64), n)
	for i := range parts {
		done := 0.0
		parts[i] = func(share float64) {
			mutex.Lock()
			defer mutex.Unlock()
			total += share - done
			done = share
			report(total / float64(n))
		}
	}
	return parts
}
