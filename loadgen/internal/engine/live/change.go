package live

import (
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/engine/live/payload"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// origin is what a copier knows of an item of its source. The feed gives the document, but not the operation to charge
// for it, the time of its write, or what a computed key is made from.
type origin struct {
	action traffic.Action
	// waiting holds the writes that have been sent, and that the feed has not shown yet.
	waiting []*change
	deleted bool
}

// change is one write to a container that has copies.
type change struct {
	payload.Address
	action traffic.Action
	// sent is when the item's owner was sent the write, and tickets are its operation's.
	sent    time.Duration
	tickets []outcome.Ticket
}

// ticketAt is for a copier's requests at a container. Without an operation they are not measured.
func (c *change) ticketAt(cr *containerRun) outcome.Ticket {
	if cr.index >= len(c.tickets) {
		return outcome.Ticket{}
	}
	return c.tickets[cr.index].Async()
}

func (cr *containerRun) noteLoaded(request *account.Request, action *traffic.Action) {
	cr.design.mutex.Lock()
	defer cr.design.mutex.Unlock()
	for _, c := range cr.copiers {
		c.origins[payload.Address{Key: request.Key, ID: request.Items[0].ID}] = &origin{action: *action}
	}
}

// announce tells the copiers of a leg's writes before they are sent, since the feed may be quicker than the answer.
func (cr *containerRun) announce(g *leg, now time.Duration) []*change {
	if len(cr.copiers) == 0 {
		return nil
	}
	var changes []*change
	for i, item := range g.request.Items {
		if item.Kind != scenario.Read {
			at := payload.Address{Key: g.request.Key, ID: item.ID}
			changes = append(changes, &change{at, g.call.actions[i], now, g.flight.tickets})
		}
	}
	cr.design.mutex.Lock()
	defer cr.design.mutex.Unlock()
	cr.expect(changes)
	return changes
}

// expect needs the design's lock.
func (cr *containerRun) expect(changes []*change) {
	for _, c := range cr.copiers {
		for _, write := range changes {
			o := c.origins[write.Address]
			if o == nil {
				o = &origin{action: write.action}
				c.origins[write.Address] = o
			}
			if write.action.Kind != scenario.Delete {
				o.waiting = append(o.waiting, write)
				o.deleted = false
			}
		}
	}
}

// settle withdraws writes that failed, and hands on deletes, which no feed will show.
func (cr *containerRun) settle(changes []*change, reply *account.Reply) {
	if len(changes) == 0 {
		return
	}
	cr.design.mutex.Lock()
	defer cr.design.mutex.Unlock()
	for _, c := range cr.copiers {
		for _, write := range changes {
			switch o := c.origins[write.Address]; {
			case reply.Failure != nil:
				o.waiting = slices.DeleteFunc(o.waiting, func(other *change) bool { return other == write })
			case write.action.Kind == scenario.Delete && !c.migrates:
				c.remove(o, write)
			default:
				c.notify()
			}
		}
	}
}
