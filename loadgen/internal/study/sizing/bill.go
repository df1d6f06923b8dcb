package sizing

import (
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// MonthlyCost is the bill as the container is set or, where it is not, at what it needs. It is 0 if there is neither.
func (s *Sizing) MonthlyCost() float64 {
	switch {
	case s.PresentCost != nil:
		return *s.PresentCost
	case len(s.Life.Months) > 0:
		return s.Life.Months[0].MonthlyCost
	}
	return 0
}

func (d *day) bill(c *container, multiple float64) *result.Cost {
	maximum := c.throughput(cosmos.Autoscale)
	bill := &result.Cost{
		Manual:        d.monthlyCost(c, cosmos.Manual, c.throughput(cosmos.Manual), multiple),
		Autoscale:     d.monthlyCost(c, cosmos.Autoscale, maximum, multiple),
		AutoscaleIdle: d.monthlyCost(c, cosmos.Autoscale, maximum, 0),
		Storage:       outcome.Round(d.storageCost(), 2),
	}
	// Serverless has just one region.
	if d.data.Scenario.Container.Regions <= 1 {
		bill.Serverless = d.serverlessCost(multiple)
	}
	return bill
}

// costInOwnMode is a month in the scenario's mode. It is nil where that is serverless, and cannot serve the load.
func (d *day) costInOwnMode(c *container, multiple float64) *float64 {
	if d.isServerless() {
		return d.serverlessCost(multiple)
	}
	return new(d.monthlyCost(c, d.mode(), c.throughput(d.mode()), multiple))
}

// billed is the placement that a container's bill follows. Only data gives a serverless one its partitions.
func (d *day) billed(c *container) demand.Placement {
	if d.isServerless() {
		return d.serverless()
	}
	return c.Placement
}

func (d *day) storageCost() float64 {
	s := d.data.Scenario
	return s.Prices.Stored(d.bytes, s.Container.Regions)
}

// monthlyCost takes the measured phases to repeat, and bills each hour at its own peak.
func (d *day) monthlyCost(placement demand.Placement, mode cosmos.Mode, throughput, multiple float64) float64 {
	s := d.data.Scenario
	if mode == cosmos.Serverless {
		usage := placement.Usage()
		expiry := usage.ExpiryRUPerSecond * d.data.Stored().ExpiringPerInsert()
		ru := (usage.RUPerSecond + expiry) * multiple * 3600 * cosmos.HoursPerMonth
		return outcome.Round(s.Prices.Consumed(ru)+d.storageCost(), 2)
	}
	billed := throughput
	if mode == cosmos.Autoscale {
		billed = 0
		placement.Usage().Hours(multiple, throughput, func(share float64, peaks []float64) {
			billed += share * s.Container.Scaling.Billed(throughput, peaks)
		})
	}
	throughputCost := s.Prices.Provisioned(mode, billed, cosmos.HoursPerMonth, s.Container.Regions)
	return outcome.Round(throughputCost+d.storageCost(), 2)
}
