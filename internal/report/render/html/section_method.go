package html

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// runFacts identify the run.
func runFacts(r *result.Result) []prose.Fact {
	s, c := r.Scenario, r.Scenario.Container
	container := list.NonEmpty(prose.ContainerText(c), format.ShortName(c.Consistency)+" consistency",
		format.Quantity(max(c.Regions, 1), "region"))
	if c.Burst {
		container = append(container, "burst capacity")
	}
	if c.Slack > 0 {
		container = append(container, format.Percent(c.Slack)+" slack")
	}
	term := "Container"
	if result.HasDesigns(r) {
		term = "A container's defaults"
	}
	facts := []prose.Fact{
		{Term: term, Text: strings.Join(container, ", ")},
		{Term: "Seed", Text: fmt.Sprint(s.Seed)},
		{Term: "Load", Text: format.Multiple(s.Load) + " the scenario's rates"},
		{Term: "Traffic growth", Text: trafficGrowthText(s)},
		{Term: "Target", Text: strings.Join(list.NonEmpty(string(r.Target.Kind), r.Target.Endpoint, r.Target.Release),
			", ")},
		{Term: "Image", Text: r.Target.Image},
		{Term: "Scenario digest", Text: s.Digest},
		{Term: "Version", Text: fmt.Sprintf("loadgen %s, result format %d, model revision %d",
			r.Run.ToolVersion, r.Version, r.ModelRevision)},
	}
	if r.Run.StartedAt != nil {
		facts = append(facts, prose.Fact{Term: "Started", Text: r.Run.StartedAt.UTC().Format(time.RFC3339)})
	}
	return slices.DeleteFunc(facts, func(f prose.Fact) bool { return f.Text == "" })
}

func trafficGrowthText(s result.Scenario) string {
	if s.TrafficGrowth == 0 || s.TrafficGrowth == 1 {
		return ""
	}
	return format.Multiple(s.TrafficGrowth) + " in " + format.Days(s.HorizonDays)
}

// assumption is a group of the model's rules, by what they rest on.
type assumption struct {
	Basis string
	Rules []string
}

var assumptions = []assumption{
	{"Documented by Microsoft", []string{
		"A key value's hash, the one in the SDKs, places it on a physical partition.",
		"Each physical partition gets an equal part of the throughput, whatever its range or data, " +
			"and answers 429 beyond it.",
		"A physical partition serves at most 10,000 RU/s (serverless: 5,000) and holds 50 GB. " +
			"A logical partition holds 20 GB.",
		"A new container has one partition for each 6,000 RU/s manual or 10,000 autoscale. " +
			"Lowering the throughput keeps them.",
		"Under a hierarchical key, a first-level value stays on one partition until that holds 50 GB.",
		"The .NET, Java, Python and JavaScript SDKs retry a 429 nine times, within 30 s of waiting.",
		"Unthrottled latency has a median of 4 ms for reads and 5 ms for writes, and a p99 under 10 ms.",
		"The default prices are US list prices from 2022.",
	}},
	{"Seen by someone on the service", []string{
		"Requests larger than a partition's budget do run, and waits of 500 and 2,238 ms have been reported.",
		"In the one published experiment that we found (mijailovic.net/2020/07/25/cosmosdb-throughput), " +
			"a container of 21,000 RU/s with ranges of 50, 25 and 25% throttled 5.31% of requests. " +
			"That partition served about 14% over its share.",
	}},
	{"Ours", []string{
		"The throttling rule, since Azure's is not published: a partition's balance gains its budget each second, " +
			"up to twice that, and a request is admitted while the balance is above zero.",
		"That rule misses the published experiment: it gives 10.8% against 5.31%. " +
			"It finds the right partition and errs on the safe side. " +
			"A slack of 14% fits that one run and proves nothing, so the default is none.",
		"A new container cuts the hash range into equal parts.",
		"Charges are a fit to published measurements, unless the scenario gives its own. " +
			"We found none for patches or aggregates.",
		"Generated values hash differently from your real ones. So a plan must pass for 19 of 20 sets of hashes.",
	}},
}
