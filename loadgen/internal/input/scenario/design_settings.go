package scenario

import (
	"cmp"
	"slices"
	"strconv"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/setting"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// readOwnSettings reads a container's throughput and the like, on top of the top-level container's.
func (p *parser) readOwnSettings(d *Design, index int, n *document.Node) Container {
	c := &d.Containers[index]
	own := n.Only(setting.In("container").Names()...)
	inherited := p.root.Get("container")
	// A throughput, its partitions and its mode belong together.
	if own.Get("throughput") != nil || own.Get("mode") != nil {
		inherited = inherited.Without("partitions")
	}
	if mode := own.Get("mode"); isAuto(mode) || mode != nil && tidy(mode.Text) == string(cosmos.Serverless) {
		inherited = inherited.Without("throughput")
	}
	if throughput := own.Get("throughput"); throughput != nil && !isAuto(throughput) && isAuto(inherited.Get("mode")) {
		inherited = inherited.Without("mode")
	}
	settings := own.Over(inherited)
	if c.Index {
		settings = p.asIndex(c, settings, own)
	}
	return p.readContainer(settings, p.bytesIn(d, index))
}

// asIndex makes a container's settings autoscale, which a global secondary index must use.
func (p *parser) asIndex(c *NamedContainer, settings, own *document.Node) *document.Node {
	if mode := own.Get("mode"); mode != nil && !isAuto(mode) && tidy(mode.Text) != string(cosmos.Autoscale) {
		p.fail(mode, "%s is an index, which must use autoscale", c.Key.Name)
	}
	forced := &document.Node{Kind: document.MapKind, Line: own.Line, Label: own.Label}
	force := func(name, text string) { forced.Add(name, &document.Node{Line: own.Line, Text: text}) }
	force("mode", string(cosmos.Autoscale))
	if stated := p.scenario.Container.Offer.Throughput; stated > 0 && own.Get("throughput") == nil {
		force("throughput", strconv.FormatFloat(cosmos.Autoscale.RoundUp(stated), 'f', -1, 64))
	}
	return forced.Over(settings)
}

// bytesIn is about how much a container holds today, as far as the declared shares tell.
func (p *parser) bytesIn(d *Design, index int) float64 {
	c, items := &d.Containers[index], &p.scenario.Items
	bytes := 0.0
	for t, itemType := range items.Types {
		if c.Types[t] {
			bytes += items.Existing * itemType.Share * cmp.Or(c.Bytes, itemType.Bytes) * p.shareIn(d, index, t)
		}
	}
	return bytes
}

func (p *parser) shareIn(d *Design, index, itemType int) float64 {
	c := &d.Containers[index]
	switch {
	case c.Only != nil:
		share, skew := 0.0, p.scenario.Items.Fields[c.Only.Field].Skew
		for _, value := range slices.Concat(skew.Hot, skew.Cool()) {
			if slices.Contains(c.Only.Values, value.Value) {
				share += value.Share
			}
		}
		return share
	case !c.Owns():
		return p.shareIn(d, c.Source, itemType)
	}
	rest := 1.0
	for i, earlier := range d.Containers[:index] {
		if earlier.Owns() && earlier.Types[itemType] {
			rest -= p.shareIn(d, i, itemType)
		}
	}
	return max(0, rest)
}
