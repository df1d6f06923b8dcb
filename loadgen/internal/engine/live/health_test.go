package live

import (
	"testing"
	"time"

	"cosmos-loadgen/loadgen/internal/server/account"
)

func TestAServerIsDeadAfterTenFailuresOverThreeSeconds(t *testing.T) {
	failed := &account.Reply{Forwarded: true, Status: 500, Failure: &account.Failure{Cause: "500", Status: 500}}
	for name, c := range map[string]struct {
		interval time.Duration
		// fifth takes the place of the fifth failure.
		fifth *account.Reply
		want  int
	}{
		"slow failures":         {time.Second, failed, 10},
		"quick failures":        {100 * time.Millisecond, failed, 31},
		"a success among them":  {time.Second, &account.Reply{Forwarded: true, Status: 200}, 15},
		"the governor's answer": {time.Second, &account.Reply{Status: 200}, 11},
	} {
		var h health
		requests := 1
		for ; requests < 100; requests++ {
			reply, at := failed, time.Duration(requests)*c.interval
			if requests == 5 {
				reply = c.fifth
			}
			if h.observe(reply, at, at) != nil {
				break
			}
		}
		if requests != c.want {
			t.Errorf("%s: dead at request %d, want %d", name, requests, c.want)
		}
	}
}
