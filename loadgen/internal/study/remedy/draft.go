package remedy

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/keytext"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// container is one container of a remedy, as a scenario would write it.
type container struct {
	name, key string
	// settings are the others that it has, each as "name: value".
	settings []string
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

// entry writes a design as it would stand under designs.
func entry(name string, containers []container) string {
	var text strings.Builder
	fmt.Fprintf(&text, "  %s:\n    containers:\n", keytext.Scalar(name))
	for _, c := range containers {
		fmt.Fprintf(&text, "      %s: {%s}\n", keytext.Scalar(c.name), strings.Join(c.allSettings(), ", "))
	}
	return text.String()
}

func (c *container) allSettings() []string {
	settings := append([]string{"key: " + c.key}, c.settings...)
	settings = append(settings, "mode: "+string(c.mode))
	switch {
	case c.mode == cosmos.Serverless:
	case c.shares != nil:
		settings = append(settings, "throughput: "+flowList(list.Map(c.shares, number)))
	case c.throughput == 0:
		settings = append(settings, "throughput: auto")
	default:
		settings = append(settings, "throughput: "+number(c.throughput))
	}
	if c.ranges != nil {
		settings = append(settings, "partitions: "+partitionsText(c.ranges))
	}
	return settings
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func flowList(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

// partitionsText is a count for even ranges, and else their widths.
func partitionsText(ranges cosmos.Ranges) string {
	even := true
	var widths []string
	for i := range ranges {
		even = even && math.Abs(ranges.Width(i)*float64(len(ranges))-1) < 1e-6
		widths = append(widths, number(math.Round(ranges.Width(i)*1e8)/1e6)+"%")
	}
	if even {
		return strconv.Itoa(len(ranges))
	}
	return flowList(widths)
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
