package remedy

import (
	"cmp"
	"context"
	"math"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/study/migration"
)

func (c *Case) priceOneOff(ctx context.Context, r *Remedy) error {
	// Azure splits partitions in 4 to 6 hours, at the most that the new ones can serve.
	const splitHours = 6
	for i, own := range r.containers {
		switch {
		case own.isNew:
			if err := c.priceMove(ctx, r, r.Study.Design.Pools[i]); err != nil {
				return err
			}
		case len(own.ranges) > len(c.existing().ranges):
			r.Splits = true
			r.OneOffCost += c.price(cosmos.MaxPartitionRU*float64(len(own.ranges)), splitHours)
		}
	}
	return nil
}

// priceMove first raises the old container, where it has no RU/s to spare for being read.
func (c *Case) priceMove(ctx context.Context, r *Remedy, to design.Pool) error {
	// The pasted scenario may number a trace's fields in another order, so the old key is read into it.
	pasted, source := r.Study.Design.Scenario, r.Study.Design.Source
	key, err := pasted.ParseKey(c.Today.Design.Name, c.container().Key.Expression)
	if err != nil {
		return err
	}
	const toSpare = 1.2
	layout := c.Today.Outcome.Layout
	offer, today := &layout.Offer, layout.Offer.Throughput
	if offer.Mode != cosmos.Serverless {
		most := cosmos.MaxPartitionRU * float64(len(layout.Ranges))
		offer.Throughput = max(today, min(most, offer.Mode.RoundUp(toSpare*cmp.Or(c.Today.Sizing.Throughput(), most))))
		offer.Redistribution = nil
	}
	// More than its partitions can serve would split them for good.
	fresh := to.Layout()
	filling := min(2*fresh.Provisioned(), cosmos.MaxPartitionRU*float64(len(fresh.Ranges)))
	options := migration.Options{
		Load: c.Options.Load, Samples: c.Options.Samples, Throughput: offer.Mode.Bought().RoundUp(filling),
	}
	from := design.New(pasted, source, key).WithLayouts(layout)
	move, err := migration.New(ctx, from.Pools[0], to.Containers[0], options)
	if err != nil {
		return err
	}
	r.Move = &move.RekeyPlan
	hours := math.Ceil(*cmp.Or(r.Move.TotalHours, &r.Move.PausedHours))
	r.OneOffCost += r.Move.Cost + c.price(offer.Throughput-today, hours)
	return nil
}

func (c *Case) price(throughput, hours float64) float64 {
	s := c.container().Scenario
	return s.Prices.Provisioned(s.Container.Offer.Mode.Bought(), throughput, hours, s.Container.Regions)
}
