// Package result is the vocabulary that the model, the judge and the reports share: reasons, needs, bills, lives and
// merits, and the result file that holds them. It imports nothing of any of them.
//
// Package reports exports Result as an alias, so its fields keep their names and types for good.
package result

import (
	"slices"
	"time"

	"cosmos-loadgen/internal/note"
)

// FormatVersion is the version of the result file that this release writes.
const FormatVersion = 1

// ModelRevision counts the changes to the model's rules that move its figures.
const ModelRevision = 6

// Result is one scenario's run under all its keys.
type Result struct {
	// Version is 1. A file of a later one is refused.
	Version int `json:"version"`
	// ModelRevision names the rules that made the modelled figures.
	ModelRevision int      `json:"model_revision,omitempty"`
	Scenario      Scenario `json:"scenario"`
	// Valid is false when the measured figures decide nothing. Problems says why.
	Valid bool `json:"valid"`
	// Complete is false when the run was cut short.
	Complete bool     `json:"complete"`
	Problems []string `json:"problems,omitempty"`
	Target   Target   `json:"target"`
	Verdict  Verdict  `json:"verdict"`
	// Keys are in the scenario's order.
	Keys []Key `json:"keys"`
	Run  Run   `json:"run"`
	// Notes are what Problems, Scenario.Guesses, Scenario.Warnings and Target.Note put in words.
	Notes []note.Note `json:"notes,omitempty"`
	// Shard is set on one part of a run that several machines sent. Such a result has no verdict.
	Shard *Shard `json:"shard,omitempty"`
}

// Shard is what merging needs of one part of a run.
type Shard struct {
	// Index counts from 0.
	Index int `json:"index"`
	Count int `json:"count"`
	// Containers is a hash of the names of the database and its containers.
	Containers string `json:"containers"`
	// State is the shard's counts by window of time, for the release that wrote it. It holds no names or values.
	State    []byte `json:"state"`
	Checksum string `json:"checksum"`
}

// Run says how to repeat the run.
type Run struct {
	Label       string `json:"label,omitempty"`
	Command     string `json:"command"`
	ToolVersion string `json:"tool_version"`
	// StartedAt is absent on the model, whose files are the same bytes for the same seed.
	StartedAt  *time.Time `json:"started_at,omitempty"`
	Anonymized bool       `json:"anonymized,omitempty"`
}

// Scenario is what the reports need of the scenario file.
type Scenario struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Text is the scenario file as it was read or, after any Set, as those left it.
	Text string `json:"text"`
	// Set holds each PATH=VALUE that the command line changed.
	Set []string `json:"set,omitempty"`
	// Digest identifies the scenario's settings, whatever its comments and layout.
	Digest string `json:"digest"`
	Seed   uint64 `json:"seed"`
	// Load multiplied every rate.
	Load      float64   `json:"load"`
	Container Container `json:"container"`
	Phases    []Phase   `json:"phases"`
	Limits    Limits    `json:"limits"`
	// HorizonDays is 0 without a growth projection.
	HorizonDays float64 `json:"horizon_days,omitempty"`
	// TrafficGrowth is the multiple of today's traffic at the horizon.
	TrafficGrowth float64 `json:"traffic_growth,omitempty"`
	Prices        Prices  `json:"prices"`
	// Guesses are sentences about inputs that the scenario left to a default.
	Guesses []string `json:"guesses,omitempty"`
	// Guessed lists the settings that the scenario marks as guesses, such as "operations" or "items.size".
	Guessed []string `json:"guessed,omitempty"`
	// Warnings are sentences about settings that may not mean what their writer meant.
	Warnings []string `json:"warnings,omitempty"`
	// NamedValues are the field values that Text spells out, which anonymizing must replace.
	NamedValues []Value `json:"named_values,omitempty"`
}

// MissingOperations among the Guessed says that the operations lack much of the application's work.
const MissingOperations = "operations.missing"

// Container is the container that the scenario describes.
type Container struct {
	// Mode is manual, autoscale or serverless, or auto where each key's Plan has its own.
	Mode string `json:"mode"`
	// Throughput is 0 under serverless, and where it is Unstated.
	Throughput  float64 `json:"throughput"`
	Partitions  int     `json:"partitions"`
	Consistency string  `json:"consistency"`
	Burst       bool    `json:"burst"`
	Slack       float64 `json:"slack"`
	Regions     int     `json:"regions"`
	// ReadsElsewhere is the share of the reads that the busiest region, which a run plays, does not serve.
	ReadsElsewhere   float64 `json:"reads_elsewhere,omitempty"`
	WritesEverywhere bool    `json:"writes_everywhere,omitempty"`
	Zones            bool    `json:"zones,omitempty"`
	// Shared marks a Throughput that is the database's.
	Shared bool `json:"shared,omitempty"`
	// Scaling is per-partition, hottest or ScalingAtPeak.
	Scaling string `json:"scaling,omitempty"`
	// Unstated marks a scenario without a throughput. Each key is then judged on the container that it needs.
	Unstated bool `json:"unstated,omitempty"`
}

// ScalingAtPeak bills every hour of autoscale at the peak of the whole scenario. No scenario can ask for it.
const ScalingAtPeak = "peak"

// Phase is one stretch of the load.
type Phase struct {
	Name string `json:"name"`
	// Of names the phase whose curve this is a step of.
	Of           string  `json:"of,omitempty"`
	StartSeconds float64 `json:"start_s"`
	EndSeconds   float64 `json:"end_s"`
	Warmup       bool    `json:"warmup,omitempty"`
	Spike        bool    `json:"spike,omitempty"`
}

// Limits are what a key must keep to.
type Limits struct {
	Throttled float64  `json:"throttled"`
	Failed    float64  `json:"failed"`
	P99Millis *float64 `json:"p99_ms"`
	// LagSeconds is how far a copy may fall behind its source.
	LagSeconds *float64 `json:"lag_s,omitempty"`
}

// Prices are the rates that every cost was worked out from.
type Prices struct {
	Currency             string  `json:"currency"`
	ManualPer100RUHour   float64 `json:"manual_per_100_ru_hour"`
	AutoscalePer100RU    float64 `json:"autoscale_per_100_ru_hour"`
	ServerlessPerMillion float64 `json:"serverless_per_million_ru"`
	StoragePerGBMonth    float64 `json:"storage_per_gb_month"`
	// Discount is the share that comes off manual and autoscale throughput.
	Discount float64 `json:"discount,omitempty"`
}

// TargetKind is what the operations were sent to.
type TargetKind string

// The kinds of target.
const (
	TargetModel    TargetKind = "model"
	TargetEmulator TargetKind = "emulator"
	TargetEndpoint TargetKind = "endpoint"
	// TargetProxy marks an application's own requests to one container. Such a result has no verdict.
	TargetProxy TargetKind = "proxy"
)

// Throttle is where 429s and charges came from.
type Throttle string

// The sources of 429s.
const (
	ThrottleModel  Throttle = "model"
	ThrottleServer Throttle = "server"
)

// Target says where the figures came from.
type Target struct {
	Kind     TargetKind `json:"kind"`
	Throttle Throttle   `json:"throttle"`
	Scale    float64    `json:"scale"`
	// Endpoint is the URL of an endpoint target, without secrets.
	Endpoint string `json:"endpoint,omitempty"`
	Image    string `json:"image,omitempty"`
	// Release is the emulator's own name for its version.
	Release string `json:"release,omitempty"`
	// Note says why the run ended up on this target, when that was not asked for.
	Note string `json:"note,omitempty"`
	// Pace is how well the generator kept to its schedule in a live run.
	Pace *Pace `json:"pace,omitempty"`
	// Played is set where the live run was shorter than the scenario.
	Played *Played `json:"played,omitempty"`
}

// Played is the schedule of a shortened live run, which the live figures and the model's beside them follow.
type Played struct {
	Seconds float64 `json:"seconds"`
	// WholeSeconds is the length of the scenario, which the verdict rests on.
	WholeSeconds float64 `json:"whole_seconds"`
	Phases       []Phase `json:"phases"`
	// Busiest marks a run of the busiest stretch of each mix. Otherwise every phase was played in proportion.
	Busiest bool `json:"busiest,omitempty"`
}

// Pace compares a live run's sending with its schedule. Rates are operations a second for each key.
type Pace struct {
	IntendedRate     float64 `json:"intended_rate"`
	AchievedRate     float64 `json:"achieved_rate"`
	SendLagP99Millis float64 `json:"send_lag_p99_ms"`
}

// Basis is the kind of figure that a verdict rests on.
type Basis string

// The bases of a verdict.
const (
	BasisModel    Basis = "model"
	BasisMeasured Basis = "measured"
)

// Verdict is the comparison's answer.
type Verdict struct {
	Basis Basis `json:"basis"`
	// Best is nil if no key passes.
	Best *string `json:"best"`
	// Ties are the close calls: the other passing keys that score within 5% of the best key, storage aside.
	Ties []string `json:"ties"`
	// Chosen is the key that decides the exit status, if one does.
	Chosen *string `json:"chosen"`
	// Ranking holds the passing keys, best first.
	Ranking []string `json:"ranking"`
	// Failing holds the others, the nearest to passing first.
	Failing []string `json:"failing,omitempty"`
	// RankedBy is what each key's Merit counts as its cost.
	RankedBy Measure `json:"ranked_by"`
	// DecidedBy is what put the best key ahead of the next. Files of the model's first revision lack it.
	DecidedBy Criterion `json:"decided_by,omitempty"`
	// OtherMode and WhatIfs are modelled, whatever the Basis.
	OtherMode *OtherMode `json:"other_mode,omitempty"`
	WhatIfs   []WhatIf   `json:"what_ifs,omitempty"`
	// Flips are the guesses that would make another key the best, if they were off by up to a factor of four.
	Flips []Flip `json:"flips,omitempty"`
}

// Name is the stem of the result's file names, before it is made safe for a file system.
func (r *Result) Name() string {
	if r.Run.Label == "" {
		return r.Scenario.Name
	}
	return r.Scenario.Name + "-" + r.Run.Label
}

// Note adds to the notes.
func (r *Result) Note(notes ...note.Note) { r.SetNotes(slices.Concat(r.Notes, notes)) }

// SetNotes replaces the notes, and the sentences that follow from them.
func (r *Result) SetNotes(notes []note.Note) {
	r.Notes = notes
	r.Problems = note.Sentences(note.Problem.Among(notes))
	r.Scenario.Guesses = note.Sentences(note.Guess.Among(notes))
	r.Scenario.Warnings = note.Sentences(note.Warning.Among(notes))
	r.Target.Note = note.Join(note.Target.Among(notes))
}

// Key returns the key of that name, or nil.
func (r *Result) Key(name string) *Key {
	for i := range r.Keys {
		if r.Keys[i].Name == name {
			return &r.Keys[i]
		}
	}
	return nil
}

// Passed reports whether the gate holds: the chosen key passes or, with none chosen, some key does.
func (r *Result) Passed() bool {
	if r.Verdict.Chosen == nil {
		return r.Verdict.Best != nil
	}
	chosen := r.Key(*r.Verdict.Chosen)
	return chosen != nil && chosen.Pass
}
