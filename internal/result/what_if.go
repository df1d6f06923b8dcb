package result

import "cosmos-loadgen/internal/list"

// WhatIf is the comparison with one thing changed. Each design gets the new containers that it then needs, in its
// plan's mode.
type WhatIf struct {
	// Name is the Title.
	Name   string `json:"name"`
	Change Change `json:"change"`
	// Field, and its largest value's share From and To, go with HotShareDoubles. HotValue is set if that has a name.
	Field    string  `json:"field,omitempty"`
	HotValue []Value `json:"hot_value,omitempty"`
	From     float64 `json:"from,omitempty"`
	To       float64 `json:"to,omitempty"`
	// Best is nil if no design passes.
	Best *string     `json:"best"`
	Keys []WhatIfKey `json:"keys"`
}

// WhatIfKey is one design in a WhatIf.
type WhatIfKey struct {
	Name string `json:"name"`
	Pass bool   `json:"pass"`
	// Cost covers the same time as Plan.Cost. It is nil for a design that fails.
	Cost *float64 `json:"cost"`
}

// Change is a kind of WhatIf.
type Change string

// The changes.
const (
	TrafficTriples  Change = "traffic"
	DataTriples     Change = "data"
	HotShareDoubles Change = "hot_share"
	DearerQueries   Change = "queries"
	DearerWrites    Change = "writes"
	LargerGuesses   Change = "guesses"
)

// Title completes "What if".
func (w *WhatIf) Title() string {
	switch w.Change {
	case TrafficTriples:
		return "traffic triples"
	case DataTriples:
		return "the data triples"
	case HotShareDoubles:
		return "the largest " + w.Field + " doubles its share"
	case DearerQueries:
		return "queries cost a quarter more"
	case DearerWrites:
		return "writes cost a quarter more"
	case LargerGuesses:
		return "guessed charges and counts are four times as large"
	}
	return string(w.Change)
}

// Of returns one design's outcome, which fails if the what-if lacks it.
func (w *WhatIf) Of(name string) WhatIfKey {
	return list.Find(w.Keys, func(k WhatIfKey) bool { return k.Name == name })
}
