package fit

import (
	"math"
	"strconv"

	"cosmos-loadgen/internal/document"
)

// decimal keeps three digits, and never has an exponent.
func decimal(number float64) *document.Node {
	return document.Plain(strconv.FormatFloat(keepDigits(number, 3), 'f', -1, 64))
}

// percent is exact enough for the shares of a whole to add up.
func percent(share float64) *document.Node {
	return document.Plainf("%s%%", strconv.FormatFloat(math.Round(share*1e5)/1e3, 'f', -1, 64))
}

// roughly keeps two digits.
func roughly(number float64) float64 { return keepDigits(number, 2) }

func keepDigits(number float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'e', digits-1, 64), 64) // it was a float just now
	return rounded
}
