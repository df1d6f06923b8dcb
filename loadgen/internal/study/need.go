package study

import (
	"cmp"
	"math"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/reports"
)

// option is a layout that could be bought.
type option struct {
	// created is the partition count before data splits any.
	created int
	ranges  cosmos.Ranges
	estimate
}

func (o option) throughput() float64 { return o.budget * float64(len(o.ranges)) }

// purchaseMode is the mode that throughput is sized in. Serverless has none to buy, so it is sized as manual.
func purchaseMode(s *scenario.Scenario) cosmos.Mode {
	if mode := s.Container.Offer.Mode; mode != cosmos.Serverless {
		return mode
	}
	return cosmos.Manual
}

func ceiling(s *scenario.Scenario) float64 {
	return cosmos.MaxPartitionRU * (1 + s.Container.Offer.Slack)
}

// need finds the least throughput that keeps to the limits, on the container's partitions or more.
func (q *inquiry) need(c *keys.Candidate, demand *Demand) reports.Need {
	mode := purchaseMode(c.Scenario)
	for _, o := range promising(c, demand) {
		offer := c.Scenario.Container.Offer
		offer.Mode = mode
		steps := func(ru float64) int { return int(math.Ceil(ru / mode.Step())) }
		least := mode.Minimum(c.StoredBytes())
		// The search runs over negative steps, since it looks for the last that holds.
		fewest := -lastHolding(-steps(o.throughput()/(1+offer.Slack)), -steps(cosmos.MaxPartitionRU*float64(len(o.ranges))), -steps(least),
			func(n int) bool {
				offer.Throughput = -float64(n) * mode.Step()
				return q.holds(c, cosmos.Layout{Ranges: o.ranges, Offer: offer, Scale: 1}, 1)
			})
		ru := float64(fewest) * mode.Step()
		if ru > cosmos.MaxPartitionRU*float64(len(o.ranges)) {
			continue
		}
		need := reports.Need{RUNeeded: &ru, Partitions: &o.created, AtMinimum: ru == least, Cost: monthlyCost(c, demand, o, ru)}
		if need.CreateAt = ru; mode.Partitions(ru, c.StoredBytes()) != o.created {
			need.CreateAt = float64(o.created) * mode.RUPerNewPartition()
		}
		if !slices.Equal(c.Ranges(cosmos.EvenRanges(o.created)), o.ranges) {
			need.CreateAt = 0
		}
		if len(o.ranges) > o.created {
			need.SplitTo = len(o.ranges)
		}
		return need
	}
	return reports.Need{Obstacle: demand.obstacle(ceiling(c.Scenario))}
}

// fewestRanges are the container's own or, once its data has grown beyond them, as many as hold that.
func fewestRanges(c *keys.Candidate) cosmos.Ranges {
	own, bytes := c.Scenario.Container.Ranges, c.StoredBytes()
	if n := cosmos.StoragePartitions(bytes); n > max(len(own), cosmos.StoragePartitions(c.Scenario.Items.StoredBytes())) {
		return cosmos.EvenRanges(min(n, scenario.MaxPartitions))
	}
	return own
}

// promising returns the few layouts worth running, the cheapest first. More partitions move every boundary, so each
// count is estimated on its own.
func promising(c *keys.Candidate, demand *Demand) []option {
	const (
		cheapestTried = 3
		// More partitions cannot be given back, so they must save more than noise does.
		worthMore = 1.03
	)
	unsplit, most := fewestRanges(c), ceiling(c.Scenario)
	fewest, last := len(unsplit), scenario.MaxPartitions
	var roomy []option
	var coolest *option
	for n := fewest; n <= last; n += 1 + (n-fewest)/16 {
		if n > fewest {
			unsplit = cosmos.EvenRanges(n)
		}
		o := option{created: n, ranges: c.Ranges(unsplit)}
		if o.estimate = demand.on(o.ranges, 0); o.floor > most*1.01 {
			continue
		}
		if coolest == nil || o.budget*worthMore < coolest.budget {
			coolest = &o
		}
		// Traffic that has no limits may well push a partition over its budget.
		if o.budget <= most || n == fewest && o.floor < o.budget/2 {
			roomy, last = append(roomy, o), min(last, 3*n+16)
		}
	}
	least := purchaseMode(c.Scenario).Minimum(c.StoredBytes())
	price := func(o option) float64 {
		if o.created > fewest {
			return max(least, o.throughput()) * worthMore
		}
		return max(least, o.throughput())
	}
	slices.SortStableFunc(roomy, func(a, b option) int { return cmp.Compare(price(a), price(b)) })
	var tried []option
	for len(roomy) > 0 && len(tried) < cheapestTried {
		// Of the layouts that cost about the same, the one with fewest partitions.
		near := slices.IndexFunc(roomy, func(o option) bool { return price(o) > price(roomy[0])*1.01 })
		if near < 0 {
			near = len(roomy)
		}
		best := slices.MinFunc(roomy[:near], func(a, b option) int { return a.created - b.created })
		tried, roomy = append(tried, best), slices.DeleteFunc(roomy, func(o option) bool { return o.created == best.created })
	}
	if coolest != nil && !slices.ContainsFunc(tried, func(o option) bool { return o.created == coolest.created }) {
		tried = append(tried, *coolest)
	}
	return tried
}

func monthlyCost(c *keys.Candidate, demand *Demand, o option, ru float64) *reports.Cost {
	container, prices, bytes := &c.Scenario.Container, c.Scenario.Prices, c.StoredBytes()
	regions := float64(container.Regions)
	storage := bytes / cosmos.GB * prices.StoragePerGBMonth * regions
	month := func(mode cosmos.Mode, billed float64) float64 {
		return measure.Round(prices.PerHour(mode, billed)*cosmos.HoursPerMonth*regions+storage, 2)
	}
	peak := ru
	if ru == purchaseMode(c.Scenario).Minimum(bytes) {
		peak = min(ru, o.throughput())
	}
	idle := max(cosmos.Autoscale.RoundUp(peak), cosmos.Autoscale.Minimum(bytes)) / 10
	cost := &reports.Cost{
		Manual:        month(cosmos.Manual, max(cosmos.Manual.RoundUp(peak), cosmos.Manual.Minimum(bytes))),
		Autoscale:     month(cosmos.Autoscale, max(peak, idle)),
		AutoscaleIdle: month(cosmos.Autoscale, idle),
		Storage:       measure.Round(storage, 2),
	}
	// A serverless account has one region, and only data adds to its partitions.
	unsplit := cosmos.EvenRanges(min(cosmos.StoragePartitions(bytes), scenario.MaxPartitions))
	if container.Offer.Mode == cosmos.Serverless && len(container.Ranges) >= len(unsplit) {
		unsplit = container.Ranges
	}
	if e := demand.on(c.Ranges(unsplit), 0); container.Regions == 1 && e.budget <= cosmos.ServerlessPartitionRU*(1+container.Offer.Slack) {
		cost.Serverless = new(measure.Round(prices.Consumed(e.mean*3600*cosmos.HoursPerMonth)+storage, 2))
	}
	return cost
}
