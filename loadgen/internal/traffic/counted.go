package traffic

import (
	"slices"
	"sync"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/memo"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// counted is a Population whose shares are counted in a sample of rows.
type counted struct {
	view *view
	key  draw.Key
	// rows take half the memory of whole ones.
	rows []sizedRow
	sum  rowSum
	// bytesUpTo is the running sum of their sizes, and nil where they have one size.
	bytesUpTo []float64
	// sampled is the share of the trace's rows that the sample has.
	sampled   float64
	commonest func() []cosmos.Value
	tallies   memo.Map[scenario.FieldSet, *tally]
	buckets   memo.Map[bucketing, bucketCounts]
}

func newCounted(v *view, key draw.Key, rows []sizedRow, sampled float64) *counted {
	c := &counted{view: v, key: key, rows: rows, sampled: sampled}
	uneven := slices.ContainsFunc(rows, func(r sizedRow) bool { return r.bytes != rows[0].bytes })
	for _, r := range rows {
		c.sum = c.sum.with(r.bytes)
		if uneven {
			c.bytesUpTo = append(c.bytesUpTo, c.sum.bytes)
		}
	}
	c.commonest = sync.OnceValue(c.findCommonest)
	return c
}

func (c *counted) findCommonest() []cosmos.Value {
	commonest := make([]cosmos.Value, len(c.view.fields))
	counts := make(map[draw.Key]int, len(c.rows))
	for f := range commonest {
		clear(counts)
		most := 0
		for _, r := range c.rows {
			key := hashValue(0, r.values[f])
			counts[key]++
			if counts[key] > most {
				commonest[f] = r.values[f]
				most = counts[key]
			}
		}
	}
	return commonest
}

func (c *counted) Sample(i uint64, written Millis) Item {
	if i == 0 {
		return c.itemOf(sizedRow{values: c.commonest()}, i, written)
	}
	return c.itemOf(c.rows[draw.Point(i).Along(firstFieldAxis, c.key.For(i)).Below(uint64(len(c.rows)))], i, written)
}

func (c *counted) itemOf(r sizedRow, i uint64, written Millis) Item {
	return Item{
		view: c.view, row: r.values, rowBytes: float32(r.bytes), identity: c.key.For(i), written: written,
		stored: true, sampled: true,
	}
}

func (c *counted) Where(conditions scenario.Conditions) (Population, float64) {
	passing := slices.DeleteFunc(slices.Clone(c.rows), func(r sizedRow) bool {
		return slices.ContainsFunc(conditions, func(c scenario.Condition) bool { return !c.Allows(r.values[c.Field]) })
	})
	return newCounted(c.view, c.key, passing, c.sampled), float64(len(passing)) / float64(len(c.rows))
}

// singlesOut reports whether the fields hold the item's id or its time, which no other item shares.
func (c *counted) singlesOut(item *Item, fields scenario.FieldSet) bool {
	timed := anyField(fields&c.view.times, func(f scenario.FieldID) bool { return item.row[f].Kind != cosmos.Missing })
	return timed || fields.Has(scenario.IDField) || c.view.items.Identifies(&c.view.items.Types[0], fields)
}

func (c *counted) Probability(item *Item, fields scenario.FieldSet) float64 {
	fields &= c.view.all
	if c.singlesOut(item, fields) || c.view.turnover.anyPasses(item.row, fields) {
		return 0
	}
	t := c.tallyOf(fields)
	rows := t.sums[hashValues(item.row, fields)].rows
	if rows < len(t.smoothed) {
		return t.smoothed[rows] / float64(len(c.rows))
	}
	return float64(rows) / float64(len(c.rows))
}

// Own is the size that a value which comes and goes has in the trace, or that the like of it has.
func (c *counted) Own(item *Item, fields scenario.FieldSet) float64 {
	fields &= c.view.all
	if c.singlesOut(item, fields) || !c.view.turnover.anyPasses(item.row, fields) {
		return 0
	}
	t := c.tallyOf(fields)
	if rows := t.sums[hashValues(item.row, fields)].rows; rows >= fewRows || rows > 0 && c.sampled == 1 {
		return float64(rows) / c.sampled
	}
	return t.usualSize
}

// With under fewRows in the sample, a value's count says less than do the counts of all that are as rare.
const fewRows = 5

// tally counts the rows by their values of some fields.
type tally struct {
	sums map[draw.Key]rowSum
	// metOnce sums the lasting values that have one row.
	metOnce rowSum
	// smoothed is the count to expect of a lasting value that has 0, 1 or a few rows.
	smoothed [fewRows]float64
	// usualSize is the items of the value that a row belongs to, among those that come and go.
	usualSize float64
}

func (c *counted) tallyOf(fields scenario.FieldSet) *tally {
	return c.tallies.Get(fields, func() *tally { return c.newTally(fields) })
}

func (c *counted) newTally(fields scenario.FieldSet) *tally {
	t := &tally{sums: make(map[draw.Key]rowSum, len(c.rows))}
	var valuesWith [fewRows + 1]float64
	var passingRows, passingPairs float64
	for _, r := range c.rows {
		key := hashValues(r.values, fields)
		earlier := t.sums[key]
		before := earlier.rows
		t.sums[key] = earlier.with(r.bytes)
		if c.view.turnover.anyPasses(r.values, fields) {
			passingRows++
			passingPairs += 2 * float64(before)
			continue
		}
		switch before {
		case 0:
			t.metOnce = t.metOnce.with(r.bytes)
		case 1:
			t.metOnce = rowSum{t.metOnce.rows - 1, t.metOnce.bytes - earlier.bytes}
		}
		if before > 0 && before <= fewRows {
			valuesWith[before]--
		}
		if before < fewRows {
			valuesWith[before+1]++
		}
	}
	t.usualSize = 1 + passingPairs/max(1, passingRows)/c.sampled
	t.smooth(valuesWith, len(c.rows))
	return t
}

// smooth follows Good and Turing: values with n rows are as common as the values with n + 1 say. So a column in which
// no value recurs has none that a larger container would repeat.
func (t *tally) smooth(valuesWith [fewRows + 1]float64, rows int) {
	const enoughValues = 10
	for n := 1; n < fewRows; n++ {
		t.smoothed[n] = float64(n)
		sparse := valuesWith[n] >= enoughValues && 2*valuesWith[1] >= valuesWith[n]
		if sparse || n == 1 && rows > 1 {
			t.smoothed[n] = min(float64(n+1)*valuesWith[n+1]/max(1, valuesWith[n]), float64(n+1))
		}
	}
	// A value that the sample lacks is as common as one that it met once, where many are that rare.
	if valuesWith[1] >= enoughValues {
		t.smoothed[0] = min(t.smoothed[1], 1)
	}
}
