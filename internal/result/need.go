package result

import "cmp"

// Sizing is what a key needs and what it can take.
type Sizing struct {
	// Need is on the scenario's container or, where its throughput is unstated, the same as NewContainer.
	Need
	// Headroom is the largest multiple of the load that passes on the scenario's container; nil if none does.
	Headroom *float64 `json:"headroom"`
	// PassesWithSlack marks a key that fails only without the 14% over its budget that the service once showed.
	PassesWithSlack bool `json:"passes_with_slack,omitempty"`
	// PresentCost is a month of the scenario's container as it is set.
	PresentCost *float64 `json:"present_monthly_cost,omitempty"`
	// NewContainer is the need of a container made for this key today, in 19 of 20 placements. Files of the model's
	// first revision lack it, and all that follows.
	NewContainer *Need `json:"new_container,omitempty"`
	// MaxLoad is the multiple of today's load at which no throughput is enough; nil beyond 1,000. MaxLoadObstacle
	// says what ends it.
	MaxLoad         *float64  `json:"max_load"`
	MaxLoadObstacle *Obstacle `json:"max_load_obstacle,omitempty"`
	// Median is absent in the files of earlier releases.
	Median *Median `json:"median,omitempty"`
}

// Median holds the figures of a Sizing that move with the hashes of generated values, each at its median over
// placements. Comparisons gate on these.
type Median struct {
	Need
	Headroom    *float64 `json:"headroom"`
	PresentCost *float64 `json:"present_monthly_cost,omitempty"`
	// Error is the share by which these may miss the medians over all placements, 19 times in 20.
	Error float64 `json:"error"`
	// Spread is the share by which the worst placement needs more than the best, today or at the horizon.
	Spread float64 `json:"spread"`
}

// Need is the least throughput that keeps to the limits. It says nothing of batches, ids or storage.
type Need struct {
	// RUNeeded is nil when no throughput is enough. Obstacle then says why.
	RUNeeded   *float64 `json:"ru_needed"`
	Partitions *int     `json:"partitions"`
	// AtLeast marks a need, and its costs, that rest on a log of served RU and so are lower bounds.
	AtLeast bool `json:"at_least,omitempty"`
	// SplitTo is how many partitions those become, where this key's data makes some of them split.
	SplitTo int `json:"split_to,omitempty"`
	// AtMinimum marks an RUNeeded that is the least that Azure allows the container.
	AtMinimum bool `json:"at_minimum,omitempty"`
	// HighestEver is set where that minimum follows from the highest throughput that the container has had.
	HighestEver float64 `json:"highest_ever,omitempty"`
	// CreateAt is the throughput at which Azure creates that many partitions. Where it differs from RUNeeded, create
	// the container at CreateAt and then change it. It is 0 where throughput cannot buy the layout.
	CreateAt float64   `json:"create_at,omitempty"`
	Obstacle *Obstacle `json:"obstacle,omitempty"`
	Cost     *Cost     `json:"monthly_cost,omitempty"`
}

// Throughput is RUNeeded, or 0 where none is enough.
func (n *Need) Throughput() float64 { return *cmp.Or(n.RUNeeded, new(0.0)) }

// Created is the partitions that the container starts with, or 0 where none are enough.
func (n *Need) Created() int { return *cmp.Or(n.Partitions, new(0)) }

// Ranges is the partitions that it has once its data has split them.
func (n *Need) Ranges() int { return max(n.Created(), n.SplitTo) }

// ObstacleKind names what no throughput overcomes.
type ObstacleKind string

// The obstacles.
const (
	// ObstacleValue is one key value, or one hierarchical prefix, that asks more than a partition can serve.
	ObstacleValue ObstacleKind = "value"
	// ObstacleFanOut is queries that alone ask more of every partition than one can serve.
	ObstacleFanOut ObstacleKind = "fan_out"
	// ObstacleFull is a key value that holds 20 GB, so that its writes fail at any throughput.
	ObstacleFull ObstacleKind = "full"
	// ObstacleLimits is a limit that still breaks on the largest layouts tried, such as a p99 below the base latency.
	ObstacleLimits ObstacleKind = "limits"
	// ObstacleServerless ends only a life, since throughput would overcome it in another mode.
	ObstacleServerless ObstacleKind = "serverless"
)

// Obstacle says why no throughput is enough.
type Obstacle struct {
	Kind        ObstacleKind `json:"kind"`
	Value       []Value      `json:"value,omitempty"`
	Phase       string       `json:"phase,omitempty"`
	RUPerSecond float64      `json:"ru_per_second,omitempty"`
	// Ceiling is the most RU/s that one partition serves.
	Ceiling float64 `json:"ceiling"`
}

// Cost is a month of 730 hours in all regions. Each mode's figure includes Storage.
type Cost struct {
	Manual float64 `json:"manual"`
	// Autoscale bills each hour of the repeating load at its own peak. AutoscaleIdle is the bill if none passes a
	// tenth of the maximum.
	Autoscale     float64 `json:"autoscale"`
	AutoscaleIdle float64 `json:"autoscale_idle"`
	// Serverless assumes the scenario's mean rate all month. It is nil where serverless could not serve the load.
	Serverless *float64 `json:"serverless"`
	Storage    float64  `json:"storage"`
}
