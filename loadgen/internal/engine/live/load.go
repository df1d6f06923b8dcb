package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/live/payload"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/server/gateway"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

const (
	// querySample is how many items are loaded only for queries to find.
	querySample = 100
	loaders     = 32
	// A request of the loader or a copier is given up after so many errors, or so long a time of 429s.
	maxErrors        = 6
	longestThrottled = 2 * time.Minute
)

// itemPicker picks the stored items that a stream needs under one design, each once.
type itemPicker struct {
	seen    map[typedItem]struct{}
	sampled int
}

// typedItem tells apart the forms of an item, which a query takes as each type that it asks for.
type typedItem struct {
	identity draw.Key
	itemType int
}

func (p *itemPicker) needs(action *traffic.Action) bool {
	isQuery, item := action.Kind == scenario.Query, typedItem{action.Item.Identity(), action.Item.Type()}
	if _, seen := p.seen[item]; seen || !action.Item.Stored() || isQuery && p.sampled == querySample {
		return false
	}
	if isQuery {
		p.sampled++
	}
	if p.seen == nil {
		p.seen = map[typedItem]struct{}{}
	}
	p.seen[item] = struct{}{}
	return true
}

// actionsOf yields each action of an operation and of its steps, with the reason for its request.
func actionsOf(op *traffic.Op, accesses []*design.Access) iter.Seq2[*traffic.Action, design.Role] {
	return func(yield func(*traffic.Action, design.Role) bool) {
		for _, access := range accesses {
			var last *traffic.Op
			for i := range access.Calls {
				step, role := &access.Calls[i], design.Asked
				if step.Of(op) == last {
					continue
				}
				last = step.Of(op)
				if step.Request != nil {
					role = step.Request.Role
				}
				for j := range last.Actions {
					if !yield(&last.Actions[j], role) {
						return
					}
				}
			}
		}
	}
}

// Load writes the stored items that the stream will touch, and those of its first queries. progress is told what
// share of the stream has been gone through.
func (r *Runner) Load(ctx context.Context, progress func(share float64)) error {
	stream, err := r.source.Open(r.Pace)
	if err != nil {
		return err
	}
	group, loading := errgroup.WithContext(ctx)
	group.SetLimit(min(loaders, r.Concurrency))
	pickers := make([]itemPicker, len(r.designs))
	for op := new(traffic.Op); loading.Err() == nil && stream.Next(op); {
		if !r.Shard.Has(op.Seq) {
			continue
		}
		for i, dr := range r.designs {
			for action, role := range actionsOf(op, dr.planner.Route(op)) {
				if role == design.Asked && pickers[i].needs(action) {
					dr.loadEverywhere(loading, group, *action)
				}
			}
		}
		progress(float64(op.At) / float64(r.schedule.Duration()))
	}
	err = errors.Join(group.Wait(), stream.Close())
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	for _, dr := range r.designs {
		for _, cr := range dr.containers {
			if err := cr.prepare(ctx); err != nil {
				return cmp.Or(ctx.Err(), err)
			}
		}
	}
	return nil
}

// loadEverywhere writes an item to its owner and to each copy that holds it.
func (dr *designRun) loadEverywhere(ctx context.Context, group *errgroup.Group, action traffic.Action) {
	// Upserts, because items with a natural id may collide, and shards share items.
	action.Kind = scenario.Upsert
	for _, cr := range dr.containers {
		if cr.model.Holds(&action.Item) {
			own, key := cr.shaped(action), cr.namer.Values(&action.Item)
			group.Go(func() error { return cr.load(ctx, &own, key) })
		}
	}
}

// prepare waits for the container, and sets its copiers at their start.
func (cr *containerRun) prepare(ctx context.Context) error {
	if err := cr.await(ctx); err != nil {
		return err
	}
	for _, c := range cr.copiers {
		if err := c.prepare(ctx); err != nil {
			return err
		}
	}
	return nil
}

// await keeps a new container's refusals out of the run, where loading has not shown that it is ready.
func (cr *containerRun) await(ctx context.Context) (err error) {
	if !cr.remote.New || cr.Wire.Loading > 0 {
		return nil
	}
	key := slices.Repeat([]cosmos.Value{cosmos.Text("absent")}, len(cr.model.Key.Levels))
	cr.Wire.Loading, err = cr.remote.AwaitItems(ctx, payload.KeyHeader(key))
	return cmp.Or(ctx.Err(), err)
}

func (cr *containerRun) load(ctx context.Context, action *traffic.Action, key []cosmos.Value) error {
	request := &account.Request{Key: payload.KeyHeader(key), Items: []account.Item{cr.writer.Item(action, key, 0)}}
	cr.noteLoaded(request, action)
	_, err := persist(ctx, func() account.Reply {
		reply, forwarded := cr.remote.SendOnceCreated(ctx, request)
		cr.design.mutex.Lock()
		defer cr.design.mutex.Unlock()
		cr.Wire.Loading += forwarded
		cr.tally.MaxCharge = max(cr.tally.MaxCharge, reply.Charge)
		return reply
	})
	if err != nil {
		return fmt.Errorf("loading an item with the key %s into the container %s: %w",
			request.Key, cr.remote.Name, err)
	}
	return nil
}

// persist repeats a request that may be made twice without harm, while it fails in a way that may pass.
func persist(ctx context.Context, attempt func() account.Reply) (account.Reply, error) {
	for began, errs := time.Now(), 0; ; {
		reply := attempt()
		failure := reply.Failure
		if failure == nil {
			return reply, nil
		}
		wait := failure.RetryAfter
		if failure.Cause == account.CauseTimeout {
			errs += maxErrors / 2
		} else if reply.Status != http.StatusTooManyRequests {
			errs++
			wait = time.Duration(errs) * 50 * time.Millisecond
		}
		if !failure.Transient() || errs >= maxErrors || time.Since(began)+wait > longestThrottled {
			return reply, failure
		}
		if !gateway.Pause(ctx, wait) {
			return reply, ctx.Err()
		}
	}
}
