// Package abandon stops waiting for a computation that does not heed its context.
package abandon

import (
	"context"
	"time"
)

// patience is how long work gets to return by itself, with what it has so far, once its context has ended.
const patience = 300 * time.Millisecond

// OnCancel returns what work returns, or ctx's error if work goes on after ctx has ended. work is then left running,
// so it must change nothing that the caller still uses, and nothing outside the process.
func OnCancel[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return value, err
	case <-time.After(patience):
		var none T
		return none, ctx.Err()
	}
}
