package result

import (
	"cmp"
	"encoding/json"
	"math"
)

// Merit is what passing designs are ranked by.
type Merit struct {
	// Cost is in the verdict's Measure, or 0 without sizing. StorageCost is the part of it that all keys share.
	Cost        Unbounded `json:"cost"`
	StorageCost float64   `json:"storage_cost"`
	Fragile     bool      `json:"fragile"`
	// NeedAtTenTimes is the RU/s that a new container needs at ten times the load.
	NeedAtTenTimes Unbounded `json:"need_at_ten_times"`
	MaxLoad        Unbounded `json:"max_load"`
	RUPerOperation float64   `json:"ru_per_operation"`
	// HotShare is the share of the load that the hottest value draws.
	HotShare float64 `json:"hot_share"`
}

// TenTimes is the load at which designs that cost the same today are compared.
const TenTimes = 10

// Price is Cost or, without sizing, RU an operation.
func (m *Merit) Price() float64 { return cmp.Or(float64(m.Cost), m.RUPerOperation) }

// Measure is a kind of cost. Without sizing, RU an operation stands in for either.
type Measure string

// The measures.
const (
	// ByLifeCost is the bill of a new container from today to the horizon.
	ByLifeCost Measure = "life_cost"
	// ByNeed is the RU/s needed on the scenario's container. Such a result knows no new container, life or max load.
	ByNeed Measure = "ru_needed"
)

// Unbounded is a figure that may be infinite, which a file holds as null.
type Unbounded float64

// Infinite is more than any amount.
var Infinite = Unbounded(math.Inf(1))

// MarshalJSON writes a number, or null.
func (u Unbounded) MarshalJSON() ([]byte, error) {
	if u == Infinite {
		return []byte("null"), nil
	}
	return json.Marshal(float64(u))
}

// UnmarshalJSON reads a number, or null.
func (u *Unbounded) UnmarshalJSON(data []byte) error {
	*u = Infinite
	return json.Unmarshal(data, (*float64)(u))
}

// Criterion is what ranks one key above another.
type Criterion string

// The criteria. The last five decide among keys that tie on cost.
const (
	DecidedByOnlyPass  Criterion = "only_pass"         // no other key passes
	DecidedByCost      Criterion = "cost"              // Life.Cost or, without sizing, RU an operation
	DecidedBySoundness Criterion = "soundness"         // a fragile key costs less, or about the same
	DecidedByTenTimes  Criterion = "need_at_ten_times" // Key.ByLoad at a load of 10
	DecidedByMaxLoad   Criterion = "max_load"
	DecidedByCharge    Criterion = "ru_per_operation"
	DecidedByHotValue  Criterion = "hottest_value" // the share of the load that it draws
	DecidedByNothing   Criterion = "nothing"       // all figures are alike, and the first listed stands first
)
