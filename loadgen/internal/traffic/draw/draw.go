// Package draw makes random numbers without state. Each is a pure function of a Key, and keys derive from one another
// by purpose, so adding a draw, or skipping one, never disturbs the others.
package draw

import (
	"hash/fnv"
	"math"
	"math/bits"
)

// Key is a well-mixed 64-bit number.
type Key uint64

// For derives the key of one purpose or index. For a given k, different purposes give different keys.
func (k Key) For(purpose uint64) Key {
	// The SplitMix64 generator, stepped to that position.
	z := uint64(k) + (purpose+1)*0x9E3779B97F4A7C15
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return Key(z ^ z>>31)
}

// Purpose turns a name into a purpose.
func Purpose(name string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // a hash never fails
	return hash.Sum64()
}

// Unit is uniform in [0, 1).
func (k Key) Unit() float64 { return float64(int64(k>>11)) / (1 << 53) }

// Below is uniform in [0, n).
func (k Key) Below(n uint64) uint64 {
	high, _ := bits.Mul64(uint64(k), n)
	return high
}

// Exponential has a mean of 1.
func (k Key) Exponential() float64 { return -math.Log1p(-k.Unit()) }
