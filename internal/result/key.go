package result

// Key is one candidate key's outcome. Its own Figures are those of Verdict.Basis.
type Key struct {
	Name string `json:"name"`
	// Expression is the key as the scenario writes it, on one line, or the names of a design's containers.
	Expression string `json:"expression"`
	// Paths is the container's partition key definition.
	Paths   []string `json:"paths"`
	Pass    bool     `json:"pass"`
	Atomic  bool     `json:"atomic"`
	Reasons []Reason `json:"reasons"`
	// Fragile says where the key has too little room. It fails nothing.
	Fragile []Reason `json:"fragile,omitempty"`
	// Cautions neither fail the key nor move its rank.
	Cautions []Reason `json:"cautions,omitempty"`
	// Engine is what gave the model's figures: exact, which ran every operation, or demand, whose counts are what
	// a run can expect at its long-run rates.
	Engine string `json:"engine,omitempty"`
	// RangeIDs holds Azure's id for each partition, or nil, where a log of this key gave them.
	RangeIDs []*int `json:"range_ids,omitempty"`
	Figures
	// LongRun is set where the Figures are one modelled run's, and the verdict rests on the long run.
	LongRun *Covered `json:"long_run,omitempty"`
	// Live and ModelAtScale are set by a governed or shortened live run: the same stream at Target.Scale,
	// sent and modelled.
	Live         *Figures `json:"live,omitempty"`
	ModelAtScale *Figures `json:"model_at_scale,omitempty"`
	// Predicted is the model's forecast of a run that the server throttled.
	Predicted *Figures `json:"predicted,omitempty"`

	// The rest always comes from the full-size model, and is absent where it was not worked out.
	Sizing *Sizing `json:"sizing"`
	Growth *Growth `json:"growth"`
	Life   *Life   `json:"life,omitempty"`
	Luck   *Luck   `json:"luck,omitempty"`
	Exit   *Exit   `json:"exit,omitempty"`
	// ByLoad is a new container at other loads, as far as any throughput is enough. In Sizing it would make that
	// type, which is public, incomparable.
	ByLoad []LoadPoint `json:"by_load,omitempty"`
	// Queries and IndexSavings are there where the scenario has SQL, sample documents or an indexing policy.
	Queries      []Query       `json:"queries,omitempty"`
	IndexSavings []IndexSaving `json:"index_savings,omitempty"`

	// Containers holds each container of a design that has several. The design's own counts, needs and costs are then
	// their sums, and it has no partitions. Operations end, and have a latency, only in the design.
	Containers []Key `json:"containers,omitempty"`
	// Role is set on each of those, and on a design that has just one.
	Role *Role `json:"role,omitempty"`
}

// Role is what a container is for in its design.
type Role struct {
	Settings Container `json:"settings"`
	// Types is empty where the scenario declares none.
	Types []string `json:"types,omitempty"`
	// OnlyField is set where it holds just the items that have one of OnlyValues there.
	OnlyField  string  `json:"only_field,omitempty"`
	OnlyValues []Value `json:"only_values,omitempty"`
	// CopyOf names the container whose change feed keeps it, and IndexOf the one that it is a global secondary
	// index of.
	CopyOf  string `json:"copy_of,omitempty"`
	IndexOf string `json:"index_of,omitempty"`
}

// ReasonCode names a way in which a key fails.
type ReasonCode string

// The reasons, with the meaning of Reason.Value and Reason.Limit for each.
const (
	// ReasonThrottled is the 429 rate of a Partition, or of an Operation that has its own limit.
	ReasonThrottled ReasonCode = "throttled"
	// ReasonFailed is an Operation's failed share.
	ReasonFailed ReasonCode = "failed"
	// ReasonLatency is an Operation's p99 in milliseconds.
	ReasonLatency ReasonCode = "p99"
	// ReasonOverBudget is a Partition's mean first-attempt demand against its budget, in RU/s.
	ReasonOverBudget ReasonCode = "over_budget"
	// ReasonLag is the seconds by which a copy is behind its source.
	ReasonLag ReasonCode = "lag"
	// ReasonSplitBatch is the share of an Operation's batches that span logical partitions.
	ReasonSplitBatch ReasonCode = "split_batch"
	// ReasonIDsCollide means that the key omits Fields, within which ids are unique.
	ReasonIDsCollide ReasonCode = "ids_collide"
	// ReasonIDTwice means that the key adds Fields that the id does not determine, so one Subject (the id's own
	// field, such as "version") could be written twice.
	ReasonIDTwice ReasonCode = "id_written_twice"
	// ReasonKeyChanges means that an Operation changes Fields that the key is made of.
	ReasonKeyChanges ReasonCode = "key_changes"
	// ReasonStorage is the days until HotValue holds 20 GB, against the horizon. 0 means that it does already.
	ReasonStorage ReasonCode = "storage"
	// ReasonNoThroughput means that no throughput is enough from Day on, within the growth horizon.
	ReasonNoThroughput ReasonCode = "no_throughput"
	// ReasonOutgrowsServerless means that from Day on, within the growth horizon, a serverless partition cannot serve
	// its load. Limit is the RU/s that one has.
	ReasonOutgrowsServerless ReasonCode = "outgrows_serverless"
	// ReasonUnproven means that the server does not throttle, so its measurements clear no key.
	ReasonUnproven ReasonCode = "unproven"
	// ReasonUnfinished means that the key's run was cut short before it could pass.
	ReasonUnfinished ReasonCode = "unfinished"
)

// The ways in which a key is fragile.
const (
	// ReasonLowMaxLoad is the multiple of its load that the key can take on Day, at the most, against the 3 wanted.
	ReasonLowMaxLoad ReasonCode = "low_max_load"
	// ReasonNearStorage is the share of 20 GB that HotValue reaches, against the 80% allowed. Day, if set,
	// is when 20% more inserts would fill it.
	ReasonNearStorage ReasonCode = "near_storage"
	// ReasonLucky is the placements in which the key passes, against all that were tried.
	ReasonLucky ReasonCode = "lucky"
)

// ReasonFillsAtThisRate is a caution for a scenario that does not project its data: the days until HotValue holds
// 20 GB at the load's own rate, which is Limit new items a day.
const ReasonFillsAtThisRate ReasonCode = "fills_at_this_rate"

// ReasonWideLatency is a caution: the partitions that an Operation visits, which are too many for the model to vouch
// for its p99 limit, in milliseconds.
const ReasonWideLatency ReasonCode = "wide_latency"

// Reason is one breach. Of the breaches of one kind in one phase, only the worst is kept.
type Reason struct {
	Code ReasonCode `json:"code"`
	// Container is set in a design of several.
	Container string `json:"container,omitempty"`
	Phase     string `json:"phase,omitempty"`
	// Minute counts from 1 within a phase that is judged minute by minute.
	Minute    int  `json:"minute,omitempty"`
	Partition *int `json:"partition,omitempty"`
	// Range is Azure's id for the partition, from its log.
	Range *int `json:"range,omitempty"`
	// OtherPartitions is how many more partitions broke the same limit in that phase.
	OtherPartitions int      `json:"other_partitions,omitempty"`
	Operation       string   `json:"operation,omitempty"`
	Fields          []string `json:"fields,omitempty"`
	Subject         string   `json:"subject,omitempty"`
	HotValue        []Value  `json:"hot_value,omitempty"`
	Value           float64  `json:"value"`
	Limit           float64  `json:"limit"`
	// Day counts from today.
	Day *float64 `json:"day,omitempty"`
	// IfItLasts marks a breach of the long run that the run itself was too short, or too lucky, to show.
	IfItLasts bool `json:"if_it_lasts,omitempty"`
	// AgainstLongRun marks a breach that the run showed beyond chance, and the long-run model missed. The key's Sizing
	// comes from that model, and is then too low.
	AgainstLongRun bool `json:"against_long_run,omitempty"`
	// OnAnotherDate marks a breach that comes when a dated key has other hashes, or other periods in a window.
	OnAnotherDate bool `json:"on_another_date,omitempty"`
	// InLaterPeriod marks a dated HotValue that stands for the value which has taken its place by then.
	InLaterPeriod bool `json:"in_later_period,omitempty"`
}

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

// Growth follows the largest logical partition.
type Growth struct {
	// DaysToLimit may lie beyond the horizon.
	DaysToLimit  *float64 `json:"days_to_limit"`
	LargestValue []Value  `json:"largest_value,omitempty"`
	// InLaterPeriod marks a dated LargestValue that stands for the value which has taken its place by then.
	InLaterPeriod bool `json:"in_later_period,omitempty"`
	// Curve is the largest logical partition from today to the horizon; straight lines join its points.
	Curve []GrowthPoint `json:"curve"`
	// TotalGB, StoragePartitions and Horizon describe the whole container at the horizon.
	TotalGB           float64 `json:"total_gb"`
	StoragePartitions int     `json:"storage_partitions"`
	Horizon           *Need   `json:"horizon,omitempty"`
}

// GrowthPoint is a size on a day.
type GrowthPoint struct {
	Day float64 `json:"day"`
	GB  float64 `json:"gb"`
}

// Luck counts the renamings of generated values under which the scenario's container keeps to the limits.
type Luck struct {
	Passes     int `json:"passes"`
	Placements int `json:"placements"`
}

// Exit is what moving the stored items off a failing key would take.
type Exit struct {
	To string `json:"to"`
	// Hours is nil when the copy never catches up.
	Hours *float64 `json:"hours"`
	// PausedHours is what the copy would take with no traffic.
	PausedHours float64 `json:"paused_hours"`
	Throughput  float64 `json:"throughput"`
	Items       float64 `json:"items"`
	RU          float64 `json:"ru"`
	Cost        float64 `json:"cost"`
}
