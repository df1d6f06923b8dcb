package design

import (
	"cosmos-loadgen/loadgen/internal/input/azurelog"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// Log is Azure's log, if this is the logged container as it stands. Beside others it would have another load.
func (c *Container) Log() *scenario.Logged {
	if !c.isAlone() {
		return nil
	}
	return c.Scenario.LogOf(c.Key)
}

// LoggedLayout is the container's ranges as Azure's log shows them. It is nil for any key but the container's own, and
// for a container that was given another number of partitions.
func (c *Container) LoggedLayout() *azurelog.Layout {
	log := c.Log()
	if log == nil || log.Layout == nil || len(log.Layout.Ranges) != len(c.Scenario.Container.Ranges) {
		return nil
	}
	return log.Layout
}
