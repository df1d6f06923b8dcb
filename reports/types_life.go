package reports

import "cosmos-loadgen/reports/internal/schema"

// ModelRevision counts the changes to the model's rules that move its figures.
const ModelRevision = schema.ModelRevision

// Life is a new container from today to the horizon. Its cost is what keys are ranked by.
type Life = schema.Life

// Month is the container on one day, and what a month like that day costs.
type Month = schema.Month

// LoadPoint is a new container at a multiple of today's load.
type LoadPoint = schema.LoadPoint

// Median holds the figures of a Sizing at their median over placements.
type Median = schema.Median

// Criterion is what ranks one key above another.
type Criterion = schema.Criterion

// The criteria.
const (
	DecidedByOnlyPass  = schema.DecidedByOnlyPass
	DecidedByCost      = schema.DecidedByCost
	DecidedBySoundness = schema.DecidedBySoundness
	DecidedByTenTimes  = schema.DecidedByTenTimes
	DecidedByMaxLoad   = schema.DecidedByMaxLoad
	DecidedByCharge    = schema.DecidedByCharge
	DecidedByHotValue  = schema.DecidedByHotValue
	DecidedByNothing   = schema.DecidedByNothing
)

// The ways in which a key is fragile.
const (
	ReasonLowMaxLoad  = schema.ReasonLowMaxLoad
	ReasonNearStorage = schema.ReasonNearStorage
	ReasonLucky       = schema.ReasonLucky
)

// Flip is a change to one of the scenario's figures that would make another key the best.
type Flip = schema.Flip

// Guess is a kind of figure that users seldom know well.
type Guess = schema.Guess

// The guesses.
const (
	GuessHotShare       = schema.GuessHotShare
	GuessOperationShare = schema.GuessOperationShare
	GuessItemSize       = schema.GuessItemSize
)

// The ways in which Azure's log speaks against the container's own key.
const (
	ReasonAtBudget = schema.ReasonAtBudget
	ReasonRefused  = schema.ReasonRefused
)

// ReasonFillsAtThisRate is a caution: the load's own rate would fill a logical partition.
const ReasonFillsAtThisRate = schema.ReasonFillsAtThisRate
