package abandon

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyWorkThatIgnoresItsContextIsAbandoned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		partial, err := OnCancel(ctx, func() (int, error) {
			<-ctx.Done()
			time.Sleep(patience / 2)
			return 7, nil
		})
		if partial != 7 || err != nil {
			t.Errorf("work that heeds its context gave %d, %v", partial, err)
		}

		endless := make(chan int)
		defer close(endless)
		_, err = OnCancel(ctx, func() (int, error) { return <-endless, nil })
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("endless work gave %v", err)
		}
	})
}
