// Package sample makes up results for the tests of the reports.
package sample

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/report/migrate"
	"cosmos-loadgen/internal/result"
)

// Shape is the size of a made-up result. Its figures are plausible, and come from no run.
type Shape struct{ Keys, Partitions, Columns, Operations int }

// Ordinary is the size of a typical result.
var Ordinary = Shape{Keys: 4, Partitions: 3, Columns: 35, Operations: 4}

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

// Text is a key value that is a string.
func Text(s string) result.Value { return result.Value(strconv.Quote(s)) }

// New is a result of the first release. It has failing keys at the even places and passing ones at the odd places.
func New(s Shape) *result.Result {
	random := rand.New(rand.NewPCG(1, 2))
	seconds := float64(s.Columns)
	r := &result.Result{
		Version: result.FormatVersion, Valid: true, Complete: true,
		Scenario: result.Scenario{
			Name: "leaderboard", Description: "One viral board takes most of the writes.", Text: sampleScenario,
			Digest: "5f1c09ab", Seed: 1, Load: 1,
			Container: result.Container{Mode: "autoscale", Throughput: 10000 * float64(s.Partitions),
				Partitions: s.Partitions, Consistency: "session", Regions: 1},
			Phases: []result.Phase{
				{Name: "warm-up", EndSeconds: seconds / 7, Warmup: true},
				{Name: "ramp", StartSeconds: seconds / 7, EndSeconds: seconds * 3 / 7},
				{Name: "viral", StartSeconds: seconds * 3 / 7, EndSeconds: seconds},
			},
			Limits: result.Limits{Throttled: 0.05, Failed: 0.001, P99Millis: new(250.0)}, HorizonDays: 1095,
			Prices: result.Prices{Currency: "USD", ManualPer100RUHour: 0.008, AutoscalePer100RU: 0.012,
				ServerlessPerMillion: 0.25, StoragePerGBMonth: 0.25},
			Guesses:     []string{"Each item has 15 indexed values."},
			NamedValues: []result.Value{Text("global-spring-event")},
		},
		Target:  result.Target{Kind: result.TargetModel, Throttle: result.ThrottleModel, Scale: 1},
		Verdict: result.Verdict{Basis: result.BasisModel, Ties: []string{}},
		Run:     result.Run{Command: "loadgen run --target model scenarios/leaderboard.yaml", ToolVersion: "1.0.0"},
	}
	for i := range s.Keys {
		k := result.Key{Name: fmt.Sprint("key-", i), Expression: fmt.Sprintf("{leaderboardId}-{hash(matchId, %d)}", i),
			Paths: []string{"/pk"}, Pass: i%2 == 1, Atomic: true}
		if i < 4 {
			k.Name = []string{"by-board", "bucketed", "by-day", "by-player"}[i]
			k.Expression = []string{"/leaderboardId", "{leaderboardId}-{hash(matchId, 32)}",
				"{leaderboardId}_{day(createdAt)}", "/playerId"}[i]
		}
		k.Figures = sampleFigures(random, s, r.Scenario.Phases, !k.Pass, 5)
		addSizing(&k, i, s.Partitions)
		if k.Pass {
			r.Verdict.Ranking = append(r.Verdict.Ranking, k.Name)
		}
		r.Keys = append(r.Keys, k)
	}
	if len(r.Verdict.Ranking) > 0 {
		r.Verdict.Best = new(r.Verdict.Ranking[0])
	}
	migrate.Result(r)
	return r
}

func addSizing(k *result.Key, i, partitions int) {
	needed := 15000 + 3000*float64(i)
	need := result.Need{RUNeeded: &needed, Partitions: &partitions, CreateAt: 30000,
		Cost: &result.Cost{Manual: needed * 0.0584, Autoscale: needed * 0.0876, AutoscaleIdle: needed * 0.00876,
			Serverless: new(9210.0), Storage: 0.5}}
	later := need
	later.RUNeeded, later.Partitions = new(needed*3), new(110)
	k.Sizing, k.Luck = &result.Sizing{Need: need, Headroom: new(1.62)}, &result.Luck{Passes: 20, Placements: 20}
	k.Growth = &result.Growth{LargestValue: []result.Value{Text("player-7")}, Curve: []result.GrowthPoint{{Day: 0,
		GB: 0.01}, {Day: 90, GB: 9 / float64(1+i*i)}, {Day: 1095, GB: 9 / float64(1+i*i)}},
		TotalGB: 5222, StoragePartitions: 105, Horizon: &later}
	if k.Pass {
		if i == 3 {
			k.Luck.Passes = 13
		}
		return
	}
	hot, partition := []result.Value{Text("global-spring-event")}, new(partitions/2)
	k.Reasons = []result.Reason{
		{Code: result.ReasonThrottled, Phase: "ramp", Partition: partition, Value: 0.12, Limit: 0.05},
		{Code: result.ReasonFailed, Phase: "viral", Operation: "submit", Value: 0.21, Limit: 0.001},
		{Code: result.ReasonThrottled, Phase: "viral", Partition: partition, Value: 0.498, Limit: 0.05},
	}
	k.Sizing.Headroom, k.Luck.Passes = new(0.52), 0
	k.Exit = &result.Exit{To: "bucketed", Hours: new(11.1), Throughput: 60000, Items: 2e8, RU: 2.1e9, Cost: 53.28}
	if i%4 == 0 {
		k.Sizing.Need = result.Need{Obstacle: &result.Obstacle{Kind: result.ObstacleValue, Value: hot, Phase: "viral",
			RUPerSecond: 19200, Ceiling: 10000}}
		k.Reasons = append(k.Reasons, result.Reason{Code: result.ReasonStorage, HotValue: hot, Value: 4.2, Limit: 1095})
		k.Growth.DaysToLimit, k.Growth.LargestValue, k.Growth.Horizon = new(4.2), hot, new(k.Sizing.Need)
		k.Growth.Curve = []result.GrowthPoint{{Day: 0, GB: 1.5}, {Day: 1095, GB: 4178}}
	}
}

func sampleFigures(random *rand.Rand, s Shape, phases []result.Phase, hot bool, medianMillis float64) result.Figures {
	f := result.Figures{Operations: 52500, Requests: 61200, RU: 560000, DemandRU: 560000 + 90000*random.Float64(),
		Budget: 10000, Utilization: 0.61,
		FanOutShare: 0.14, Latency: sampleLatency(random, medianMillis, hot),
		Partitions: make([]result.Partition, s.Partitions),
		HotValues:  []result.HotValue{{Value: []result.Value{Text("player-7")}, EPK: "0A11", Share: 0.03}},
		Timeline: result.Timeline{StepSeconds: 1, Requests: make([]int64, s.Columns),
			ThrottledRequests: make([]int64, s.Columns)}}
	if hot {
		f.FailedOperations, f.ThrottledRequests, f.Utilization = 9100, 26000+random.Int64N(4000), 0.333
		f.HotValues[0] = result.HotValue{Value: []result.Value{Text("global-spring-event")},
			EPK: "17D35DD6C45D1BCBD7025DECCB856DF7", Partition: s.Partitions / 2, Share: 0.93}
	}
	for partition := range s.Partitions {
		row := make([]float64, s.Columns)
		for column := range row {
			load := min(1, max(0.25, 2.3*float64(column)/float64(s.Columns))) * (0.9 + 0.2*random.Float64())
			demand := 0.7 * load
			if hot && partition == s.Partitions/2 {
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
		f.ByPhase = append(f.ByPhase, result.PhaseFigures{Name: phase.Name, StartSeconds: phase.StartSeconds,
			EndSeconds: phase.EndSeconds, Latency: f.Latency})
	}
	for i := range s.Operations {
		op := result.OperationFigures{Name: fmt.Sprint("query-", i), Kind: "query", Route: result.RouteAll,
			Operations: 1000, RU: 9000, DemandRU: 9000, Visits: 3}
		if i == 0 {
			op = result.OperationFigures{Name: "submit", Kind: "create", Route: result.RoutePoint, Operations: 40000,
				FailedOperations: f.FailedOperations,
				RU:               10.65 * float64(40000-f.FailedOperations), DemandRU: 426000, Visits: 1}
		} else if hot == (i%2 == 0) {
			op.Route, op.Visits, op.RU, op.DemandRU = result.RouteSingle, 1, 3000, 3000
		}
		f.ByOperation = append(f.ByOperation, op)
	}
	return f
}

func sampleLatency(random *rand.Rand, medianMillis float64, retries bool) result.Latency {
	h := hdrhistogram.New(1, 120e6, 2)
	for range 3000 {
		ms := medianMillis * math.Exp(0.25*random.NormFloat64())
		if retries && random.Float64() < 0.3 {
			ms += 1500 * random.ExpFloat64()
		}
		Must(0, h.RecordValue(int64(1000*ms)))
	}
	return result.Latency{P50: toMillis(h.ValueAtPercentile(50)), P99: toMillis(h.ValueAtPercentile(99)),
		P999: toMillis(h.ValueAtPercentile(99.9)), Max: toMillis(h.Max()),
		Histogram: string(Must(h.Encode(hdrhistogram.V2CompressedEncodingCookieBase)))}
}

// Governed adds a scaled live run on the emulator.
func Governed(s Shape) *result.Result {
	r, random := New(s), rand.New(rand.NewPCG(3, 4))
	r.Target = result.Target{Kind: result.TargetEmulator, Throttle: result.ThrottleModel, Scale: 0.05,
		Release: "EN20261123", Pace: &result.Pace{IntendedRate: 100, AchievedRate: 99.8, SendLagP99Millis: 1.2},
		Image: "mcr.microsoft.com/cosmosdb/linux/azure-cosmos-emulator:vnext-latest"}
	r.Run.StartedAt = new(time.Date(2026, 3, 30, 12, 0, 0, 0, time.UTC))
	for i := range r.Keys {
		k := &r.Keys[i]
		k.Live = new(sampleFigures(random, s, r.Scenario.Phases, !k.Pass, 14))
		k.Live.Wire, k.Live.Errors = &result.Wire{Forwarded: 30000, AnsweredLocally: 5200,
			Refused: k.Live.ThrottledRequests, Warmup: 125, Loading: 900}, map[string]int64{"500": 2, "timeout": 1}
		k.ModelAtScale = new(sampleFigures(random, s, r.Scenario.Phases, !k.Pass, 5))
	}
	return r
}

// Measured is a run that an account throttled.
func Measured(s Shape) *result.Result {
	r := Governed(s)
	r.Verdict.Basis = result.BasisMeasured
	r.Target = result.Target{Kind: result.TargetEndpoint, Throttle: result.ThrottleServer, Scale: 1,
		Endpoint: "https://fabrikam-prod.documents.azure.com:443/", Pace: r.Target.Pace}
	for i := range r.Keys {
		k := &r.Keys[i]
		k.Figures, k.Predicted, k.Live, k.ModelAtScale = *k.Live, k.ModelAtScale, nil, nil
	}
	return r
}

// Rename renames a key, in the verdict too.
func Rename(r *result.Result, i int, name string) {
	old := r.Keys[i].Name
	r.Keys[i].Name = name
	if at := slices.Index(r.Verdict.Ranking, old); at >= 0 {
		r.Verdict.Ranking[at] = name
		r.Verdict.Best = new(r.Verdict.Ranking[0])
	}
}

// Crowded has twelve keys, 500 partitions, and long and non-Latin names.
func Crowded() *result.Result {
	r := New(Shape{Keys: 12, Partitions: 500, Columns: 240, Operations: 6})
	r.Scenario.Name = "ランキング・春のイベント"
	Rename(r, 1, "テナント別・日付別")
	Rename(r, 2, "tenant_and_region_and_day_with_a_hash_of_the_order_number_in_32_buckets")
	Rename(r, 4, "по-клиенту")
	Rename(r, 5, "حسب-العميل")
	r.Verdict.Chosen = new(r.Keys[2].Name)
	return r
}

// HostileText would break out of each of our formats if it were not escaped.
const HostileText = "<script>alert(1)</script>\x1b[2J|*a*, [b](c) @d `e`\n]]>\"'\u202e/../&amp;"

// Hostile has hostile in every text that a user or a server supplies.
func Hostile() *result.Result {
	r := Governed(Ordinary)
	s := &r.Scenario
	s.Name, s.Description, s.Text, s.Digest = HostileText, HostileText, HostileText, HostileText
	r.SetNotes([]note.Note{
		note.Guess.Plain(HostileText), note.Problem.Plain(HostileText), note.Target.Plain(HostileText),
	})
	s.Container.Mode, s.Container.Consistency = HostileText, HostileText
	s.Prices.Currency, s.Phases[2].Name = HostileText, HostileText
	r.Run.Command, r.Run.ToolVersion = HostileText, HostileText
	r.Target.Release = HostileText
	r.Target.Image, r.Target.Endpoint = HostileText, HostileText
	value := []result.Value{result.Value(Must(json.Marshal(HostileText)))}
	for i := range r.Keys {
		Rename(r, i, fmt.Sprint(HostileText, i))
		k := &r.Keys[i]
		k.Expression, k.HotValues[0].Value, k.Growth.LargestValue = HostileText, value, value
		k.Live.Errors[HostileText] = 1
		k.ByOperation[0].Name, k.ByOperation[0].Kind, k.ByOperation[0].Route = HostileText, HostileText, HostileText
		if !k.Pass {
			k.Exit.To = HostileText
			k.Reasons = append(k.Reasons, result.Reason{Code: HostileText, Phase: HostileText},
				result.Reason{Code: result.ReasonIDTwice, Fields: []string{HostileText}, Subject: HostileText})
		}
	}
	return r
}

// Bare is a run on one partition that was cut short before anything was worked out.
func Bare() *result.Result {
	r := New(Shape{Keys: 2, Partitions: 1, Columns: 35, Operations: 1})
	r.Complete, r.Scenario.HorizonDays = false, 0
	r.Note(note.Problem.Plain("The run was interrupted after 12 s."))
	for i := range r.Keys {
		k := &r.Keys[i]
		k.Sizing, k.Growth, k.Luck, k.Exit = nil, nil, nil, nil
		k.Reasons = slices.DeleteFunc(k.Reasons, func(r result.Reason) bool { return r.Code == result.ReasonStorage })
	}
	r.Keys[0].HotValues[0].Value = []result.Value{result.MissingValue}
	return r
}

// All are the results that every form must handle.
func All() map[string]*result.Result {
	return map[string]*result.Result{
		"ordinary": New(Ordinary), "governed": Governed(Ordinary), "measured": Measured(Ordinary),
		"crowded": Crowded(), "hostile": Hostile(), "bare": Bare(),
	}
}

func toMillis(micros int64) float64 { return float64(micros) / 1000 }

// Tiny is the smallest result with a failing and a passing key.
var Tiny = Shape{Keys: 2, Partitions: 2, Columns: 7, Operations: 1}

// NoKeyPasses leaves an Ordinary result only its failing keys.
func NoKeyPasses(r *result.Result) {
	r.Keys = []result.Key{r.Keys[0], r.Keys[2]}
	r.Verdict = result.Verdict{Basis: r.Verdict.Basis, RankedBy: r.Verdict.RankedBy}
}
