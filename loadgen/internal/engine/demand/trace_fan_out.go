package demand

import (
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// fanOut is how a query's matches lie on a trace's partitions. All but the heaviest few are taken together, since a
// trace has too many calls to follow each to every partition.
type fanOut struct {
	shares   []float64
	heaviest []int
	holdings cosmos.Holdings
	// usual is the share of each of the others, and usualSize how many times the mean their items are.
	usual, usualSize float64
}

func (pl *tracePlacement) fanOutOf(matches *cosmos.Matches) *fanOut {
	return pl.fanOuts.Get(matches, func() *fanOut { return pl.newFanOut(matches) })
}

func (pl *tracePlacement) newFanOut(matches *cosmos.Matches) *fanOut {
	const mostHeavy, heavy = 8, 1.02
	f, spread := &fanOut{usual: pl.meanWidth(), usualSize: 1}, &cosmos.Spread{Even: 1}
	if matches != nil {
		spread = matches.Spread()
		f.holdings = matches.HoldingsOn(pl.ranges, func(m *cosmos.Matches, _ cosmos.Ranges) []float64 {
			return pl.sharesOf(m.Spread())
		})
	}
	f.shares = pl.sharesOf(spread)
	// A partition is heavy by its share of the matches, of their bytes or of their TOP.
	weight := func(partition int) float64 {
		return max(f.shares[partition]*max(1, f.holdings.Size(partition)), f.holdings.OfTop(partition))
	}
	for partition := range f.shares {
		if weight(partition) > heavy*f.usual && pl.counts(partition) {
			f.heaviest = append(f.heaviest, partition)
		}
	}
	f.heaviest = list.Largest(f.heaviest, mostHeavy, weight)
	left, bytesLeft := 1.0, 1.0
	for _, partition := range f.heaviest {
		left -= f.shares[partition]
		bytesLeft -= f.shares[partition] * f.holdings.Size(partition)
	}
	if left > 0 {
		f.usualSize = max(0, bytesLeft) / left
	}
	// With few partitions every one can be heavy, some by matches and the others by bytes.
	f.usual = max(0, left) / max(1, 1/f.usual-float64(len(f.heaviest)))
	return f
}

func (pl *tracePlacement) sharesOfMatches(matches *cosmos.Matches, _ cosmos.Ranges) []float64 {
	return pl.fanOutOf(matches).shares
}

// appendFanOut places a query that goes everywhere: what it asks of every partition, and what more of some.
func (pl *tracePlacement) appendFanOut(visits []cosmos.Visit, work *cosmos.Work, given bool) []cosmos.Visit {
	usual := cosmos.Visit{Partition: everyPartition}
	addMore := func(partition int, share float64, query cosmos.Query) {
		pages, ru := query.At(share)
		if more := float64(pages)*ru - usual.Charge(); more > 0 {
			pages = max(1, pages-usual.Pages)
			visits = append(visits, cosmos.Visit{Partition: partition, Pages: pages, RU: more / float64(pages)})
		}
	}
	if work.Gathered {
		usual.Pages, usual.RU = work.Query.At(0)
		addMore(pl.ranges.Find(pl.position(work.Home, given)), 1, work.Query)
		return append(visits, usual)
	}
	f := pl.fanOutOf(work.Matches)
	query := work.Query
	query.ItemBytes *= f.usualSize
	usual.Pages, usual.RU = query.At(f.usual)
	for _, partition := range f.heaviest {
		addMore(partition, f.shares[partition], f.holdings.QueryAt(partition, &work.Query))
	}
	return append(visits, usual)
}
