package study

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/reports"
)

// EvaluateAll evaluates keys side by side. As with Evaluate, every key comes back even after an error.
func EvaluateAll(ctx context.Context, candidates []*keys.Candidate, options Options) ([]reports.Key, error) {
	evaluated := make([]reports.Key, len(candidates))
	var mutex sync.Mutex
	shares, total := make([]float64, len(candidates)), 0.0
	report := func(i int, share float64) {
		mutex.Lock()
		defer mutex.Unlock()
		total, shares[i] = total+share-shares[i], share
		if options.Progress != nil {
			options.Progress(total / float64(len(candidates)))
		}
	}
	err := sideBySide(len(candidates), func(i int) error {
		own := options
		own.Progress = func(share float64) { report(i, share) }
		defer report(i, 1)
		var err error
		if evaluated[i], err = Evaluate(ctx, candidates[i], own); err != nil {
			return fmt.Errorf("key %s: %w", candidates[i].Key.Name, err)
		}
		return nil
	})
	return evaluated, err
}

// sideBySide runs n tasks to their ends and returns the first error. Running twice as many as there are cores keeps
// the cores busy when tasks differ in length.
func sideBySide(n int, task func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return task(i) })
	}
	return group.Wait()
}
