package draw

import "math"

// Point is a place in a sequence that covers every axis evenly, and every few axes together. A share that is counted
// over n points in a row is off by a few in n, where chance would leave it off by the square root of n.
//
// Points take turns among several sequences that have nothing in common, so that the differences among those show how
// much of a count is error. The zero Point is none, and leaves every draw to chance.
type Point uint32

const (
	// Sequences is how many the points take turns among.
	Sequences = 4
	// Axes is how many draws one point can make.
	Axes = 72
)

// Sequence says which one the point belongs to.
func (p Point) Sequence() int { return int(p % Sequences) }

// Along returns the point's place on an axis as a key, or chance if there is no point.
func (p Point) Along(axis int, chance Key) Key {
	if p == 0 {
		return chance
	}
	return Key(uint64(p/Sequences+1) * strides[axis][p.Sequence()])
}

// strides are the fractions of the square roots of primes, no sum of whose multiples is whole: a Kronecker sequence.
var strides = func() (strides [Axes][Sequences]uint64) {
	prime := int64(1)
	for axis := range strides {
		for sequence := range Sequences {
			for prime++; !isPrime(prime); {
				prime++
			}
			_, fraction := math.Modf(math.Sqrt(float64(prime)))
			strides[axis][sequence] = uint64(KeyAt(fraction))
		}
	}
	return strides
}()

func isPrime(n int64) bool {
	for divisor := int64(2); divisor*divisor <= n; divisor++ {
		if n%divisor == 0 {
			return false
		}
	}
	return true
}

// KeyAt is the reverse of Unit.
func KeyAt(unit float64) Key { return Key(min(int64(unit*(1<<53)), 1<<53-1)) << 11 }
