package sizing

import "cosmos-loadgen/loadgen/internal/cosmos"

// loggedLayout is the logged container's own ranges, at the throughput that they need or else the most that they take.
func (z *Sizer) loggedLayout() cosmos.Layout {
	layout := z.pool.Layout()
	layout.Offer.Throughput = cosmos.MaxPartitionRU * float64(len(layout.Ranges))
	if c := z.today.fit(z.today.judged(layout.Ranges), 1, 0); c != nil {
		layout.Offer.Throughput = c.throughput(layout.Offer.Mode)
	}
	return layout
}
