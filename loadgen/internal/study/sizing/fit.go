package sizing

import (
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// Fit is the part of a Sizing that it takes to set a container's throughput.
type Fit struct {
	result.Need
	Tried cosmos.Ranges
	// Holds is whether the container keeps to the limits as it is set, and Lucky whether other hashes would not.
	Holds, Lucky bool
}

// Fit says how a judged layout suits today's load.
func (z *Sizer) Fit(on Judged) Fit {
	fit := Fit{Need: z.need(on), Tried: on.Ranges, Holds: on.Holds}
	if !z.pool.Unstated() {
		fit.Lucky = z.luck(on).Passes < placements
	}
	return fit
}

// need is that of the scenario's container, or of a new one where neither the scenario nor a log describes any.
func (z *Sizer) need(on Judged) result.Need {
	switch {
	case !z.pool.Unstated(), z.pool.LoggedLayout() != nil:
		return z.StatedNeed(on)
	case on.Holds:
		return z.newContainerAt(on.Offer.Throughput)
	default:
		return z.today.need(z.today.newContainer(1), 1)
	}
}
