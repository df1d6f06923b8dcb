package prose

import (
	"math"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

// Century is in days.
const Century = 36500

// UntilFullText says how long a logical partition has until it holds 20 GB.
func UntilFullText(days float64) string {
	switch {
	case math.IsInf(days, 1):
		return "never"
	case days <= 0:
		return "full now"
	case days > Century:
		return ">100 years"
	}
	return format.Days(days)
}

// LifeNotes say which guesses would change the winner, when each passing key outgrows today's throughput, and where
// its projection stops.
func LifeNotes(r *result.Result) []string {
	notes := FlipTexts(r)
	for _, k := range passingKeys(r) {
		if note := sentences(outgrownText(k), stopText(k)); note != "" {
			notes = append(notes, nameOf(k)+": "+note)
		}
	}
	return notes
}
