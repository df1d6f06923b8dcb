package draw

import (
	"math"
	"testing"
)

func TestZipfsSharesAddUpRankByRank(t *testing.T) {
	t.Parallel()
	for _, s := range []float64{0.3, 1, 2.5} {
		z, sum := NewZipf(2000, s), 0.0
		for rank := range uint64(2001) {
			if got := z.Below(rank); math.Abs(got-sum) > 1e-10 {
				t.Fatalf("exponent %v: %v lie below rank %d, want %v", s, got, rank, sum)
			}
			sum += z.Probability(rank)
		}
	}
}
