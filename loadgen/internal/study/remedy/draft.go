package remedy

import (
	"math"
	"strconv"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// container is one container of a remedy, as a scenario would write it.
type container struct {
	name string
	key  *document.Node
	// settings is a map of the others that it has, or nil.
	settings *document.Node
	mode     cosmos.Mode
	// throughput is 0, and ranges nil, for a new container until it has been sized.
	throughput float64
	ranges     cosmos.Ranges
	// shares, if set, is the throughput of each range.
	shares []float64
	isNew  bool
	// created is how many partitions a new one has before its data splits any.
	created int
}

// written is the container's entry under a design's containers.
func (c *container) written() *document.Node {
	n := document.Map().Add("key", c.key).Over(c.settings).Add("mode", document.Plain(c.mode))
	switch {
	case c.mode == cosmos.Serverless:
	case c.shares != nil:
		n.Add("throughput", document.List(list.Map(c.shares, number)...))
	case c.throughput == 0:
		n.Add("throughput", document.Plain("auto"))
	default:
		n.Add("throughput", number(c.throughput))
	}
	if c.ranges != nil {
		n.Add("partitions", countOrWidths(c.ranges))
	}
	return n
}

func number(x float64) *document.Node { return document.Plain(strconv.FormatFloat(x, 'f', -1, 64)) }

// countOrWidths is a count for even ranges, and else their widths.
func countOrWidths(ranges cosmos.Ranges) *document.Node {
	even := true
	var widths []*document.Node
	for i := range ranges {
		even = even && math.Abs(ranges.Width(i)*float64(len(ranges))-1) < 1e-6
		widths = append(widths, document.Plainf("%s%%", number(math.Round(ranges.Width(i)*1e8)/1e6)))
	}
	if even {
		return document.Plain(len(ranges))
	}
	return document.List(widths...)
}

// haveWidths reports whether widths can describe the ranges. They cannot where a hierarchy has split one value.
func haveWidths(ranges cosmos.Ranges) bool {
	for i := range ranges {
		if ranges.Width(i) < 1e-6 {
			return false
		}
	}
	return true
}

// setTo gives the container what it needs, and reports whether that changed it.
func (c *container) setTo(need *sizing.Fit) bool {
	if c.shares != nil || c.mode == cosmos.Serverless {
		return false
	}
	throughput, partitions := c.throughput, len(c.ranges)
	c.throughput = need.Throughput()
	if c.ranges == nil {
		c.created = need.Created()
		c.ranges = cosmos.EvenRanges(need.Created())
		// Some of the throughput is for partitions that the data will add, so those must be written out.
		if c.throughput > cosmos.MaxPartitionRU*float64(need.Created()) && haveWidths(need.Tried) {
			c.ranges = need.Tried
		}
	}
	for len(c.ranges) < need.Created() || c.throughput > cosmos.MaxPartitionRU*float64(len(c.ranges)) {
		c.ranges = c.ranges.Halved()
	}
	return c.throughput != throughput || len(c.ranges) != partitions
}

// raise gives the container a little more, and reports whether there was any to give.
func (c *container) raise() bool {
	const more = 1.05
	before := c.throughput
	switch {
	case c.shares != nil:
		c.throughput = 0
		for i, share := range c.shares {
			c.shares[i] = min(cosmos.MaxPartitionRU, c.mode.RoundUp(share*more))
			c.throughput += c.shares[i]
		}
	case c.mode != cosmos.Serverless:
		c.throughput = min(cosmos.MaxPartitionRU*float64(len(c.ranges)), c.mode.RoundUp(c.throughput*more))
	}
	return c.throughput > before
}
