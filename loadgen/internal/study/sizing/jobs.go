package sizing

import (
	"math"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/study/search"
)

// MakeRoom plans new containers for what the jobs' deadlines leave of them. raised is what those make of a layout. It
// must come before any other question.
func (z *Sizer) MakeRoom(raised func(cosmos.Layout) cosmos.Layout) {
	d := z.today
	c := d.newContainer(1)
	if c == nil || d.isServerless() {
		return
	}
	plain := cosmos.Layout{Ranges: c.Ranges(), Offer: d.offer(c.throughput(d.mode())), Scale: 1}
	forJobs := raised(plain)
	if forJobs.Provisioned() == plain.Provisioned() {
		return
	}
	if len(forJobs.Ranges) == len(plain.Ranges) {
		forJobs.Ranges = cosmos.EvenRanges(c.created)
	} else {
		forJobs = d.createdFor(raised, plain, forJobs)
	}
	d.forJobs = forJobs
	clear(d.containers)
}

// createdFor returns the fewest partitions on which the jobs end in time. Raising a container can only double its
// partitions, while a new one can have any number.
func (d *day) createdFor(raised func(cosmos.Layout) cosmos.Layout, plain, doubled cosmos.Layout) cosmos.Layout {
	fewest := doubled
	guess := int(math.Ceil(doubled.Provisioned() / cosmos.MaxPartitionRU))
	search.First(guess, len(plain.Ranges)+1, len(doubled.Ranges), func(created int) bool {
		fresh := plain
		fresh.Ranges = d.split(cosmos.EvenRanges(created))
		forJobs := raised(fresh)
		suffice := len(forJobs.Ranges) == len(fresh.Ranges)
		if suffice && created < len(fewest.Ranges) {
			fewest = cosmos.Layout{Ranges: cosmos.EvenRanges(created), Offer: forJobs.Offer, Scale: 1}
		}
		return suffice
	})
	return fewest
}

// Afterwards is the least throughput to which a layout can be lowered again, or 0 if none serves the traffic.
func (z *Sizer) Afterwards(raised cosmos.Layout) float64 {
	d := z.today
	c := d.fit(d.judged(raised.Ranges), 1, raised.Provisioned())
	if c == nil {
		return 0
	}
	return c.throughput(d.mode())
}
