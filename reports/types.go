package reports

import "cosmos-loadgen/reports/internal/schema"

// FormatVersion is the version of the result file that this release writes.
const FormatVersion = schema.FormatVersion

// Result is one scenario's run under all its keys.
// Its Keys hold the figures and its Verdict the answer; Name, Key and Passed are its main methods.
// [schema.Result] lists all its fields.
type Result = schema.Result

// Shard is what merging needs of one part of a run.
type Shard = schema.Shard

// Run says how to repeat the run.
type Run = schema.Run

// Scenario is what the reports need of the scenario file.
type Scenario = schema.Scenario

// Container is the container that the scenario describes.
type Container = schema.Container

// Phase is one stretch of the load.
type Phase = schema.Phase

// Limits are what a key must keep to.
type Limits = schema.Limits

// Prices are the rates that every cost was worked out from.
type Prices = schema.Prices

// TargetKind is what the operations were sent to.
type TargetKind = schema.TargetKind

// The kinds of target.
const (
	TargetModel    = schema.TargetModel
	TargetEmulator = schema.TargetEmulator
	TargetEndpoint = schema.TargetEndpoint
	TargetProxy    = schema.TargetProxy
)

// Throttle is where 429s and charges came from.
type Throttle = schema.Throttle

// The sources of 429s.
const (
	ThrottleModel  = schema.ThrottleModel
	ThrottleServer = schema.ThrottleServer
)

// Target says where the figures came from.
type Target = schema.Target

// Played is the schedule of a shortened live run, which the live figures and the model's beside them follow.
type Played = schema.Played

// Pace compares a live run's sending with its schedule. Rates are operations a second for each key.
type Pace = schema.Pace

// Basis is the kind of figure that a verdict rests on.
type Basis = schema.Basis

// The bases of a verdict.
const (
	BasisModel    = schema.BasisModel
	BasisMeasured = schema.BasisMeasured
)

// Verdict is the comparison's answer.
type Verdict = schema.Verdict

// Key is one candidate key's outcome. Its own Figures are those of Verdict.Basis.
// Pass and Reasons are its verdict, and Sizing what it needs. [schema.Key] lists all its fields.
type Key = schema.Key

// ReasonCode names a way in which a key fails.
type ReasonCode = schema.ReasonCode

// The reasons, with the meaning of Reason.Value and Reason.Limit for each.
const (
	// ReasonThrottled is the 429 rate of a Partition, or of an Operation that has its own limit.
	ReasonThrottled = schema.ReasonThrottled
	// ReasonFailed is an Operation's failed share.
	ReasonFailed = schema.ReasonFailed
	// ReasonLatency is an Operation's p99 in milliseconds.
	ReasonLatency = schema.ReasonLatency
	// ReasonOverBudget is a Partition's mean first-attempt demand against its budget, in RU/s.
	ReasonOverBudget = schema.ReasonOverBudget
	// ReasonSplitBatch is the share of an Operation's batches that span logical partitions.
	ReasonSplitBatch = schema.ReasonSplitBatch
	// ReasonIDsCollide means that the key omits Fields, within which ids are unique.
	ReasonIDsCollide = schema.ReasonIDsCollide
	// ReasonIDTwice means that the key adds Fields that the id does not determine, so one Subject (the id's own
	// field, such as "version") could be written twice.
	ReasonIDTwice = schema.ReasonIDTwice
	// ReasonKeyChanges means that an Operation changes Fields that the key is made of.
	ReasonKeyChanges = schema.ReasonKeyChanges
	// ReasonStorage is the days until HotValue holds 20 GB, against the horizon. 0 means that it does already.
	ReasonStorage = schema.ReasonStorage
	// ReasonNoThroughput means that no throughput is enough at the growth horizon.
	ReasonNoThroughput = schema.ReasonNoThroughput
	// ReasonOutgrowsServerless means that within the growth horizon a serverless partition cannot serve its load.
	ReasonOutgrowsServerless = schema.ReasonOutgrowsServerless
	// ReasonUnproven means that the server does not throttle, so its measurements clear no key.
	ReasonUnproven = schema.ReasonUnproven
	// ReasonUnfinished means that the key's run was cut short before it could pass.
	ReasonUnfinished = schema.ReasonUnfinished
)

// Reason is one breach. Of the breaches of one kind in one phase, only the worst is kept.
// Its method Sentence puts it in words. [schema.Reason] lists its fields.
type Reason = schema.Reason

// Sizing is what a key needs and what it can take.
type Sizing = schema.Sizing

// Need is the least throughput that keeps to the limits. It says nothing of batches, ids or storage.
type Need = schema.Need

// ObstacleKind names what no throughput overcomes.
type ObstacleKind = schema.ObstacleKind

// The obstacles.
const (
	// ObstacleValue is one key value, or one hierarchical prefix, that asks more than a partition can serve.
	ObstacleValue = schema.ObstacleValue
	// ObstacleFanOut is queries that alone ask more of every partition than one can serve.
	ObstacleFanOut = schema.ObstacleFanOut
	// ObstacleFull is a key value that holds 20 GB, so that its writes fail at any throughput.
	ObstacleFull = schema.ObstacleFull
	// ObstacleLimits is a limit that still breaks on the largest layouts tried, such as a p99 below the base latency.
	ObstacleLimits = schema.ObstacleLimits
)

// Obstacle says why no throughput is enough.
type Obstacle = schema.Obstacle

// Cost is a month of 730 hours in all regions. Each mode's figure includes Storage.
type Cost = schema.Cost

// Growth follows the largest logical partition.
type Growth = schema.Growth

// GrowthPoint is a size on a day.
type GrowthPoint = schema.GrowthPoint

// Luck counts the renamings of generated values under which the scenario's container keeps to the limits.
type Luck = schema.Luck

// Exit is what moving the stored items off a failing key would take.
type Exit = schema.Exit

// Figures is what one run of one key counted, without warm-up and loading.
// Its methods ThrottledShare, FailedShare and RUPerOperation give the rates. [schema.Figures] lists its fields.
type Figures = schema.Figures

// Latency sums up a histogram, in milliseconds.
type Latency = schema.Latency

// Partition is one physical partition's part of the Figures.
type Partition = schema.Partition

// HotValue is one of the ten logical partitions with most first-attempt RU.
type HotValue = schema.HotValue

// Route is how an operation reaches its data under a key.
type Route = schema.Route

// The routes.
const (
	RoutePoint  = schema.RoutePoint  // it names its key value and its item
	RouteSingle = schema.RouteSingle // a query within one logical partition
	RouteValues = schema.RouteValues // a query over a few key values
	RoutePrefix = schema.RoutePrefix // a query over a hierarchical prefix
	RouteAll    = schema.RouteAll    // a query at every partition
	RouteLookup = schema.RouteLookup // a point operation that must first find its item with a query
	RouteBatch  = schema.RouteBatch  // one transactional batch
	RouteSplit  = schema.RouteSplit  // a batch that goes as single writes
)

// OperationFigures is one operation's part of the Figures.
type OperationFigures = schema.OperationFigures

// PhaseFigures is one measured phase's part of the Figures.
type PhaseFigures = schema.PhaseFigures

// Role is what a container is for in its design.
type Role = schema.Role

// ReasonLag is the seconds by which a copy is behind its source.
const ReasonLag = schema.ReasonLag

// Peak is the phase or minute in which one partition is asked for most.
type Peak = schema.Peak

// Covered is the part of some figures that the scenario's own limits cover.
type Covered = schema.Covered

// Timeline is the run in equal columns of time from its start, warm-up included.
type Timeline = schema.Timeline

// Wire accounts for the requests of a live run. The first three add up to Figures.Requests.
type Wire = schema.Wire

// Value is one level of a key value, held as its JSON text so that 1 and "1" stay apart.
// As in Cosmos DB's key header, {} stands for a missing field.
type Value = schema.Value

// MissingValue is the key value of items that lack the field.
const MissingValue = schema.MissingValue
