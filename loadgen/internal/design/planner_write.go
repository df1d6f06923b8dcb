package design

import (
	"slices"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

func (p *Planner) write(op *traffic.Op, async bool) {
	first := &op.Actions[0]
	owner, found := p.owner(&first.Item), false
	// Samples cover every operation, even a step that only other designs take, on a type that this one is without.
	isUnstored := func(a traffic.Action) bool { return p.owner(&a.Item) == scenario.NoContainer }
	if owner == scenario.NoContainer || slices.ContainsFunc(op.Actions[1:], isUnstored) {
		return
	}
	if !first.Inserts {
		for index, item := range p.readers(op) {
			if index != owner {
				probe := traffic.Action{Operation: first.Operation, Kind: scenario.Read, Item: item, Bytes: first.Bytes}
				p.add(index, p.request(op, index, Probe, async, probe), (*Router).routeEach)
				found = found || p.holds(index, &item)
			}
		}
	}
	// What a copy has found is known in full, and is written after it.
	if found {
		p.step++
	}
	together := !slices.ContainsFunc(op.Actions, func(a traffic.Action) bool { return p.owner(&a.Item) != owner })
	if together {
		p.addWrite(owner, p.request(op, owner, Asked, async, op.Actions...), found)
	}
	for i := range op.Actions {
		own := p.owner(&op.Actions[i].Item)
		if !together {
			single := p.request(op, own, Asked, async, op.Actions[i])
			p.addWrite(own, single, false)
			p.accesses[own].Route = result.RouteSplit
		}
		if op.Actions[i].Kind != scenario.Read {
			p.copyChange(op, own, &op.Actions[i])
		}
	}
}

// refuses reports whether a change adds to a value that is full. It then never reaches the feed.
func (p *Planner) refuses(index int, change *traffic.Action) bool {
	full := p.containers[index].full()
	return len(full) > 0 && change.Inserts && full[p.namers[index].Position(&change.Item)]
}

// addWrite adds a write to its owner, which pays more for a replace or a delete if it has an index to feed.
func (p *Planner) addWrite(owner int, r *Request, keyKnown bool) {
	indexed := slices.ContainsFunc(p.Containers,
		func(c scenario.NamedContainer) bool { return c.Index && c.Source == owner })
	for i := range r.Op.Actions {
		if action := &r.Op.Actions[i]; indexed && !action.Inserts && action.Kind != scenario.Read {
			s := p.containers[owner].Scenario
			action.RU = usualCharge(s, action) + indexSurcharge(s, action)
		}
	}
	route := (*Router).Route
	if keyKnown && len(r.Op.Actions) == 1 {
		route = (*Router).routeKnown
	}
	p.add(owner, r, route)
}

// copyChange adds the work of keeping a container's copies, and theirs, up with one change.
func (p *Planner) copyChange(op *traffic.Op, source int, change *traffic.Action) {
	for index := range p.Containers {
		if p.Containers[index].Source != source || p.refuses(source, change) {
			continue
		}
		// Each copy reads the whole feed, whatever it keeps of it.
		feed := p.request(op, source, ReadsFeed, true, *change)
		read := &feed.Op.Actions[0]
		read.Kind, read.Inserts = scenario.Read, false
		read.RU = FeedCharge(p.containers[source].Scenario, &read.Item, read.Bytes)
		p.add(source, feed, (*Router).routeKnown)
		p.applyChange(op, index, change)
	}
}

// applyChange writes a change to a copy. An update may take its item into the copy, out of it, or to another key value.
func (p *Planner) applyChange(op *traffic.Op, index int, change *traffic.Action) {
	c, written := p.containers[index], *change
	if !change.Inserts && change.Kind != scenario.Delete {
		written.Item = change.Item.Changed(c.Scenario.Operations[change.Operation].Changes, op.Now)
	}
	was, is := matches(&p.Containers[index], &change.Item), matches(&p.Containers[index], &written.Item)
	written.Inserts = change.Inserts || !was || c.MovesOn(change)
	if was && !change.Inserts && (!is || written.Inserts) {
		old := *change
		old.Kind, old.RU = scenario.Delete, 0
		p.writeCopy(op, index, old)
	}
	if is {
		p.writeCopy(op, index, written)
	}
	if was || is {
		p.copyChange(op, index, change)
	}
}

func (p *Planner) writeCopy(op *traffic.Op, index int, change traffic.Action) {
	copied := p.request(op, index, WritesCopy, true, change)
	if write := &copied.Op.Actions[0]; write.Kind != scenario.Delete {
		write.Kind, write.RU = scenario.Upsert, CopyCharge(p.containers[index].Scenario, write)
	}
	p.add(index, copied, (*Router).routeKnown)
}
