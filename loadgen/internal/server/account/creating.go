package account

import (
	"context"
	"errors"
	"time"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/server/gateway"
)

// A new container may refuse requests for creationWait, and is asked again after each creationPause.
const creationWait, creationPause = time.Minute, 250 * time.Millisecond

// retryWhileCreating repeats a request while its container is still being created.
func retryWhileCreating(ctx context.Context, attempt func() error) error {
	for began := time.Now(); ; {
		err := attempt()
		failure, _ := errors.AsType[*Failure](err)
		if !failure.StillCreating() || time.Since(began) >= creationWait || !gateway.Pause(ctx, creationPause) {
			return err
		}
	}
}

// SendOnceCreated is Send for a container that may be new. It also returns how many requests reached the server.
func (c *Container) SendOnceCreated(ctx context.Context, request *Request) (reply Reply, forwarded int64) {
	_ = retryWhileCreating(ctx, func() error { // the reply holds the failure
		reply = c.Send(ctx, request)
		if reply.Forwarded {
			forwarded++
		}
		if reply.Failure == nil {
			return nil
		}
		return reply.Failure
	})
	return reply, forwarded
}

// AwaitItems reads an absent item until the container is ready for items, which can be later than it lists its ranges.
// Other failures are left to the requests that follow. key is any key header that fits the container.
func (c *Container) AwaitItems(ctx context.Context, key string) (forwarded int64, err error) {
	reply, forwarded := c.SendOnceCreated(ctx, &Request{Key: key, Items: []Item{{Kind: scenario.Read, ID: "absent"}}})
	if reply.Failure.StillCreating() {
		return forwarded, describe("waiting a minute for the new container "+c.Name, reply.Failure)
	}
	return forwarded, nil
}
