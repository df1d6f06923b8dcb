package cosmos

// Layout is a container's ranges and budgets.
type Layout struct {
	Ranges Ranges
	Offer  Offer
	// Scale multiplies every budget, and keeps the partition count.
	Scale float64
}

// Provisioned is the whole container's RU/s.
func (l *Layout) Provisioned() float64 {
	return l.Offer.Share(len(l.Ranges)) * float64(len(l.Ranges)) * l.Scale
}

// MeanBudget is the RU/s that each partition serves, unless its throughput is redistributed.
func (l *Layout) MeanBudget() float64 {
	return l.Offer.Share(len(l.Ranges)) * (1 + l.Offer.Slack) * l.Scale
}

// share is one partition's provisioned RU/s. The parts of a split divide their parent's.
func (l *Layout) share(partition int) float64 {
	r := l.Offer.Redistribution
	if r == nil {
		return l.Offer.Share(len(l.Ranges))
	}
	parent := r.Ranges.Find(l.Ranges[partition])
	end := len(l.Ranges)
	if parent+1 < len(r.Ranges) {
		end = l.Ranges.Find(r.Ranges[parent+1])
	}
	return r.RU[parent] / float64(max(1, end-l.Ranges.Find(r.Ranges[parent])))
}

// Budget is the RU/s that a partition serves.
func (l *Layout) Budget(partition int) float64 {
	return l.share(partition) * (1 + l.Offer.Slack) * l.Scale
}

// BurstRate is the most RU/s that a partition serves from its bank, or 0 if it cannot burst.
func (l *Layout) BurstRate(partition int) float64 {
	if l.Offer.Burst && l.share(partition) < burstRU {
		return burstRU * l.Scale
	}
	return 0
}

// NewBudget returns a partition's budget as a run begins.
func (l *Layout) NewBudget(partition int) Budget {
	return NewBudget(l.Budget(partition), l.BurstRate(partition))
}

// NewBudgets returns one for each partition.
func (l *Layout) NewBudgets() []Budget {
	budgets := make([]Budget, len(l.Ranges))
	for i := range budgets {
		budgets[i] = l.NewBudget(i)
	}
	return budgets
}
