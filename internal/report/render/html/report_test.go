package html

import (
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

func TestTheReportSaysWhatAReviewNeeds(t *testing.T) {
	withSlack := sample.New(sample.Ordinary)
	withSlack.Keys[2].Sizing.PassesWithSlack, withSlack.Keys[2].Exit.Hours = true, nil
	withSlack.Keys[1].Sizing.SplitTo = 7
	for r, parts := range map[*result.Result][]string{
		sample.New(sample.Ordinary): {"Every figure is modelled", "15 indexed values", "yet 4",
			"“global-spring-event” draws 93%", "loadgen advise",
			">13 of 20<", "create it at 30,000 RU/s and then set 18,000", "$1,051", "$1,577",
			"$9,210", "730 hours",
			"200 million items to bucketed would take 11.1 hours", "20 GB limit", "p99 limit 250 ms",
			"10.8% against 5.31%", "loadgen run --target model", "distinct: 500"},
		withSlack: {"14% slack", "would never catch up", "splits them into 7", "7 partitions"},
		sample.Governed(sample.Ordinary): {"modelled at full size", "Live run at 5% of the load",
			"counted from the governor", "99.8 of an intended 100", "timeout (1)"},
		sample.Measured(sample.Ordinary): {"were measured on https://fabrikam-prod", "on 3 partitions, measured",
			"the model's prediction", "{ru: 10.65}"},
		sample.Bare(): {"Incomplete run", "interrupted after 12 s",
			"blank cell, are all one logical partition"},
	} {
		sample.WantParts(t, html.UnescapeString(sample.Render(t, WriteReport, r)), parts...)
	}
	if page := sample.Render(t, WriteReport, sample.New(sample.Ordinary)); strings.Contains(page, ">measured<") {
		t.Error("a run on the model shows a figure as measured")
	}
	if page := sample.Render(t, WriteReport, sample.Bare()); strings.Contains(page, "no amount") ||
		strings.Contains(page, ">never<") {
		t.Error("a figure that was not worked out reads as none")
	}
}

func TestReportSize(t *testing.T) {
	if size := len(sample.Render(t, WriteReport,
		sample.Governed(sample.Shape{Keys: 6, Partitions: 20, Columns: 240, Operations: 8}))); size > 500_000 {
		t.Errorf("an ordinary report has %d bytes", size)
	}
	// Noise is the worst case: no two neighbouring cells merge.
	r, random := sample.Governed(sample.Shape{Keys: 32, Partitions: 1, Columns: 240,
		Operations: 64}), rand.New(rand.NewPCG(5, 6))
	for i := range r.Keys {
		k := &r.Keys[i]
		sample.Rename(r, i, fmt.Sprint(strings.Repeat("long-name-", 6), i))
		k.Timeline.Demand = make([][]float64, 2000)
		for first := 0; first < 2000; first += 63 {
			row := make([]float64, 240)
			for column := range row {
				row[column] = 2.2 * random.Float64() * random.Float64()
			}
			copy(k.Timeline.Demand[first:], slices.Repeat([][]float64{row}, 63))
		}
	}
	if size := len(sample.Render(t, WriteReport, r)); size > 3_000_000 {
		t.Errorf("the largest report has %d bytes", size)
	}
}

func TestThePeakIsNotDilutedByQuietMinutes(t *testing.T) {
	timeline := result.Timeline{StepSeconds: 10,
		Demand: [][]float64{slices.Repeat([]float64{0.2}, 126), make([]float64, 126)}}
	copy(timeline.Demand[1], slices.Repeat([]float64{9}, 6))
	copy(timeline.Demand[1][120:], slices.Repeat([]float64{2}, 6))
	got := timelinePeak(timeline,
		[]result.Phase{{Name: "warm", EndSeconds: 60, Warmup: true}, {Name: "day", StartSeconds: 60, EndSeconds: 1260}})
	if got.partition != 1 || format.Percent(got.hottest) != "200%" || format.Percent(got.average) != "110%" {
		t.Errorf("got %+v", got)
	}
}
