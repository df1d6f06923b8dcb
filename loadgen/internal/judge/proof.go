package judge

import (
	"math"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// proof is what it takes to say that a stretch of load is over a limit.
type proof struct {
	// exceeds reports whether so many bad ones of all are over a limit on their share.
	exceeds func(bad, all, limit float64) bool
	// z is the standard deviations that chance may have added to a demand.
	z float64
	// lagError is what chance may have added to a copy's lag.
	lagError time.Duration
}

// standard chooses the proof for each stretch.
type standard func(*outcome.Rates) proof

// usualProof allows no error in a lag, since the limit is on the longest lag and not on a mean.
func usualProof(r *outcome.Rates) proof {
	if r.Counted {
		return proof{exceeds: sampleExceeds, z: sampledZ}
	}
	return proof{exceeds: meanExceeds}
}

// leastLimit is what a limit of 0% means in the long run, where nothing is impossible.
const leastLimit = 1e-6

// meanExceeds is for long-run means, in which chance has no hand.
func meanExceeds(bad, all, limit float64) bool { return bad > all*max(limit, leastLimit) }

const (
	// sampledZ is for a run that is judged by its own counts: one-sided, at 95%.
	sampledZ = 1.645
	// leastBad is how many bad ones it takes to show anything.
	leastBad = 3
)

// sampleExceeds wants the lower end of the Wilson interval above the limit. A limit of zero allows none.
func sampleExceeds(bad, n, limit float64) bool {
	const z = sampledZ
	if limit == 0 || bad < leastBad {
		return limit == 0 && bad > 0
	}
	p := min(1, bad/n)
	return (p+z*z/(2*n)-z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n)))/(1+z*z/n) > limit
}

// beyondChance is the test that overrules the long run. It must be one that no seed meets by luck.
type beyondChance struct {
	z float64
	// samples is how many independent ones the stretch holds. 429s come in clusters, so its requests are not.
	samples float64
}

const beyondChanceZ = 4

// beyondChanceIn returns the standard for one run. Each window and partition is one more try at a fluke, so z grows
// with their number.
func beyondChanceIn(t *outcome.Tally) standard {
	tries := float64(max(1, len(t.Windows)) * max(1, len(t.Partitions)))
	z := math.Sqrt(beyondChanceZ*beyondChanceZ + 2*math.Log(tries))
	return func(r *outcome.Rates) proof {
		// backlog is the standard deviation of the noisiest partition's demand, in seconds of its budget.
		backlog := 0.0
		for i, p := range r.Partitions {
			backlog = max(backlog, math.Sqrt(p.SquaredRU)/r.Layout.Budget(i))
		}
		// A lag includes the second that a refused change waits for.
		lagError := time.Second + time.Duration(z*backlog*float64(time.Second))
		return proof{exceeds: beyondChance{z, independentSamples(r)}.exceeds, z: z, lagError: lagError}
	}
}

// independentSamples is about how many a stretch holds of its 429s, its failures and its waits.
func independentSamples(r *outcome.Rates) float64 {
	const (
		// A cluster of 429s lasts about as long as the SDK's retries.
		clusterSeconds = 10.0
		// Its retries make it weigh as much as ten quiet stretches, which tells once there are many of those.
		weight, minuteOfClusters = 10, 6
	)
	samples := r.Seconds / clusterSeconds
	memory := clusterSeconds * weight
	for i, p := range r.Partitions {
		if p.Throttled == 0 || p.SquaredRU == 0 {
			continue
		}
		// A large request leaves a debt for as many seconds as its grain. Small ones move a backlog slowly.
		grain := p.SquaredRU / p.DemandRU / r.Layout.Budget(i)
		memory = max(memory, grain*weight, 1/grain)
		// A bank that chance has emptied stays empty.
		if r.Layout.BurstRate(i) > 0 {
			samples = min(samples, r.Seconds/cosmos.BurstBankSeconds)
		}
	}
	return max(1, min(samples, max(minuteOfClusters, r.Seconds/memory)))
}

// exceeds is the likelihood-ratio test. Wilson's interval is far too narrow at this z on a handful of samples.
func (b beyondChance) exceeds(bad, all, limit float64) bool {
	share, limit := min(1, bad/all), max(limit, leastLimit)
	if bad < leastBad || share <= limit {
		return false
	}
	divergence := share * math.Log(share/limit)
	if share < 1 {
		divergence += (1 - share) * math.Log((1-share)/(1-limit))
	}
	return 2*min(b.samples, all)*divergence > b.z*b.z
}
