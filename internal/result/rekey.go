package result

// RekeyPlan is a change-feed copy from one key to another while the scenario's traffic goes on. Every figure in it is
// modelled, from rates.
type RekeyPlan struct {
	Scenario string
	Old, New RekeySide
	Items    float64
	Bytes    float64
	// WritesPerSecond is what the live traffic adds to the feed.
	WritesPerSecond float64

	// BackfillHours is nil if the stored items are never all copied, and TotalHours if the copy never catches up.
	BackfillHours, TotalHours *float64
	// PausedHours is what the copy would take with no traffic.
	PausedHours float64
	// OldSetsPace says on which side the partition that ends last is.
	OldSetsPace bool
	// Lag is the items still to copy, with straight lines between its points.
	Lag []LagPoint

	// RU is the reads and writes of the copy. Cost is the new container's bill while it runs or, if it never ends,
	// the price of copying the stored items with no RU/s going idle.
	RU, Cost float64
	// ServerlessCost is what RU would cost where the scenario is serverless; the new container is then planned
	// as manual.
	ServerlessCost *float64
	Currency       string
	// AddedRUPerSecond is the load that the backfill puts on the old container.
	AddedRUPerSecond float64

	// WithinHours is the time that was asked for, or 0. ThroughputWithin is nil if no throughput meets it.
	WithinHours      float64
	ThroughputWithin *float64
	// OldTooSlow means that the old container cannot be read in that time.
	OldTooSlow bool
	Warnings   []RekeyWarning
}

// Pace is the side whose hottest partition sets the pace.
func (p *RekeyPlan) Pace() *RekeySide {
	if p.OldSetsPace {
		return &p.Old
	}
	return &p.New
}

// RekeySide is one of the two containers.
type RekeySide struct {
	Key, Expression string
	Throughput      float64
	Partitions      int
	// Slowest is the partition that ends last. Skew is its part of the copy over an even part.
	Slowest int
	Skew    float64
	// Spare is the RU/s that it has for the copy, and Inflow what the live writes need of that.
	Spare, Inflow float64
}

// LagPoint is the items still to copy at some hour.
type LagPoint struct{ Hour, Items float64 }

// RekeyHazard is something that breaks a copy.
type RekeyHazard string

// The hazards.
const (
	HazardFull    RekeyHazard = "full"    // a new key value, Value, would hold Bytes, past 20 GB
	HazardIDs     RekeyHazard = "ids"     // ids are unique only within Fields, which the new key omits
	HazardTwice   RekeyHazard = "twice"   // the new key adds Fields that an id does not determine
	HazardDeletes RekeyHazard = "deletes" // Operation deletes items, which the feed does not carry
	HazardBatch   RekeyHazard = "batch"   // the new key splits the batches of Operation
	HazardChanges RekeyHazard = "changes" // Operation changes Fields of the new key, so an item is copied twice
)

// RekeyWarning is one hazard.
type RekeyWarning struct {
	Hazard    RekeyHazard
	Operation string
	Fields    []string
	Value     []Value
	Bytes     float64
}
