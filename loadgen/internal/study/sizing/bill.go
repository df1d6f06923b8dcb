package sizing

import (
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// Bill is a month in all regions, each mode at the least throughput that keeps to the limits. Each includes Storage.
type Bill struct {
	Manual, Autoscale float64
	// AutoscaleIdle is the bill if no hour passes a tenth of the maximum.
	AutoscaleIdle float64
	// Serverless is nil where it could not serve the load.
	Serverless *float64
	Storage    float64
}

// MonthlyCost is the bill as the container is set or, where it is not, at what it needs. It is 0 if there is neither.
func (s *Sizing) MonthlyCost() float64 {
	switch {
	case s.PresentCost != nil:
		return *s.PresentCost
	case len(s.Life.Months) > 0:
		return s.Life.Months[0].Cost
	}
	return 0
}

func (d *day) bill(c *container, multiple float64) Bill {
	maximum := c.throughput(cosmos.Autoscale)
	return Bill{
		Manual:        d.monthlyCost(c, cosmos.Manual, c.throughput(cosmos.Manual), multiple),
		Autoscale:     d.monthlyCost(c, cosmos.Autoscale, maximum, multiple),
		AutoscaleIdle: d.monthlyCost(c, cosmos.Autoscale, maximum, 0),
		Serverless:    d.serverlessCost(multiple),
		Storage:       outcome.Round(d.storageCost(), 2),
	}
}

// costInOwnMode is a month in the scenario's mode. A serverless container that is outgrown becomes a manual one.
func (d *day) costInOwnMode(c *container, multiple float64) float64 {
	mode := d.design.Scenario.Container.Offer.Mode
	if mode == cosmos.Serverless {
		if cost := d.serverlessCost(multiple); cost != nil {
			return *cost
		}
	}
	return d.monthlyCost(c, mode.Bought(), c.throughput(mode.Bought()), multiple)
}

func (d *day) storageCost() float64 {
	s := d.design.Scenario
	return s.Prices.Stored(d.bytes, s.Container.Regions)
}

// monthlyCost takes the measured phases to repeat, and bills each hour at its own peak.
func (d *day) monthlyCost(placement demand.Placement, mode cosmos.Mode, throughput, multiple float64) float64 {
	s := d.design.Scenario
	if mode == cosmos.Serverless {
		usage := placement.Usage()
		expiry := usage.ExpiryRUPerSecond * d.design.Stored().ExpiringPerInsert()
		ru := (usage.RUPerSecond + expiry) * multiple * 3600 * cosmos.HoursPerMonth
		return outcome.Round(s.Prices.Consumed(ru)+d.storageCost(), 2)
	}
	billed := throughput
	if mode == cosmos.Autoscale {
		billed = 0
		for share, peaks := range placement.Usage().Hours(multiple, throughput) {
			billed += share * s.Container.Scaling.Billed(throughput, peaks)
		}
	}
	throughputCost := s.Prices.Provisioned(mode, billed, cosmos.HoursPerMonth, s.Container.Regions)
	return outcome.Round(throughputCost+d.storageCost(), 2)
}

// serverlessCost is nil where serverless could not serve the load: it has one region, and only data adds partitions.
func (d *day) serverlessCost(multiple float64) *float64 {
	stated := &d.design.Scenario.Container
	unsplit := cosmos.EvenRanges(min(cosmos.StoragePartitions(d.bytes), scenario.MaxPartitions))
	if stated.Offer.Mode == cosmos.Serverless {
		unsplit = stated.Ranges
	}
	offer := cosmos.Offer{Mode: cosmos.Serverless, Slack: stated.Offer.Slack}
	placement := d.judged(d.split(unsplit))
	if stated.Regions > 1 || !d.holds(placement, offer, multiple) {
		return nil
	}
	return new(d.monthlyCost(placement, cosmos.Serverless, 0, multiple))
}
