package result

import (
	"math"
	"slices"
)

// OrInfinity reads nil as never, or as no amount being enough.
func OrInfinity(figure *float64) float64 {
	if figure == nil {
		return math.Inf(1)
	}
	return *figure
}

// NeedAtHorizon is nil where growth was not projected.
func NeedAtHorizon(k *Key) *Need {
	if k.Growth == nil {
		return nil
	}
	return k.Growth.Horizon
}

// FailsSomePlacements reports whether the key's outcome depends on where its values hash.
func FailsSomePlacements(k *Key) bool { return k.Luck != nil && k.Luck.Passes < k.Luck.Placements }

// SavedByThroughput reports whether the key fails only for want of RU/s, and the model knows how many.
func (k *Key) SavedByThroughput() bool {
	return k.Sizing != nil && k.Sizing.RUNeeded != nil && len(k.Reasons) > 0 &&
		!slices.ContainsFunc(k.Reasons, func(r Reason) bool { return !r.Code.AboutLoad() }) &&
		!FailsAgainstLongRun(k)
}

// FailsAgainstLongRun reports whether the key's run showed a breach that the model which sized it had missed.
func FailsAgainstLongRun(k *Key) bool {
	return slices.ContainsFunc(k.Reasons, func(r Reason) bool { return r.AgainstLongRun })
}

// Breaks reports whether the key fails for that reason.
func Breaks(k *Key, code ReasonCode) bool {
	return slices.ContainsFunc(k.Reasons, func(r Reason) bool { return r.Code == code })
}
