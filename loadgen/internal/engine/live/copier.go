package live

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/live/payload"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const (
	// pollInterval is the pause after a read of the feed that found nothing.
	pollInterval = 100 * time.Millisecond
	// longestCatchUp is how long a design's copies may go on after its last operation.
	longestCatchUp = time.Minute
)

// copier keeps one container up with another's change feed.
type copier struct {
	source, target *containerRun
	// migrates marks a move to another key. It gets only what the feed carries, and takes as long as it needs.
	migrates bool
	// continuation belongs to whoever reads the feed.
	continuation string
	wake         chan struct{}
	// origins and Copied are guarded by the design's lock.
	origins map[payload.Address]*origin
	Copied
}

// Copied counts a copier's writes.
type Copied struct {
	// Writes were served, at a charge of RU. Throttled got a 429, and Errors failed otherwise; both were sent again.
	Writes, Throttled, Errors int64
	RU                        float64
	// LongestLag is the most that any write took to reach the copy.
	LongestLag time.Duration
}

// copying is the copiers' part of a run.
type copying struct {
	copiers []*copier
	ctx     context.Context
	cancel  context.CancelFunc
	// ended is closed after the last operation.
	ended          chan struct{}
	pollers, tasks sync.WaitGroup
	// catchUp is how long they went on after it.
	catchUp time.Duration
}

func (r *Runner) addCopier(source, target *containerRun) *copier {
	c := &copier{source: source, target: target, origins: map[payload.Address]*origin{}, wake: make(chan struct{}, 1)}
	r.copying.copiers = append(r.copying.copiers, c)
	source.copiers = append(source.copiers, c)
	return c
}

func (r *Runner) startCopying() {
	all := &r.copying
	all.ctx, all.cancel = context.WithCancel(r.ctx)
	all.ended = make(chan struct{})
	for _, c := range all.copiers {
		all.pollers.Go(func() {
			for wait := -r.now(); ; wait = pollInterval {
				select {
				case <-all.ended:
					return
				case <-time.After(wait):
				case <-c.wake:
				}
				c.poll()
			}
		})
	}
}

// finishCopying waits until every feed has been read to its end and written, also those of copies of copies.
func (r *Runner) finishCopying() {
	all := &r.copying
	defer all.cancel()
	if len(all.copiers) > 0 && !all.copiers[0].migrates {
		defer time.AfterFunc(longestCatchUp, all.cancel).Stop()
	}
	defer func(began time.Time) { all.catchUp = time.Since(began) }(time.Now())
	close(all.ended)
	all.pollers.Wait()
	for found := true; found; {
		all.tasks.Wait()
		found = false
		for _, c := range all.copiers {
			found = c.poll() || found
		}
	}
}

// prepare skips what loading has put in the feed, since a design's copies are loaded too. A migration begins with it.
func (c *copier) prepare(ctx context.Context) error {
	if c.migrates {
		return c.target.await(ctx)
	}
	_, err := c.readToEnd(ctx, func(*account.Reply) error { return nil })
	return err
}

// notify has the feed read at once under the governor, since the model's copier does not wait for a poll either.
// A server that throttles would charge for so many reads.
func (c *copier) notify() {
	if !c.source.design.run.Governed {
		return
	}
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// poll queues what the feed has, and reports whether there was any. A feed that cannot be read ends the run.
func (c *copier) poll() bool {
	r := c.source.design.run
	found, err := c.readToEnd(r.copying.ctx, c.queuePage)
	if err != nil && r.copying.ctx.Err() == nil {
		r.abort(err)
	}
	return found
}

func (c *copier) readToEnd(ctx context.Context, take func(page *account.Reply) error) (found bool, err error) {
	cr := c.source
	for ctx.Err() == nil {
		page, err := persist(ctx, func() account.Reply {
			reply, forwarded := cr.remote.ReadChanges(ctx, c.continuation, cr.writer.PageItems())
			cr.design.mutex.Lock()
			defer cr.design.mutex.Unlock()
			cr.Wire.FeedReads += forwarded
			return reply
		})
		if err == nil && len(page.Documents) > 0 && page.Continuation == c.continuation {
			err = &account.Failure{Cause: account.CauseGarbage, Detail: "its pages do not end"}
		}
		if err == nil {
			found = found || len(page.Documents) > 0
			err = take(&page)
		}
		if err != nil {
			return found, fmt.Errorf("reading the change feed of the container %s: %w", cr.remote.Name, err)
		}
		c.continuation = page.Continuation
		if len(page.Documents) == 0 {
			break
		}
	}
	return found, ctx.Err()
}

func (c *copier) queuePage(page *account.Reply) error {
	for _, text := range page.Documents {
		document, err := payload.ParseDocument(text)
		if err != nil {
			return err
		}
		if err := c.queue(document, page.Charge/float64(len(page.Documents))); err != nil {
			return err
		}
	}
	return nil
}

// queue charges the source for a changed document, and writes it to the copy if that holds it.
func (c *copier) queue(document payload.Document, feedCharge float64) error {
	at, key := c.source.writer.AddressOf(document), c.source.writer.KeyOf(document)
	c.source.design.mutex.Lock()
	defer c.source.design.mutex.Unlock()
	o := c.origins[at]
	if o == nil {
		return fmt.Errorf("it has the item %q under the key %s, which this run did not write", at.ID, at.Key)
	}
	changes := o.waiting
	o.waiting = nil
	isNew := len(changes) == 0 && c.migrates
	for _, write := range changes {
		isNew = isNew || write.action.Inserts
		if write.action.Kind != scenario.Patch {
			o.action = write.action
		}
	}
	ru := design.FeedCharge(c.source.model.Scenario, &o.action.Item, o.action.Bytes)
	c.source.enqueue(&task{copier: c, changes: changes, feedCharge: feedCharge}, key, ru)
	if !c.target.model.Holds(&o.action.Item) {
		return nil
	}
	document = c.copyOf(document, o)
	request := &account.Request{
		Key:   c.target.writer.AddressOf(document).Key,
		Items: []account.Item{{Kind: scenario.Upsert, ID: at.ID, Body: document.JSON()}},
	}
	action := c.target.shaped(o.action)
	action.Inserts = isNew
	c.target.enqueue(&task{copier: c, changes: changes, origin: o, request: request}, c.target.writer.KeyOf(document),
		c.chargeOf(action, changes))
	return nil
}

// chargeOf is the RU of bringing the copy's item up to date with some changes.
func (c *copier) chargeOf(write traffic.Action, changes []*change) float64 {
	target := c.target.model
	moves := func(own *change) bool { return target.MovesOn(&own.action) }
	if write.Inserts || !slices.ContainsFunc(changes, moves) {
		return design.CopyCharge(target.Scenario, &write)
	}
	old := write
	old.Kind, old.RU = scenario.Delete, 0
	write.Inserts = true
	return design.Charge(target.Scenario, &old) + design.CopyCharge(target.Scenario, &write)
}

// copyOf returns a document as the copy holds it, and may change the given one. It needs the design's lock.
func (c *copier) copyOf(document payload.Document, o *origin) payload.Document {
	cr := c.target
	key := cr.namer.Values(&o.action.Item)
	if !cr.resizes() {
		cr.writer.Rekey(document, c.source.writer, key)
		return document
	}
	action := cr.shaped(o.action)
	action.Kind = scenario.Upsert
	item := cr.writer.Item(&action, key, cr.writer.Revision(document))
	resized, _ := payload.ParseDocument(item.Body) // it is our own
	return resized
}

// remove deletes an item from the copy, as the application must. It needs the design's lock.
func (c *copier) remove(o *origin, write *change) {
	o.deleted = true
	o.waiting = nil
	changes, cr := []*change{write}, c.target
	if !cr.model.Holds(&o.action.Item) {
		return
	}
	action, key := cr.shaped(write.action), cr.namer.Values(&o.action.Item)
	request := &account.Request{
		Key: payload.KeyHeader(key), Items: []account.Item{{Kind: scenario.Delete, ID: write.ID}},
	}
	cr.enqueue(&task{copier: c, changes: changes, origin: o, request: request}, key,
		design.Charge(cr.model.Scenario, &action))
}
