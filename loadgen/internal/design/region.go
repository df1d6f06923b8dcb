package design

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// A run plays the busiest region. That takes every write, and the reads of the operations that begin there.

var regionKey = draw.Key(draw.Purpose("region"))

func beginsElsewhere(s *scenario.Scenario, op *traffic.Op) bool {
	played := s.Container.PlayedReads()
	return played < 1 && regionKey.For(op.Seq).Unit() >= played
}

// Plays reports whether anything of an operation comes to the busiest region.
func (p Pool) Plays(op *traffic.Op) bool {
	return !beginsElsewhere(p.Scenario, op) || !p.Scenario.OnlyReads(op.Operation)
}

// Plays is that of any of the design's pools, which agree on the regions' reads.
func (d *Design) Plays(op *traffic.Op) bool { return d.Pools[0].Plays(op) }

// playedShare is the share of an operation that Plays.
func playedShare(s *scenario.Scenario, operation int) float64 {
	if s.OnlyReads(operation) {
		return s.Container.PlayedReads()
	}
	return 1
}

// Payer is the regions that pay for a call.
type Payer uint8

// The payers.
const (
	// EveryRegion pays for a write.
	EveryRegion Payer = iota
	// ItsOwnRegion pays for a read.
	ItsOwnRegion
	// BusiestRegion is where a copier is taken to read the change feed.
	BusiestRegion
)

// PaidBy says which regions pay for one of an operation's calls.
func (c *Call) PaidBy(op *traffic.Op) Payer {
	if c.Request != nil && c.Request.Role == ReadsFeed {
		return BusiestRegion
	}
	actions := c.Of(op).Actions
	if c.Action != WholeBatch {
		actions = actions[c.Action : c.Action+1]
	}
	for i := range actions {
		if kind := actions[i].Kind; kind != scenario.Read && kind != scenario.Query && !c.Lookup {
			return EveryRegion
		}
	}
	return ItsOwnRegion
}

// dropOthersReads leaves only the writes of an operation that begins in another region. One that writes nothing is
// left whole, since it is not played at all.
func dropOthersReads(s *scenario.Scenario, op *traffic.Op, accesses []*Access) {
	if !beginsElsewhere(s, op) || s.OnlyReads(op.Operation) {
		return
	}
	for _, access := range accesses {
		access.Calls = slices.DeleteFunc(access.Calls, func(c Call) bool { return c.PaidBy(op) == ItsOwnRegion })
	}
}
