package demand

import (
	"math/rand/v2"
	"testing"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// One operation in 20 sends 40 requests together. Those meet one backlog, so few more operations wait than requests do.
func TestRequestsThatComeTogetherAreRefusedTogether(t *testing.T) {
	const budget, rate, share, legs, loneRU, operations = 320, 42.0, 0.05, 40, 5, 500_000
	policy := cosmos.RetryPolicy{Retries: 9, MaxWait: 30 * time.Second}
	var arrivals []arrival
	// groupOf holds each arrival's group, counted from 1, or 0.
	var groupOf []int
	random, at, groups := rand.New(rand.NewPCG(1, 1)), time.Duration(0), 0
	for range operations {
		at += time.Duration(random.ExpFloat64() / rate * float64(time.Second))
		if random.Float64() >= share {
			arrivals, groupOf = append(arrivals, arrival{at, loneRU}), append(groupOf, 0)
			continue
		}
		groups++
		for range legs {
			arrivals, groupOf = append(arrivals, arrival{at, 1}), append(groupOf, groups)
		}
	}
	refused := map[int]bool{}
	q := queue{budget: cosmos.NewBudget(budget, 0), policy: policy, done: func(i int, p retryResult) {
		if p.refusals > 0 && groupOf[i] > 0 {
			refused[groupOf[i]] = true
		}
	}}
	q.run(arrivals)

	var group stageLoad
	group.add(&stageLoad{(&class{beside: legs - 1}).inCompany(jumpOf(1, 1), 1), 1}, legs)
	var all load
	all.add(&group.load, rate*share)
	all.add(new(jumpOf(1, loneRU)), rate*(1-share))
	f := steadyFor(policy).odds(all, budget, 0)
	played, bound := float64(len(refused))/float64(groups), group.mostRefused(&f)
	if bound < played || bound > 3*played {
		t.Errorf("%.4f of the groups get a 429, and the bound is %.4f", played, bound)
	}
}
