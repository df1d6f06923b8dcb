package study

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/progress"
)

// All studies designs side by side. As with One, every study comes back even after an error.
func All(ctx context.Context, designs []*design.Design, options Options) ([]*Study, error) {
	studies := make([]*Study, len(designs))
	parts := progress.Split(options.Progress, len(designs))
	err := SideBySide(len(designs), func(i int) (err error) {
		own := options
		own.Progress = parts[i]
		defer own.Progress(1)
		studies[i], err = One(ctx, designs[i], own)
		if options.Ended != nil {
			options.Ended(i, studies[i])
		}
		if err != nil {
			return fmt.Errorf("key %s: %w", designs[i].Name, err)
		}
		return nil
	})
	return studies, err
}

// SideBySide runs n tasks to their ends and returns the first error. Running twice as many as there are cores keeps
// the cores busy when tasks differ in length.
func SideBySide(n int, task func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return task(i) })
	}
	return group.Wait()
}
