package traffic

import (
	"hash/crc32"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// A field's likeliest values are followed to their buckets, and the others fall evenly. Fewer are followed within a
// parent that is not among the largest, since there are many such parents.
const followedValues, followedInSmallParent, largeParents = 4096, 64, 16

// Bucket is hash(field, buckets) of a value's text.
func Bucket(text []byte, buckets int) int { return int(crc32.ChecksumIEEE(text) % uint32(buckets)) }

// bucketing is one way to put a population's items in buckets.
type bucketing struct {
	field   scenario.FieldID
	buckets int
	// parent is the value that a declared field lies within, and whole the fields that rows are counted by.
	parent cell
	within bool
	whole  scenario.FieldSet
}

// shareOfOwnValue is the share with the item's value of f, among the items that agree with it on whole.
func shareOfOwnValue(p Population, item *Item, whole scenario.FieldSet, f scenario.FieldID) float64 {
	return min(1, p.Probability(item, whole|f.Set())/p.Probability(item, whole))
}

func (it *Item) bucket(f scenario.FieldID, value cell, buckets int) uint64 {
	text, _ := it.appendCell(make([]byte, 0, 64), f, value)
	return uint64(Bucket(text, buckets))
}

func (d *declared) BucketShare(item *Item, whole scenario.FieldSet, f scenario.FieldID, buckets int) float64 {
	own := shareOfOwnValue(d, item, whole, f)
	retires := item.lifetimeBeside(f, whole) > 0
	if retires {
		own = 0 // its items are a lump, which Churn tells of
	}
	if !retires && (own == 0 || own == 1) || !d.canFollow(f, whole) {
		return own + (1-own)/float64(buckets)
	}
	if d.anchors != nil && d.anchors.shared.Has(f) {
		d = d.anchors.declared
	}
	by := bucketing{field: f, buckets: buckets}
	items := d.view.items
	if parent := d.view.fields[f].Within; parent != scenario.NoField && items.Determined(whole).Has(parent) {
		by.parent = item.drawCell(parent)
		by.within = true
	}
	shares := d.buckets.Get(by, func() followedShares { return d.followToBuckets(item, by) })
	return max(own, shares.at[item.bucket(f, item.cell(f), buckets)]+shares.rest/float64(buckets))
}

// canFollow reports whether the values of f have the shares that the field declares whatever whole holds.
func (d *declared) canFollow(f scenario.FieldID, whole scenario.FieldSet) bool {
	field := d.view.fields[f]
	return field.Kind == scenario.FieldIsDrawn &&
		d.view.items.Dependents(f.Set())&whole == 0 && (d.anchors == nil || !d.anchors.kept.Has(f))
}

func (d *declared) followToBuckets(item *Item, by bucketing) followedShares {
	field := d.view.fields[by.field]
	values, offset, followed := field.values, uint64(0), uint64(followedValues)
	switch {
	case by.within:
		values = field.within(by.parent)
		offset = d.view.fields[field.Within].ordinal(by.parent) * field.stride
		if by.parent.kind != namedCell && by.parent.rank >= largeParents {
			followed = followedInSmallParent
		}
	case field.Within != scenario.NoField:
		followed = 0 // only the named values are the same in every parent
	}
	shares := followedShares{at: map[uint64]float64{}, rest: 1}
	for _, value := range field.lasting(values, followed) {
		share := values.probability(value)
		value = field.numbered(value, offset)
		if derived, ok := d.view.derived()[by.field]; ok {
			share = derived.at[value.identity()] + derived.rest*share
		}
		shares.at[item.bucket(by.field, value, by.buckets)] += share
		shares.rest = max(0, shares.rest-share)
	}
	return shares
}

// bucketCounts holds, by the hash of some fields, the bytes of rows whose hashed value recurs: in all, and by bucket.
type bucketCounts struct {
	followed map[draw.Key]float64
	inBucket map[draw.Key]float64
}

func (c *counted) BucketShare(item *Item, whole scenario.FieldSet, f scenario.FieldID, buckets int) float64 {
	whole &= c.view.all
	if f == scenario.IDField || c.view.times.Has(f) {
		own := shareOfOwnValue(c, item, whole, f)
		return own + (1-own)/float64(buckets)
	}
	by := bucketing{field: f, buckets: buckets, whole: whole}
	counts := c.buckets.Get(by, func() bucketCounts { return c.countBuckets(by) })
	value := hashValues(item.row, whole)
	bytes := c.Probability(item, whole) * float64(len(c.rows)) * c.meanBytes(item, whole)
	sure := counts.inBucket[value.For(item.bucket(f, item.cell(f), buckets))]
	return min(1, (sure+max(0, bytes-counts.followed[value])/float64(buckets))/bytes)
}

func (c *counted) countBuckets(by bucketing) bucketCounts {
	counts := bucketCounts{followed: map[draw.Key]float64{}, inBucket: map[draw.Key]float64{}}
	// Among many values some recur by chance, and the fullest bucket would then be one of noise.
	const often = 5
	seen := c.tallyOf(by.field.Set()).sums
	for _, r := range c.rows {
		rare := seen[hashValues(r.values, by.field.Set())].rows < min(often, len(c.rows)/often+1)
		if rare || c.view.turnover.passes(by.field, r.values[by.field]) {
			continue
		}
		value := hashValues(r.values, by.whole)
		counts.followed[value] += r.bytes
		counts.inBucket[value.For(uint64(Bucket(r.values[by.field].AppendText(nil), by.buckets)))] += r.bytes
	}
	return counts
}
