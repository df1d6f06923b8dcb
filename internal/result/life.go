package result

// LoadPoint is a new container at a multiple of today's load. Its cost is in the scenario's mode.
type LoadPoint struct {
	Load        float64 `json:"load"`
	RUNeeded    float64 `json:"ru_needed"`
	MonthlyCost float64 `json:"monthly_cost"`
}

// Life is a new container from today to the horizon, set each month to what it needs. Without growth it is one month.
// Costs are in the scenario's mode.
type Life struct {
	Days float64 `json:"days"`
	// Cost is what keys are ranked by. StorageCost is the part of it that is for storage.
	Cost        float64 `json:"cost"`
	StorageCost float64 `json:"storage_cost"`
	// Months is empty if no throughput is enough today.
	Months []Month `json:"months"`
	// BreakDay is when no throughput is enough any more, or serverless is not. The months and the cost end there.
	BreakDay *float64 `json:"break_day,omitempty"`
	// StopDay is when the container has more partitions than loadgen models. The months end there, and the last one's
	// cost is carried on in step with the traffic.
	StopDay *float64 `json:"stop_day,omitempty"`
	// OutgrownDay is when the scenario's own throughput stops being enough, which fails nothing.
	OutgrownDay *float64 `json:"outgrown_day,omitempty"`
}

// Month is the container on one day, and what a month like that day costs.
type Month struct {
	Day         float64 `json:"day"`
	RUNeeded    float64 `json:"ru_needed"`
	Partitions  int     `json:"partitions"`
	GB          float64 `json:"gb"`
	MonthlyCost float64 `json:"monthly_cost"`
}

// Flip is a change to one of the scenario's figures, From what it is To about where Winner becomes the best key.
type Flip struct {
	Guess Guess `json:"guess"`
	// Field and HotValue go with a hot share, and Phase too if it is a phase's own.
	Field     string  `json:"field,omitempty"`
	HotValue  []Value `json:"hot_value,omitempty"`
	Phase     string  `json:"phase,omitempty"`
	Operation string  `json:"operation,omitempty"`
	From      float64 `json:"from"`
	To        float64 `json:"to"`
	Winner    string  `json:"winner"`
}

// Guess is a kind of figure that users seldom know well.
type Guess string

// The guesses. Shares are fractions of 1, and the size is the mean in bytes.
const (
	GuessHotShare       Guess = "hot_share"
	GuessOperationShare Guess = "operation_share"
	GuessItemSize       Guess = "item_size"
)
