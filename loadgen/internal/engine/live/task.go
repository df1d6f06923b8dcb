package live

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"net/http"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/governor"
	"cosmos-loadgen/loadgen/internal/engine/live/payload"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/server/gateway"
)

// serverQueues is how many writes a copier has on the wire for each partition of a server that throttles. Under the
// governor it has one, as in the model.
const serverQueues = 8

// task is a copier's work for one item at one container: a write or, without a request, the feed's charge.
type task struct {
	governor.Leg
	copier    *copier
	container *containerRun
	// changes are the writes that it stands for. The feed shows only an item's latest version.
	changes    []*change
	origin     *origin
	request    *account.Request
	feedCharge float64
}

// queueID names tasks that go in order. All those of one item are in one queue.
type queueID struct{ partition, part int }

// enqueue needs the design's lock.
func (cr *containerRun) enqueue(t *task, key []cosmos.Value, ru float64) {
	r := cr.design.run
	t.container = cr
	t.Visit = cosmos.Visit{Partition: cr.tally.Layout.Ranges.Find(cosmos.PositionOf(key...)), Pages: 1, RU: ru}
	id := queueID{partition: t.Partition}
	if !r.Governed && t.request != nil {
		id.part = int(crc32.ChecksumIEEE([]byte(t.request.Items[0].ID)) % serverQueues)
	}
	cr.queues[id] = append(cr.queues[id], t)
	if len(cr.queues[id]) == 1 {
		r.copying.tasks.Go(func() { cr.work(id, t) })
	}
}

// work carries out a queue's tasks from its first, until it is empty.
func (cr *containerRun) work(id queueID, t *task) {
	for t != nil {
		t.run()
		cr.design.mutex.Lock()
		cr.queues[id][0] = nil
		cr.queues[id] = cr.queues[id][1:]
		t = nil
		if len(cr.queues[id]) > 0 {
			t = cr.queues[id][0]
		}
		cr.design.mutex.Unlock()
	}
}

func (t *task) run() {
	cr, r := t.container, t.container.design.run
	ctx := r.copying.ctx
	// A copy that is short of throughput lags, for however long.
	for ctx.Err() == nil {
		reply, err := persist(ctx, t.attempt)
		if err == nil {
			break
		}
		if reply.Status == http.StatusTooManyRequests {
			gateway.Pause(ctx, reply.Failure.RetryAfter)
		} else if ctx.Err() == nil {
			r.abort(fmt.Errorf("copying an item to the container %s: %w", cr.remote.Name, err))
		}
	}
	// A write that the catch-up's end left undone has lagged at least this long.
	if t.request == nil || r.ctx.Err() != nil {
		return
	}
	cr.design.mutex.Lock()
	defer cr.design.mutex.Unlock()
	for _, write := range t.changes {
		lag := r.now() - write.sent
		cr.tally.Lagged(write.ticketAt(cr), lag)
		t.copier.LongestLag = max(t.copier.LongestLag, lag)
	}
}

func (t *task) attempt() account.Reply {
	cr, r := t.container, t.container.design.run
	sent := r.now()
	reply, onward, forward := t.admit(sent)
	if forward {
		reply = cr.remote.Send(r.copying.ctx, t.request)
		if reply.Failure != nil && reply.Failure.Cause == causeNoItem && t.deletes() {
			reply.Failure = nil // it was deleted before it was copied
		}
		cr.settle(onward, &reply)
	}
	if r.copying.ctx.Err() == nil {
		t.count(&reply, sent)
	}
	return reply
}

func (t *task) deletes() bool { return t.request.Items[0].Kind == scenario.Delete }

// admit answers an attempt that need not reach the server. Otherwise it tells the copy's own copiers of the write.
func (t *task) admit(now time.Duration) (reply account.Reply, onward []*change, forward bool) {
	cr := t.container
	cr.design.mutex.Lock()
	defer cr.design.mutex.Unlock()
	if cr.design.run.Governed {
		if answer, wait := cr.governor.Admit(now, &t.Leg); answer == governor.Throttled {
			const status = http.StatusTooManyRequests
			refusal := &account.Failure{Cause: "429", Status: status, RetryAfter: wait}
			return account.Reply{Status: status, Failure: refusal}, nil, false
		}
	}
	// A page that was read before a delete must not bring the item back.
	if t.request == nil || t.origin.deleted && !t.deletes() {
		return account.Reply{Charge: t.feedCharge}, nil, false
	}
	at := payload.Address{Key: t.request.Key, ID: t.request.Items[0].ID}
	for _, write := range t.changes {
		onward = append(onward, &change{at, write.action, write.sent, write.tickets})
	}
	if len(onward) == 0 {
		action := t.origin.action
		action.Kind = scenario.Upsert
		onward = append(onward, &change{Address: at, action: action, sent: now})
	}
	cr.expect(onward)
	return reply, onward, true
}

// count adds an attempt to its container's counters, under the operation that made the latest change.
func (t *task) count(reply *account.Reply, sent time.Duration) {
	cr, dr := t.container, t.container.design
	var ticket outcome.Ticket
	if len(t.changes) > 0 {
		ticket = t.changes[len(t.changes)-1].ticketAt(cr)
	}
	copied := &t.copier.Copied
	if t.request == nil {
		copied = new(Copied)
	}
	dr.mutex.Lock()
	defer dr.mutex.Unlock()
	cr.countWire(reply, ticket.Measured(), false)
	switch {
	case reply.Status == http.StatusTooManyRequests:
		copied.Throttled++
		cr.tally.Throttled(ticket, sent, t.Partition)
	case reply.Failure != nil:
		copied.Errors++
		cr.tally.Errored(ticket, sent, t.Partition, reply.Failure.Cause)
		dr.Examples[reply.Failure.Cause] = cmp.Or(dr.Examples[reply.Failure.Cause], reply.Failure.Error())
	default:
		charge := t.RU
		if !dr.run.Governed {
			charge = reply.Charge
			t.recharge(ticket, charge)
		}
		copied.Writes++
		copied.RU += charge
		cr.tally.Served(ticket, sent, t.Partition, charge, dr.run.now()-sent)
		if reply.Forwarded && ticket.Measured() {
			outcome.Record(cr.ServerTime, reply.ServerTime)
		}
	}
}

// recharge replaces the estimate for each change by the server's one charge for them all.
func (t *task) recharge(ticket outcome.Ticket, charge float64) {
	for _, write := range t.changes {
		t.container.tally.Recharge(write.ticketAt(t.container), t.Partition, t.RU, 0)
	}
	if len(t.changes) > 0 {
		t.container.tally.Recharge(ticket, t.Partition, 0, charge)
	}
}
