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

// Fit takes a layout, and whether the design keeps to the limits on it, as Size does.
func (z *Sizer) Fit(layout cosmos.Layout, holds bool) Fit {
	fit := Fit{Need: z.need(layout, holds), Tried: layout.Ranges, Holds: holds}
	if !z.scenario.Container.Unstated() {
		fit.Lucky = z.luck(layout, holds).Passes < placements
	}
	return fit
}

// need is that of the scenario's container, or of a new one where neither the scenario nor a log describes any.
func (z *Sizer) need(layout cosmos.Layout, holds bool) result.Need {
	switch {
	case !z.scenario.Container.Unstated(), z.today.design.LoggedLayout() != nil:
		return z.StatedNeed(layout, holds)
	case holds:
		return z.newContainerAt(layout.Offer.Throughput)
	default:
		return z.today.need(z.today.newContainer(1), 1)
	}
}
