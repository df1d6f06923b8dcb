package traffic

import (
	"cmp"
	"sort"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// sizedRow is a sampled row's values, and the size of its item.
type sizedRow struct {
	values []cosmos.Value
	bytes  float64
}

// rowSum is so many rows, of so many bytes in all.
type rowSum struct {
	rows  int
	bytes float64
}

func (s rowSum) with(bytes float64) rowSum { return rowSum{s.rows + 1, s.bytes + bytes} }

// mean is 0 without rows.
func (s rowSum) mean() float64 {
	if s.rows == 0 {
		return 0
	}
	return s.bytes / float64(s.rows)
}

// BytesOf is the mean size of those of the cohort's items that agree with item on the fields. among is its population,
// or the part of it that passes some conditions.
func (c *Cohort) BytesOf(among Population, item *Item, fields scenario.FieldSet) float64 {
	if all := c.unevenRows(); all != nil {
		return c.Bytes * among.(*counted).meanBytes(item, fields) / all.sum.mean()
	}
	return c.Bytes
}

// BytesOfSample is the size of one of the cohort's samples.
func (c *Cohort) BytesOfSample(item *Item) float64 {
	if all := c.unevenRows(); all != nil && item.rowBytes > 0 {
		return c.Bytes * float64(item.rowBytes) / all.sum.mean()
	}
	return c.Bytes
}

// SampleByBytes is Sample, but an item comes as much more often as it is larger.
func (c *Cohort) SampleByBytes(i uint64, written Millis) Item {
	all := c.unevenRows()
	if all == nil || i == 0 {
		return c.Sample(i, written)
	}
	at := draw.Point(i).Along(firstFieldAxis, all.key.For(i)).Unit() * all.sum.bytes
	return all.itemOf(all.rows[sort.SearchFloat64s(all.bytesUpTo, at)], i, written)
}

// unevenRows returns the cohort's population if that is rows of several sizes, and else nil.
func (c *Cohort) unevenRows() *counted {
	if rows, ok := c.Population.(*counted); ok && rows.bytesUpTo != nil {
		return rows
	}
	return nil
}

// resize gives all the cohort's items one size.
func (c *Cohort) resize(bytes float64) {
	c.Bytes = bytes
	if uneven := c.unevenRows(); uneven != nil {
		rows := list.Map(uneven.rows, func(r sizedRow) sizedRow { return sizedRow{r.values, bytes} })
		c.Population = newCounted(uneven.view, uneven.key, rows, uneven.sampled)
	}
}

// meanBytes is that of the rows that agree with item on the fields. One row says little of a value that lasts, so such
// values share their mean.
func (c *counted) meanBytes(item *Item, fields scenario.FieldSet) float64 {
	fields &= c.view.all &^ c.view.times &^ scenario.IDField.Set()
	if fields == 0 || c.bytesUpTo == nil {
		return c.sum.mean()
	}
	t := c.tallyOf(fields)
	own := t.sums[hashValues(item.row, fields)]
	if own.rows > 1 || own.rows == 1 && c.view.turnover.anyPasses(item.row, fields) {
		return own.mean()
	}
	return cmp.Or(t.metOnce.mean(), c.sum.mean())
}

// statedSizes are the sizes that some rows state, from which a row without one takes its own.
type statedSizes struct {
	all []float64
	// byValue holds them by the rows' values of telling, the field that says most of a size, if any does.
	telling scenario.FieldSet
	byValue map[draw.Key][]float64
}

// newStatedSizes returns nil if no row states a size.
func newStatedSizes(rows []*row) *statedSizes {
	rows = list.Where(rows, func(read *row) bool { return read.bytes != 0 })
	if len(rows) == 0 {
		return nil
	}
	s := &statedSizes{telling: tellingField(rows), byValue: map[draw.Key][]float64{}}
	for _, read := range rows {
		value := hashValues(read.values, s.telling)
		s.all = append(s.all, read.bytes)
		s.byValue[value] = append(s.byValue[value], read.bytes)
	}
	return s
}

func (s *statedSizes) drawFor(read *row, key draw.Key) float64 {
	alike := s.byValue[hashValues(read.values, s.telling)]
	if alike == nil {
		alike = s.all
	}
	return alike[key.Below(uint64(len(alike)))]
}

// tellingField is the one by which each row's size is best foretold from the other rows. It is empty if none helps.
func tellingField(rows []*row) (best scenario.FieldSet) {
	least := squaredMiss(rows, 0)
	for f := 0; f < len(rows[0].values) && least > 0; f++ {
		field := scenario.FieldID(f).Set()
		if miss := squaredMiss(rows, field); miss < least {
			best, least = field, miss
		}
	}
	return best
}

// squaredMiss sums how far each row's size is from the mean of the others that agree with it on the fields, or of all
// the others where none does.
func squaredMiss(rows []*row, fields scenario.FieldSet) (sum float64) {
	var all rowSum
	byValue := map[draw.Key]rowSum{}
	for _, read := range rows {
		value := hashValues(read.values, fields)
		all, byValue[value] = all.with(read.bytes), byValue[value].with(read.bytes)
	}
	for _, read := range rows {
		alike := byValue[hashValues(read.values, fields)]
		if alike.rows == 1 {
			alike = all
		}
		miss := read.bytes - rowSum{alike.rows - 1, alike.bytes - read.bytes}.mean()
		sum += miss * miss
	}
	return sum
}
