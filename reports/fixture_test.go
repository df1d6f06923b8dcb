package reports

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"
)

// shape is the size of a made-up result. Its figures are plausible, and come from no run.
type shape struct{ keys, partitions, columns, operations int }

var ordinary = shape{keys: 4, partitions: 3, columns: 35, operations: 4}

const sampleScenario = `# Traffic of Contoso's spring launch.
name: leaderboard
description: One viral board takes most of the writes.
container: {throughput: 30000, mode: autoscale}
items:
  fields:
    leaderboardId: {distinct: 500, hot: {global-spring-event: 80%}}
operations:
  submit: {kind: create, share: 100%}
`

func text(s string) Value { return Value(strconv.Quote(s)) }

// sample has failing keys at the even places and passing ones at the odd places.
func sample(s shape) *Result {
	random := rand.New(rand.NewPCG(1, 2))
	seconds := float64(s.columns)
	r := &Result{
		Version: FormatVersion, Valid: true, Complete: true,
		Scenario: Scenario{
			Name: "leaderboard", Description: "One viral board takes most of the writes.", Text: sampleScenario, Digest: "5f1c09ab", Seed: 1, Load: 1,
			Container: Container{Mode: "autoscale", Throughput: 10000 * float64(s.partitions), Partitions: s.partitions, Consistency: "session", Regions: 1},
			Phases: []Phase{
				{Name: "warm-up", EndSeconds: seconds / 7, Warmup: true},
				{Name: "ramp", StartSeconds: seconds / 7, EndSeconds: seconds * 3 / 7},
				{Name: "viral", StartSeconds: seconds * 3 / 7, EndSeconds: seconds},
			},
			Limits: Limits{Throttled: 0.05, Failed: 0.001, P99Millis: new(250.0)}, HorizonDays: 1095,
			Prices:      Prices{"USD", 0.008, 0.012, 0.25, 0.25},
			Guesses:     []string{"Each item has 15 indexed values."},
			NamedValues: []Value{text("global-spring-event")},
		},
		Target:  Target{Kind: TargetModel, Throttle: ThrottleModel, Scale: 1},
		Verdict: Verdict{Basis: BasisModel, Ties: []string{}},
		Run:     Run{Command: "loadgen run --target model scenarios/leaderboard.yaml", ToolVersion: "1.0.0"},
	}
	for i := range s.keys {
		k := Key{Name: fmt.Sprint("key-", i), Expression: fmt.Sprintf("{leaderboardId}-{hash(matchId, %d)}", i), Paths: []string{"/pk"}, Pass: i%2 == 1, Atomic: true}
		if i < 4 {
			k.Name = []string{"by-board", "bucketed", "by-day", "by-player"}[i]
			k.Expression = []string{"/leaderboardId", "{leaderboardId}-{hash(matchId, 32)}", "{leaderboardId}_{day(createdAt)}", "/playerId"}[i]
		}
		k.Figures = sampleFigures(random, s, r.Scenario.Phases, !k.Pass, 5)
		study(&k, i, s.partitions)
		if k.Pass {
			r.Verdict.Ranking = append(r.Verdict.Ranking, k.Name)
		}
		r.Keys = append(r.Keys, k)
	}
	if len(r.Verdict.Ranking) > 0 {
		r.Verdict.Best = new(r.Verdict.Ranking[0])
	}
	return r
}

func study(k *Key, i, partitions int) {
	needed := 15000 + 3000*float64(i)
	need := Need{RUNeeded: &needed, Partitions: &partitions, CreateAt: 30000,
		Cost: &Cost{Manual: needed * 0.0584, Autoscale: needed * 0.0876, AutoscaleIdle: needed * 0.00876, Serverless: new(9210.0), Storage: 0.5}}
	later := need
	later.RUNeeded, later.Partitions = new(needed*3), new(110)
	k.Sizing, k.Luck = &Sizing{Need: need, Headroom: new(1.62)}, &Luck{20, 20}
	k.Growth = &Growth{LargestValue: []Value{text("player-7")}, Curve: []GrowthPoint{{0, 0.01}, {90, 9 / float64(1+i*i)}, {1095, 9 / float64(1+i*i)}},
		TotalGB: 5222, StoragePartitions: 105, Horizon: &later}
	if k.Pass {
		if i == 3 {
			k.Luck.Passes = 13
		}
		return
	}
	hot, partition := []Value{text("global-spring-event")}, new(partitions/2)
	k.Reasons = []Reason{
		{Code: ReasonThrottled, Phase: "ramp", Partition: partition, Value: 0.12, Limit: 0.05},
		{Code: ReasonFailed, Phase: "viral", Operation: "submit", Value: 0.21, Limit: 0.001},
		{Code: ReasonThrottled, Phase: "viral", Partition: partition, Value: 0.498, Limit: 0.05},
	}
	k.Sizing.Headroom, k.Luck.Passes = new(0.52), 0
	k.Exit = &Exit{To: "bucketed", Hours: new(11.1), Throughput: 60000, Items: 2e8, RU: 2.1e9, Cost: 53.28}
	if i%4 == 0 {
		k.Sizing.Need = Need{Obstacle: &Obstacle{Kind: ObstacleValue, Value: hot, Phase: "viral", RUPerSecond: 19200, Ceiling: 10000}}
		k.Reasons = append(k.Reasons, Reason{Code: ReasonStorage, HotValue: hot, Value: 4.2, Limit: 1095})
		k.Growth.DaysToLimit, k.Growth.LargestValue, k.Growth.Horizon = new(4.2), hot, new(k.Sizing.Need)
		k.Growth.Curve = []GrowthPoint{{0, 1.5}, {1095, 4178}}
	}
}

func sampleFigures(random *rand.Rand, s shape, phases []Phase, hot bool, medianMillis float64) Figures {
	f := Figures{Operations: 52500, Requests: 61200, RU: 560000, DemandRU: 560000 + 90000*random.Float64(), Budget: 10000, Utilization: 0.61,
		FanOutShare: 0.14, Latency: sampleLatency(random, medianMillis, hot), Partitions: make([]Partition, s.partitions),
		HotValues: []HotValue{{Value: []Value{text("player-7")}, EPK: "0A11", Share: 0.03}},
		Timeline:  Timeline{StepSeconds: 1, Requests: make([]int64, s.columns), ThrottledRequests: make([]int64, s.columns)}}
	if hot {
		f.FailedOperations, f.ThrottledRequests, f.Utilization = 9100, 26000+random.Int64N(4000), 0.333
		f.HotValues[0] = HotValue{[]Value{text("global-spring-event")}, "17D35DD6C45D1BCBD7025DECCB856DF7", s.partitions / 2, 0.93}
	}
	for partition := range s.partitions {
		row := make([]float64, s.columns)
		for column := range row {
			load := min(1, max(0.25, 2.3*float64(column)/float64(s.columns))) * (0.9 + 0.2*random.Float64())
			demand := 0.7 * load
			if hot && partition == s.partitions/2 {
				demand = 1.9 * load
				f.Timeline.ThrottledRequests[column] = int64(2000 * max(0, 1-1/demand))
			} else if hot {
				demand = 0.1 * load
			}
			row[column], f.Timeline.Requests[column] = math.Round(100*demand)/100, 2000
		}
		f.Timeline.Demand = append(f.Timeline.Demand, row)
	}
	for _, phase := range phases[1:] {
		f.ByPhase = append(f.ByPhase, PhaseFigures{Name: phase.Name, StartSeconds: phase.StartSeconds, EndSeconds: phase.EndSeconds, Latency: f.Latency})
	}
	for i := range s.operations {
		op := OperationFigures{Name: fmt.Sprint("query-", i), Kind: "query", Route: RouteAll, Operations: 1000, RU: 9000, DemandRU: 9000, Visits: 3}
		if i == 0 {
			op = OperationFigures{Name: "submit", Kind: "create", Route: RoutePoint, Operations: 40000, FailedOperations: f.FailedOperations,
				RU: 10.65 * float64(40000-f.FailedOperations), DemandRU: 426000, Visits: 1}
		} else if hot == (i%2 == 0) {
			op.Route, op.Visits, op.RU, op.DemandRU = RouteSingle, 1, 3000, 3000
		}
		f.ByOperation = append(f.ByOperation, op)
	}
	return f
}

func sampleLatency(random *rand.Rand, medianMillis float64, retries bool) Latency {
	h := hdrhistogram.New(1, 120e6, 2)
	for range 3000 {
		ms := medianMillis * math.Exp(0.25*random.NormFloat64())
		if retries && random.Float64() < 0.3 {
			ms += 1500 * random.ExpFloat64()
		}
		must(0, h.RecordValue(int64(1000*ms)))
	}
	return Latency{toMillis(h.ValueAtPercentile(50)), toMillis(h.ValueAtPercentile(99)), toMillis(h.ValueAtPercentile(99.9)), toMillis(h.Max()),
		string(must(h.Encode(hdrhistogram.V2CompressedEncodingCookieBase)))}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// governedSample adds a scaled live run on the emulator.
func governedSample(s shape) *Result {
	r, random := sample(s), rand.New(rand.NewPCG(3, 4))
	r.Target = Target{Kind: TargetEmulator, Throttle: ThrottleModel, Scale: 0.05, Release: "EN20261123", Pace: &Pace{100, 99.8, 1.2},
		Image: "mcr.microsoft.com/cosmosdb/linux/azure-cosmos-emulator:vnext-latest"}
	r.Run.StartedAt = new(time.Date(2026, 3, 30, 12, 0, 0, 0, time.UTC))
	for i := range r.Keys {
		k := &r.Keys[i]
		k.Live = new(sampleFigures(random, s, r.Scenario.Phases, !k.Pass, 14))
		k.Live.Wire, k.Live.Errors = &Wire{Forwarded: 30000, AnsweredLocally: 5200, Refused: k.Live.ThrottledRequests, Warmup: 125, Loading: 900}, map[string]int64{"500": 2, "timeout": 1}
		k.ModelAtScale = new(sampleFigures(random, s, r.Scenario.Phases, !k.Pass, 5))
	}
	return r
}

// measuredSample is a run that an account throttled.
func measuredSample(s shape) *Result {
	r := governedSample(s)
	r.Verdict.Basis = BasisMeasured
	r.Target = Target{Kind: TargetEndpoint, Throttle: ThrottleServer, Scale: 1, Endpoint: "https://fabrikam-prod.documents.azure.com:443/", Pace: r.Target.Pace}
	for i := range r.Keys {
		k := &r.Keys[i]
		k.Figures, k.Predicted, k.Live, k.ModelAtScale = *k.Live, k.ModelAtScale, nil, nil
	}
	return r
}

func rename(r *Result, i int, name string) {
	old := r.Keys[i].Name
	r.Keys[i].Name = name
	if at := slices.Index(r.Verdict.Ranking, old); at >= 0 {
		r.Verdict.Ranking[at] = name
		r.Verdict.Best = new(r.Verdict.Ranking[0])
	}
}

// crowdedSample has twelve keys, 500 partitions, and long and non-Latin names.
func crowdedSample() *Result {
	r := sample(shape{keys: 12, partitions: 500, columns: 240, operations: 6})
	r.Scenario.Name = "ランキング・春のイベント"
	rename(r, 1, "テナント別・日付別")
	rename(r, 2, "tenant_and_region_and_day_with_a_hash_of_the_order_number_in_32_buckets")
	rename(r, 4, "по-клиенту")
	rename(r, 5, "حسب-العميل")
	r.Verdict.Chosen = new(r.Keys[2].Name)
	return r
}

// hostile would break out of each of our formats if it were not escaped.
const hostile = "<script>alert(1)</script>\x1b[2J|*a*, [b](c) @d `e`\n]]>\"'\u202e/../&amp;"

// hostileSample has hostile in every text that a user or a server supplies.
func hostileSample() *Result {
	r := governedSample(ordinary)
	s := &r.Scenario
	s.Name, s.Description, s.Text, s.Digest, s.Guesses = hostile, hostile, hostile, hostile, []string{hostile}
	s.Container.Mode, s.Container.Consistency, s.Prices.Currency, s.Phases[2].Name = hostile, hostile, hostile, hostile
	r.Problems, r.Run.Command, r.Run.ToolVersion = []string{hostile}, hostile, hostile
	r.Target.Note, r.Target.Release, r.Target.Image, r.Target.Endpoint = hostile, hostile, hostile, hostile
	value := []Value{Value(must(json.Marshal(hostile)))}
	for i := range r.Keys {
		rename(r, i, fmt.Sprint(hostile, i))
		k := &r.Keys[i]
		k.Expression, k.HotValues[0].Value, k.Growth.LargestValue, k.Live.Errors[hostile] = hostile, value, value, 1
		k.ByOperation[0].Name, k.ByOperation[0].Kind, k.ByOperation[0].Route = hostile, hostile, hostile
		if !k.Pass {
			k.Exit.To = hostile
			k.Reasons = append(k.Reasons, Reason{Code: hostile, Phase: hostile}, Reason{Code: ReasonIDTwice, Fields: []string{hostile}, Subject: hostile})
		}
	}
	return r
}

// bareSample is a run on one partition that was cut short before anything was worked out.
func bareSample() *Result {
	r := sample(shape{keys: 2, partitions: 1, columns: 35, operations: 1})
	r.Complete, r.Problems, r.Scenario.HorizonDays = false, []string{"The run was interrupted after 12 s."}, 0
	for i := range r.Keys {
		k := &r.Keys[i]
		k.Sizing, k.Growth, k.Luck, k.Exit = nil, nil, nil, nil
		k.Reasons = slices.DeleteFunc(k.Reasons, func(r Reason) bool { return r.Code == ReasonStorage })
	}
	r.Keys[0].HotValues[0].Value = []Value{MissingValue}
	return r
}

// samples are the results that every form must handle.
func samples() map[string]*Result {
	return map[string]*Result{
		"ordinary": sample(ordinary), "governed": governedSample(ordinary), "measured": measuredSample(ordinary),
		"crowded": crowdedSample(), "hostile": hostileSample(), "bare": bareSample(),
	}
}
