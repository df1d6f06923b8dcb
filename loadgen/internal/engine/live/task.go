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
func (s *containerRun) enqueue(t *task, key []cosmos.Value, ru float64) {
	r := s.design.run
	t.container = s
	t.Visit = cosmos.Visit{Partition: s.tally.Layout.Ranges.Find(cosmos.PositionOf(key...)), Pages: 1, RU: ru}
	id := queueID{partition: t.Partition}
	if !r.Governed && t.request != nil {
		id.part = int(crc32.ChecksumIEEE([]byte(t.request.Items[0].ID)) % serverQueues)
	}
	s.queues[id] = append(s.queues[id], t)
	if len(s.queues[id]) == 1 {
		r.copying.tasks.Go(func() { s.work(id, t) })
	}
}

// work carries out a queue's tasks from its first, until it is empty.
func (s *containerRun) work(id queueID, t *task) {
	for t != nil {
		t.run()
		s.design.mutex.Lock()
		s.queues[id][0] = nil
		s.queues[id] = s.queues[id][1:]
		t = nil
		if len(s.queues[id]) > 0 {
			t = s.queues[id][0]
		}
		s.design.mutex.Unlock()
	}
}

func (t *task) run() {
	s, r := t.container, t.container.design.run
	ctx := r.copying.ctx
	// A copy that is short of throughput lags, for however long.
	for ctx.Err() == nil {
		reply, err := persist(ctx, t.attempt)
		if err == nil {
			break
		}
		if reply.Status == http.StatusTooManyRequests {
			pause(ctx, reply.Failure.RetryAfter)
		} else if ctx.Err() == nil {
			r.abort(fmt.Errorf("copying an item to the container %s: %w", s.remote.Name, err))
		}
	}
	// A write that the catch-up's end left undone has lagged at least this long.
	if t.request == nil || r.ctx.Err() != nil {
		return
	}
	s.design.mutex.Lock()
	defer s.design.mutex.Unlock()
	for _, write := range t.changes {
		lag := r.now() - write.sent
		s.tally.Lagged(write.ticketAt(s), lag)
		t.copier.LongestLag = max(t.copier.LongestLag, lag)
	}
}

func (t *task) attempt() account.Reply {
	s, r := t.container, t.container.design.run
	sent := r.now()
	reply, onward, forward := t.admit(sent)
	if forward {
		reply = s.remote.Send(r.copying.ctx, t.request)
		if reply.Failure != nil && reply.Failure.Cause == causeNoItem && t.deletes() {
			reply.Failure = nil // it was deleted before it was copied
		}
		s.settle(onward, &reply)
	}
	if r.copying.ctx.Err() == nil {
		t.count(&reply, sent)
	}
	return reply
}

func (t *task) deletes() bool { return t.request.Items[0].Kind == scenario.Delete }

// admit answers an attempt that need not reach the server. Otherwise it tells the copy's own copiers of the write.
func (t *task) admit(now time.Duration) (reply account.Reply, onward []*change, forward bool) {
	s := t.container
	s.design.mutex.Lock()
	defer s.design.mutex.Unlock()
	if s.design.run.Governed {
		if answer, wait := s.governor.Admit(now, &t.Leg); answer == governor.Throttled {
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
	s.expect(onward)
	return reply, onward, true
}

// count adds an attempt to its container's counters, under the operation that made the latest change.
func (t *task) count(reply *account.Reply, sent time.Duration) {
	s, l := t.container, t.container.design
	var ticket outcome.Ticket
	if len(t.changes) > 0 {
		ticket = t.changes[len(t.changes)-1].ticketAt(s)
	}
	copied := &t.copier.Copied
	if t.request == nil {
		copied = new(Copied)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	s.countWire(reply, ticket.Measured(), false)
	switch {
	case reply.Status == http.StatusTooManyRequests:
		copied.Throttled++
		s.tally.Throttled(ticket, sent, t.Partition)
	case reply.Failure != nil:
		copied.Errors++
		s.tally.Errored(ticket, sent, t.Partition, reply.Failure.Cause)
		l.Examples[reply.Failure.Cause] = cmp.Or(l.Examples[reply.Failure.Cause], reply.Failure.Error())
	default:
		charge := t.RU
		if !l.run.Governed {
			charge = reply.Charge
			t.recharge(ticket, charge)
		}
		copied.Writes++
		copied.RU += charge
		s.tally.Served(ticket, sent, t.Partition, charge, l.run.now()-sent)
		if reply.Forwarded && ticket.Measured() {
			outcome.Record(s.ServerTime, reply.ServerTime)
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
