package writeup

import (
	"math"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// All keys share these, which keeps a result to a few megabytes however wide its container.
const (
	mostPartitionEntries = 20_000
	mostTimelineCells    = 600_000
)

// neighbours is how many partitions must go together, for all keys to have at most so many items of such a size.
func neighbours(o *outcome.Outcome, size, most int) int {
	all := len(o.Partitions) * size * max(1, len(o.Scenario.Designs))
	return max(1, (all+most-1)/most)
}

func addPartitions(f *result.Figures, o *outcome.Outcome) {
	each := neighbours(o, 1, mostPartitionEntries)
	if each > 1 {
		f.PartitionsPerEntry = each
	}
	for first := 0; first < len(o.Partitions); first += each {
		var sum result.Partition
		for i := first; i < min(first+each, len(o.Partitions)); i++ {
			sum.Requests += o.Partitions[i].Requests
			sum.ThrottledRequests += o.Partitions[i].ThrottledRequests
			sum.RU += o.Partitions[i].RU
			sum.Width += o.Layout.Ranges.Width(i)
		}
		sum.RU, sum.Width = outcome.Round(sum.RU, 2), outcome.Round(sum.Width, 6)
		f.Partitions = append(f.Partitions, sum)
	}
}

func timeline(o *outcome.Outcome) result.Timeline {
	t := &o.Detail.Timeline
	written := result.Timeline{
		StepSeconds:       int(t.Step.Seconds()),
		Requests:          t.Requests,
		ThrottledRequests: t.Throttled,
	}
	each := neighbours(o, len(t.Requests), mostTimelineCells)
	if each > 1 {
		written.PartitionsPerRow = each
	}
	for partition, row := range t.Demand {
		if partition%each == 0 {
			written.Demand = append(written.Demand, make([]float64, len(row)))
		}
		shares, budget := written.Demand[partition/each], o.Layout.Budget(partition)
		for column, ru := range row {
			// A last column cut short of a second still has a whole second's budget.
			seconds := math.Ceil(min(t.Step, t.End-time.Duration(column)*t.Step).Seconds())
			shares[column] = max(shares[column], outcome.Round(ru/(budget*max(1, seconds)), 3))
		}
	}
	return written
}

// peak comes from the windows that are judged, so that no phase is too short to show. It is nil without demand.
func peak(layout cosmos.Layout, windows []outcome.Window) *result.Peak {
	var highest *result.Peak
	for _, w := range windows {
		p := result.Peak{Phase: w.Name, Minute: w.Minute, StartSeconds: w.Start.Seconds()}
		for partition, load := range w.Partitions {
			share := load.DemandRU / w.Seconds() / layout.Budget(partition)
			p.Average += share / float64(len(w.Partitions))
			if share > p.Hottest {
				p.Partition, p.Hottest = partition, share
			}
		}
		p.Hottest, p.Average = outcome.Round(p.Hottest, 6), outcome.Round(p.Average, 6)
		if p.Hottest > 0 && (highest == nil || p.Hottest > highest.Hottest) {
			highest = &p
		}
	}
	return highest
}
