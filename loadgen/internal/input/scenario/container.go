package scenario

import (
	"math"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// readContainer reads the settings of a container that holds so many bytes.
func (p *parser) readContainer(n *document.Node, bytes float64) Container {
	p.settings(n, "container")
	var c Container
	c.Offer = cosmos.Offer{
		Mode:  choice(p, n.Get("mode"), cosmos.Manual, cosmos.Autoscale, cosmos.Serverless, AutoMode),
		Slack: p.share(n.Get("slack"), 0),
		Burst: p.flag(n.Get("burst")),
	}
	if c.Offer.Mode == AutoMode {
		c.AutoMode, c.Offer.Mode = true, cosmos.Manual
	}
	c.Consistency = choice(p, n.Get("consistency"),
		cosmos.Session, cosmos.Strong, cosmos.BoundedStaleness, cosmos.ConsistentPrefix, cosmos.Eventual)
	c.Scaling = choice(p, n.Get("scaling"), cosmos.PerPartition, cosmos.Hottest)
	c.Indexing = p.readIndexing(n.Get("indexing"))
	c.SearchPolicies = p.readSearchPolicies(n, &c.Indexing)
	c.Account = p.readAccount(n, &c)

	switch throughput := n.Get("throughput"); {
	case isAuto(throughput):
		c.Auto = true
	case throughput != nil && c.AutoMode:
		p.fail(throughput, "mode is auto, so throughput must be too; for a container that you have, state its mode")
	case throughput != nil && throughput.Kind == document.ListKind:
		p.readRedistribution(&c, n, bytes)
		return c
	case c.Offer.Mode != cosmos.Serverless:
		c.Offer.Throughput = p.readThroughput(throughput, c.Offer.Mode, bytes)
	case throughput != nil:
		p.fail(throughput, "a serverless container has no throughput; leave it out")
	}
	partitions := c.Offer.Mode.Partitions(c.Offer.Throughput, bytes)
	if partitions > MaxPartitions && n != nil {
		p.fail(n, "this throughput and data take %d partitions; loadgen models up to %d", partitions, MaxPartitions)
	}
	c.Ranges = p.readRanges(n.Get("partitions"), min(partitions, MaxPartitions))
	if c.Offer.Share(len(c.Ranges)) > cosmos.MaxPartitionRU && n.Get("partitions") != nil {
		p.fail(n.Get("partitions"), "a partition serves at most 10,000 RU/s, so %s RU/s need at least %.0f partitions",
			format.Count(c.Offer.Throughput), math.Ceil(c.Offer.Throughput/cosmos.MaxPartitionRU))
	}
	return c
}

func isAuto(n *document.Node) bool { return n != nil && tidy(n.Text) == "auto" }

// readRedistribution reads a throughput that lists each partition's RU/s.
func (p *parser) readRedistribution(c *Container, n *document.Node, bytes float64) {
	listed := n.Get("throughput")
	c.Ranges = p.readRanges(n.Get("partitions"), min(max(1, len(listed.Items)), MaxPartitions))
	shares := &cosmos.Redistribution{Ranges: c.Ranges}
	for _, item := range listed.Items {
		ru := p.whole(item, 1, 1, cosmos.MaxPartitionRU)
		shares.RU = append(shares.RU, ru)
		c.Offer.Throughput += ru
	}
	switch total, least := c.Offer.Throughput, cosmos.Manual.Minimum(bytes); {
	case c.Offer.Mode != cosmos.Manual:
		p.fail(listed, "loadgen models a throughput for each partition only in manual mode")
	case len(shares.RU) != len(c.Ranges):
		p.fail(listed, "throughput lists the RU/s of %s, and the container has %d",
			format.Quantity(len(shares.RU), "partition"), len(c.Ranges))
	case total < least || total != cosmos.Manual.RoundUp(total):
		p.fail(listed, "throughput adds up to %s RU/s, and for this data Azure sells %s or more, in steps of 100",
			format.Count(total), format.Count(least))
	default:
		c.Offer.Redistribution = shares
	}
}

func (p *parser) readThroughput(n *document.Node, mode cosmos.Mode, bytes float64) float64 {
	if n == nil {
		return 0
	}
	least := mode.Minimum(bytes)
	throughput := p.whole(n, least, 0, MaxPartitions*cosmos.MaxPartitionRU)
	switch {
	case throughput < least:
		p.fail(n, "throughput is %s, and the least that Azure sells as %s for this data is %s RU/s",
			n.Text, mode, format.Count(least))
	case throughput != mode.RoundUp(throughput):
		p.fail(n, "throughput is %s, and Azure sells %s throughput in steps of %s RU/s",
			n.Text, mode, format.Count(mode.Step()))
	}
	return throughput
}

func (p *parser) readRanges(n *document.Node, fallback int) cosmos.Ranges {
	if n == nil || n.Kind != document.ListKind {
		return cosmos.EvenRanges(int(p.whole(n, float64(fallback), 1, MaxPartitions)))
	}
	if len(n.Items) > MaxPartitions {
		p.fail(n, "partitions lists %d widths; the most is %d", len(n.Items), MaxPartitions)
	}
	widths := make([]float64, len(n.Items))
	for i, item := range n.Items {
		widths[i] = p.part(item)
		if widths[i] == 0 {
			p.fail(item, "a partition cannot have a width of 0%%")
		}
	}
	normalize(p, n, "the partitions", widths, func(width *float64) *float64 { return width })
	if len(widths) == 0 {
		return cosmos.EvenRanges(fallback)
	}
	return cosmos.RangesOfWidths(widths)
}
