package prose

import (
	"math"

	"cosmos-loadgen/internal/format"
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
