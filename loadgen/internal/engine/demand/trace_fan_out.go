package demand

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// fanOut is how a query's matches lie on a trace's partitions. All but the heaviest few are taken together, since a
// trace has too many calls to follow each to every partition.
type fanOut struct {
	shares   []float64
	heaviest []int
	// usual is the share of each of the others.
	usual float64
}

func (pl *tracePlacement) fanOutOf(matches *cosmos.Matches) *fanOut {
	const mostHeavy, heavy = 8, 1.02
	if known, ok := pl.fanOuts.Load(matches); ok {
		return known.(*fanOut)
	}
	spread := &cosmos.Spread{Even: 1}
	if matches != nil {
		spread = matches.Spread()
	}
	f := &fanOut{shares: pl.sharesOf(spread), usual: pl.meanWidth()}
	for partition, share := range f.shares {
		if share > heavy*f.usual && pl.counts(partition) {
			f.heaviest = append(f.heaviest, partition)
		}
	}
	slices.SortStableFunc(f.heaviest, func(a, b int) int { return cmp.Compare(f.shares[b], f.shares[a]) })
	f.heaviest = f.heaviest[:min(len(f.heaviest), mostHeavy)]
	left := 1.0
	for _, partition := range f.heaviest {
		left -= f.shares[partition]
	}
	f.usual = max(0, left) / (1/f.usual - float64(len(f.heaviest)))
	pl.fanOuts.Store(matches, f)
	return f
}

func (pl *tracePlacement) sharesOfMatches(matches *cosmos.Matches, _ cosmos.Ranges) []float64 {
	return pl.fanOutOf(matches).shares
}

// appendFanOut places a query that goes everywhere: what it asks of every partition, and what more of some.
func (pl *tracePlacement) appendFanOut(visits []cosmos.Visit, work *cosmos.Work, given bool) []cosmos.Visit {
	usual := cosmos.Visit{Partition: everyPartition}
	addMore := func(partition int, share float64) {
		pages, ru := work.Query.At(share)
		if more := float64(pages)*ru - usual.Charge(); more > 0 {
			pages = max(1, pages-usual.Pages)
			visits = append(visits, cosmos.Visit{Partition: partition, Pages: pages, RU: more / float64(pages)})
		}
	}
	if work.Gathered {
		usual.Pages, usual.RU = work.Query.At(0)
		addMore(pl.ranges.Find(pl.position(work.Home, given)), 1)
		return append(visits, usual)
	}
	f := pl.fanOutOf(work.Matches)
	usual.Pages, usual.RU = work.Query.At(f.usual)
	for _, partition := range f.heaviest {
		addMore(partition, f.shares[partition])
	}
	return append(visits, usual)
}
