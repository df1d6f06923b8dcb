package result

import hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"

// Figures is what one run of one key counted, without warm-up and loading.
type Figures struct {
	// Operations are what the application asked for. FailedOperations ran out of retries, or met an error.
	Operations       int64 `json:"operations"`
	FailedOperations int64 `json:"failed_operations"`
	// Requests are attempts at one physical partition, of which ThrottledRequests got a 429.
	Requests          int64 `json:"requests"`
	ThrottledRequests int64 `json:"throttled_requests"`
	// RU is what was served, and Utilization that over what was provisioned.
	RU          float64 `json:"ru"`
	Utilization float64 `json:"utilization"`
	// FanOutShare is the share of operations that visit several partitions.
	FanOutShare float64 `json:"fan_out_share"`
	// Latency covers successes, from the scheduled start through every retry wait.
	Latency    Latency     `json:"latency_ms"`
	Partitions []Partition `json:"partitions"`
	HotValues  []HotValue  `json:"hot_values"`

	// MissedOperations met a 404 for an item whose create had failed or was still waiting. They are no errors.
	MissedOperations int64 `json:"missed_operations"`
	// Errors counts failed requests other than 429s by cause: "500", "403/1014", "timeout", "network",
	// "garbage" (no HTTP, no JSON, or endless pages) or "id" (one that no URL can hold).
	Errors map[string]int64 `json:"errors,omitempty"`
	// DemandRU is the charge of all first attempts, served or not.
	DemandRU float64 `json:"demand_ru"`
	// Budget is each partition's RU/s in this run, after slack and scale.
	Budget        float64 `json:"budget"`
	FailedLatency Latency `json:"failed_latency_ms"`
	// ServiceTime covers single served requests.
	ServiceTime Latency            `json:"service_time_ms"`
	ByOperation []OperationFigures `json:"by_operation"`
	ByPhase     []PhaseFigures     `json:"by_phase"`
	Timeline    Timeline           `json:"timeline"`
	Wire        *Wire              `json:"wire,omitempty"`
	// ServerTime covers the single requests that a live run's server served, from sending to answer.
	ServerTime *Latency `json:"server_time_ms,omitempty"`
	// Peak is absent from files of the model's first revision.
	Peak *Peak `json:"peak,omitempty"`
	// PartitionsPerEntry is set where there are too many to list. Each of Partitions then sums so many neighbours.
	PartitionsPerEntry int `json:"partitions_per_entry,omitempty"`
	// Lag is how long changes took to reach a copy.
	Lag *Latency `json:"lag_ms,omitempty"`
	// Covered is absent from files of earlier releases.
	Covered *Covered `json:"covered,omitempty"`
}

// Covered is the part of some figures that the scenario's own limits cover. It leaves out operations with looser limits
// or none, the 429s of requests that nobody waits for, and the demand of spikes. A figure that covers nothing is nil.
type Covered struct {
	Throttled *float64 `json:"throttled"`
	Failed    *float64 `json:"failed"`
	P99Millis *float64 `json:"p99_ms"`
	// LagSeconds is a copy's p99 lag.
	LagSeconds *float64 `json:"lag_s,omitempty"`
	Peak       *Peak    `json:"peak,omitempty"`
}

// Peak is the phase or minute in which one partition is asked for most. A timeline's column may average it away.
type Peak struct {
	Phase string `json:"phase"`
	// Minute counts from 1 within a phase that is judged minute by minute.
	Minute       int     `json:"minute,omitempty"`
	StartSeconds float64 `json:"start_s"`
	Partition    int     `json:"partition"`
	// Hottest is that partition's first-attempt RU over its budget, and Average the mean of all partitions.
	Hottest float64 `json:"hottest"`
	Average float64 `json:"average"`
}

// Latency sums up a histogram, in milliseconds.
type Latency struct {
	P50  float64 `json:"p50"`
	P99  float64 `json:"p99"`
	P999 float64 `json:"p999"`
	Max  float64 `json:"max"`
	// Histogram is the HDR histogram in microseconds, in the library's compressed V2 form. It is empty without samples.
	Histogram string `json:"histogram,omitempty"`
}

// Partition is one physical partition's part of the Figures.
type Partition struct {
	Requests          int64   `json:"requests"`
	ThrottledRequests int64   `json:"throttled_requests"`
	RU                float64 `json:"ru"`
	// Width is its share of the hash range.
	Width float64 `json:"width"`
}

// HotValue is one of the ten logical partitions with most first-attempt RU.
type HotValue struct {
	Value []Value `json:"value"`
	// EPK is its hash, and Share its part of that RU.
	EPK       string  `json:"epk"`
	Partition int     `json:"partition"`
	Share     float64 `json:"share"`
}

// OperationFigures is one operation's part of the Figures.
type OperationFigures struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Route is the widest route that the operation took.
	Route             Route   `json:"route"`
	Operations        int64   `json:"operations"`
	FailedOperations  int64   `json:"failed_operations"`
	Requests          int64   `json:"requests"`
	ThrottledRequests int64   `json:"throttled_requests"`
	RU                float64 `json:"ru"`
	DemandRU          float64 `json:"demand_ru"`
	// Visits is the mean number of physical partitions that one operation goes to.
	Visits  float64 `json:"visits"`
	Latency Latency `json:"latency_ms"`
	// MayBeStale marks a read that a copy serves.
	MayBeStale bool `json:"may_be_stale,omitempty"`
}

// PhaseFigures is one measured phase's part of the Figures.
type PhaseFigures struct {
	Name              string  `json:"name"`
	StartSeconds      float64 `json:"start_s"`
	EndSeconds        float64 `json:"end_s"`
	Operations        int64   `json:"operations"`
	FailedOperations  int64   `json:"failed_operations"`
	Requests          int64   `json:"requests"`
	ThrottledRequests int64   `json:"throttled_requests"`
	Latency           Latency `json:"latency_ms"`
}

// Timeline is the run in equal columns of time from its start, warm-up included.
type Timeline struct {
	StepSeconds int `json:"step_s"`
	// Demand is first-attempt RU over the budget, by partition and then column: above 1 is over budget.
	Demand            [][]float64 `json:"demand"`
	Requests          []int64     `json:"requests"`
	ThrottledRequests []int64     `json:"throttled_requests"`
	// PartitionsPerRow is set where there are too many to list. Each row is then the maximum of so many neighbours.
	PartitionsPerRow int `json:"partitions_per_row,omitempty"`
}

// Wire accounts for the requests of a live run. The first three add up to Figures.Requests.
type Wire struct {
	// Forwarded requests reached the server.
	Forwarded int64 `json:"forwarded"`
	// AnsweredLocally are the requests of a fan-out that the governor admitted and answered itself.
	AnsweredLocally int64 `json:"answered_locally"`
	// Refused requests were turned away by the governor.
	Refused int64 `json:"refused"`
	// ServerThrottled are the forwarded requests that the server answered with 429.
	ServerThrottled int64 `json:"server_throttled"`
	// Warmup and Loading count the requests that reached the server outside the measured phases.
	Warmup  int64 `json:"warmup"`
	Loading int64 `json:"loading"`
	// FurtherPages reached the server because it cut a governed query into more pages than the service would.
	FurtherPages int64 `json:"further_pages,omitempty"`
	// FeedReads asked the server for its change feed.
	FeedReads int64 `json:"feed_reads,omitempty"`
}

// ThrottledShare is the 429 rate: throttled requests over all requests.
func (f *Figures) ThrottledShare() float64 {
	return Ratio(float64(f.ThrottledRequests), float64(f.Requests))
}

// FailedShare is the share of operations that failed.
func (f *Figures) FailedShare() float64 {
	return Ratio(float64(f.FailedOperations), float64(f.Operations))
}

// RUPerOperation is what an operation costs when it is served, so that throttling does not make a key look cheap.
func (f *Figures) RUPerOperation() float64 {
	return Ratio(f.DemandRU, float64(f.Operations))
}

// RUPerOperation is that of one kind of operation.
func (f *OperationFigures) RUPerOperation() float64 { return Ratio(f.DemandRU, float64(f.Operations)) }

// Ratio is part over whole, and 0 without a whole.
func Ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// DecodeHistogram returns nil for a latency without samples.
func DecodeHistogram(l Latency) (*hdrhistogram.Histogram, error) {
	if l.Histogram == "" {
		return nil, nil
	}
	return hdrhistogram.Decode([]byte(l.Histogram))
}
