package demand

import (
	"math"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
)

// class is calls of one shape: the same operation and stage, as many targets, and about the same charge.
type class struct {
	operation int
	// container is an index into the design's.
	container int
	payer     design.Payer
	// lookup marks the look-up that an operation begins with, and async what follows its end.
	lookup, async bool
	// work has no targets of its own. Its charge and matches are the class's means.
	work cosmos.Work
	// targets counts the key values that a call names, and values their different first levels.
	targets, values int
	// atHome marks the part of a gathered query's charge that its matches add, at the one partition that has them.
	atHome bool
	// endsAtHome marks the rest of that charge, where the client asks no partition after that one.
	endsAtHome bool
	// onRing and even are calls for each operation, beside those of the hot values.
	onRing, even float64
	// among is set where the call is one of so many values that a query lists, and holds share of its matches.
	among, share float64
	// beside is the RU of the operation's other calls that are sure to meet the same partition, and elsewhere that of
	// those which may.
	beside, elsewhere float64
}

// row is the index of a stage of an operation: its look-ups, its other calls, or what follows its end.
func (c *class) row() int {
	switch {
	case c.async:
		return asyncRow(c.operation)
	case c.lookup:
		return lookupRow(c.operation)
	default:
		return mainRow(c.operation)
	}
}

// spread is where the matches of a query that goes everywhere lie, or nil if that makes no difference.
func (c *class) spread() *cosmos.Spread {
	if c.targets > 0 || c.work.Matches == nil {
		return nil
	}
	return c.work.Matches.Spread()
}

// visitLoad is the load of one visit to a partition that holds the given share of the call's matches. Its pages come
// so close together that they count as one jump.
func (c *class) visitLoad(share float64) load {
	pages, ru := 1, c.work.RU
	if c.work.Scope != cosmos.ScopeItem || c.atHome {
		pages, ru = c.work.Query.At(share)
	}
	ru *= float64(pages)
	if c.atHome {
		_, base := c.work.Query.At(0)
		pages, ru = pages-1, max(0, ru-base)
	}
	return jumpOf(pages, ru)
}

// reachesAfter is the share of some queries that stop early which go on, once they have asked the partitions that hold
// a share of their matches.
func (c *class) reachesAfter(asked float64) float64 {
	switch {
	case c.endsAtHome:
		return max(0, 1-asked)
	case c.work.Query.IsFilledBy(asked):
		return 0
	}
	return 1
}

func jumpOf(requests int, ru float64) load {
	return load{float64(requests), ru, ru * ru, ru * ru * ru, float64(max(0, requests-1)) * ru, 0}
}

// ownLoad is that of a call at its one value, where a partition has so much of the hash range.
func (c *class) ownLoad(width float64) (l stageLoad) {
	add := func(visit load, visits float64) {
		l.load.add(new(c.inCompany(visit, width)), visits)
		if !c.atHome {
			l.legs += visits
		}
	}
	if c.among == 0 {
		add(c.visitLoad(1), 1)
		return l
	}
	// Values of one list that lie on one partition share the charge for asking, and a limit. One that lies alone
	// shares neither.
	alone := math.Pow(1-width, c.among-1)
	add(c.visitLoad(c.share), alone)
	together := max(c.share+width*(1-c.share)/(1-alone), math.SmallestNonzeroFloat32)
	visit := c.visitLoad(together)
	asking, asks := min(1, c.visitLoad(0).ru/visit.ru), (1-alone*(1-width))/(c.among*width)
	add(visit, asking*(asks-alone)+(1-asking)*(1-alone)*c.share/together)
	return l
}

// inCompany makes a visit part of a larger jump, with the other calls of its operation that meet the same partition.
func (c *class) inCompany(visit load, width float64) load {
	byChance := c.elsewhere * width
	if others := c.beside + byChance; others > 0 {
		jump := visit.ru + others
		visit.ru2, visit.ru3 = visit.ru*jump, visit.ru*(jump*jump+byChance*visit.ru)
		visit.following += visit.requests * others
		visit.sideBySide += others
	}
	return visit
}
