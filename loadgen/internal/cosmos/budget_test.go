package cosmos

import (
	"testing"
	"time"
)

func budgetOf(offer Offer) *Budget {
	layout := Layout{Ranges: EvenRanges(1), Offer: offer, Scale: 1}
	return new(layout.NewBudget(0))
}

// served counts the RU admitted at one moment, in requests of 10.
func served(b *Budget, now time.Duration) (ru int) {
	for {
		if _, admitted := b.Admit(now, 10); !admitted {
			return ru
		}
		ru += 10
	}
}

func TestBudgetCarriesOneSecondOver(t *testing.T) {
	b := budgetOf(Offer{Mode: Manual, Throughput: 1000})
	for _, step := range []struct {
		second time.Duration
		want   int
	}{{0, 1000}, {1, 1000}, {3, 2000}, {60, 2000}} {
		if got := served(b, step.second*time.Second); got != step.want {
			t.Errorf("second %d served %d, want %d", step.second, got, step.want)
		}
	}
}

func TestLargeRequestRunsIntoDebt(t *testing.T) {
	b := budgetOf(Offer{Mode: Manual, Throughput: 400})
	if _, admitted := b.Admit(0, 1200); !admitted {
		t.Fatal("a request larger than the budget was refused")
	}
	// The balance is -800, so it is zero after two seconds and positive after three.
	if wait, admitted := b.Admit(250500*time.Microsecond, 1); admitted || wait != 2750*time.Millisecond {
		t.Errorf("admitted %v, wait %v", admitted, wait)
	}
	if got := served(b, 2*time.Second); got != 0 {
		t.Errorf("served %d while in debt", got)
	}
	if got := served(b, 3*time.Second); got != 400 {
		t.Errorf("served %d after the debt", got)
	}
}

func TestBurstSpendsTheBankAtItsRate(t *testing.T) {
	b := budgetOf(Offer{Mode: Manual, Throughput: 400, Burst: true})
	if got := served(b, 0); got != 3000 {
		t.Errorf("the bank should start full, but %d were served", got)
	}
	total := 0
	for second := range time.Duration(100) {
		got := served(b, time.Hour+second*time.Second)
		if got > 3000 || second == 0 && got != 3000 {
			t.Fatalf("second %d served %d", second, got)
		}
		total += got
	}
	if want := (300 + 101) * 400; total != want {
		t.Errorf("served %d, want the bank and the budget, %d", total, want)
	}
	if got := served(budgetOf(Offer{Mode: Manual, Throughput: 3000, Burst: true}), time.Hour); got != 6000 {
		t.Errorf("a budget of 3,000 cannot burst, but served %d", got)
	}
}

func TestBackoffStopsAtEitherLimit(t *testing.T) {
	for wait, want := range map[time.Duration]int{time.Second: 9, 10 * time.Second: 3, time.Minute: 0} {
		var backoff Backoff
		retries := 0
		for backoff.Retry(DefaultRetryPolicy, wait) {
			retries++
		}
		if retries != want {
			t.Errorf("waits of %v: %d retries, want %d", wait, retries, want)
		}
	}
}

func TestOffers(t *testing.T) {
	for name, c := range map[string][2]float64{
		"manual partitions":    {float64(Manual.Partitions(30001, 0)), 6},
		"autoscale partitions": {float64(Autoscale.Partitions(30000, 0)), 3},
		"partitions for data":  {float64(Manual.Partitions(400, 120*GB)), 3},
		"manual minimum":       {Manual.Minimum(450 * GB), 500},
		"autoscale minimum":    {Autoscale.Minimum(450 * GB), 5000},
		"serverless budget":    {float64(served(budgetOf(Offer{Mode: Serverless}), 0)), 5000},
		"slack": {float64(served(budgetOf(Offer{Mode: Manual, Throughput: 1000, Slack: 0.25}), 0)),
			1250},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: %g, want %g", name, c[0], c[1])
		}
	}
}
