package traffic

import (
	"math"
	"sync"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// turnover tells the values of a trace that come and go, as order numbers do, from those that last, as tenants do.
// It holds, for each field, the only values that last, or nil where all do.
type turnover []func() map[draw.Key]bool

// newTurnover takes rows in the order of their times.
func newTurnover(rows []sizedRow) (t turnover) {
	for f := range rows[0].values {
		t = append(t, sync.OnceValue(func() map[draw.Key]bool { return findLasting(rows, f) }))
	}
	return t
}

// passes reports whether a value comes and goes.
func (t turnover) passes(f scenario.FieldID, value cosmos.Value) bool {
	lasting := t[f]()
	return lasting != nil && value.Kind != cosmos.Missing && !lasting[hashValue(0, value)]
}

func (t turnover) anyPasses(row []cosmos.Value, fields scenario.FieldSet) bool {
	return anyField(fields, func(f scenario.FieldID) bool { return t.passes(f, row[f]) })
}

// stay is where in the trace a value's rows lie.
type stay struct{ first, last, rows int }

// share is the part of so many rows that the stay covers.
func (s stay) share(rows int) float64 { return float64(s.last-s.first+1) / float64(rows) }

// bunched reports whether rows that could come at any time would seldom lie so close together.
func (s stay) bunched(rows int) bool {
	const seldom = 0.05
	n, span := float64(s.rows), s.share(rows)
	return span <= longestPassing && n*math.Pow(span, n-1)-(n-1)*math.Pow(span, n) < seldom
}

// longestPassing is the most of a trace that a value can cover and not be said to last. A tenant's office hours
// cover more.
const longestPassing = 0.15

// findLasting goes by the field first, since a few rows of one value say little. Its values come and go if most of
// those that recur are bunched, and they are too many for a few tenants' busy spells.
func findLasting(rows []sizedRow, f int) map[draw.Key]bool {
	const fewestPassing = 10
	stays := map[draw.Key]stay{}
	for i, r := range rows {
		key := hashValue(0, r.values[f])
		own, seen := stays[key]
		if !seen {
			own.first = i
		}
		own.last = i
		own.rows++
		stays[key] = own
	}
	lasting, recurring, bunched := map[draw.Key]bool{}, 0, 0
	for key, own := range stays {
		if own.rows > 1 {
			recurring++
		}
		if own.bunched(len(rows)) {
			bunched++
		}
		if own.share(len(rows)) > longestPassing {
			lasting[key] = true
		}
	}
	if bunched < fewestPassing || 2*bunched <= recurring {
		return nil
	}
	return lasting
}
