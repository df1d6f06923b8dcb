package reports

import (
	"encoding/xml"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"
	"github.com/rivo/uniseg"
)

func TestTheReportSaysWhatAReviewNeeds(t *testing.T) {
	withSlack := sample(ordinary)
	withSlack.Keys[2].Sizing.PassesWithSlack, withSlack.Keys[2].Exit.Hours = true, nil
	withSlack.Keys[1].Sizing.SplitTo = 7
	for r, parts := range map[*Result][]string{
		sample(ordinary): {"Every figure is modelled", "15 indexed values", "yet 4", "“global-spring-event” draws 93%", "loadgen advise",
			"passes in 13 of 20 placements", "Create at 30,000 RU/s, then lower to 18,000", "$1,051", "$1,577", "$9,210", "730 hours",
			"200 million items to bucketed would take 11.1 hours", "20 GB limit", "p99 limit 250 ms", "10.8% against 5.31%", "loadgen run --target model", "distinct: 500"},
		withSlack:                {"14% slack", "would never catch up", "splits them into 7", "7 partitions"},
		governedSample(ordinary): {"modelled at full size", "Live run at 5% of the load", "counted from the governor", "99.8 of an intended 100", "timeout (1)"},
		measuredSample(ordinary): {"were measured on https://fabrikam-prod", "On this container, measured", "the model's prediction", "{ru: 10.65}"},
		bareSample():             {"Incomplete run", "interrupted after 12 s", "blank cell, are all one logical partition"},
	} {
		wantParts(t, html.UnescapeString(render(t, writeHTML, r)), parts...)
	}
	if page := render(t, writeHTML, sample(ordinary)); strings.Contains(page, ">measured<") {
		t.Error("a run on the model shows a figure as measured")
	}
	if page := render(t, writeHTML, bareSample()); strings.Contains(page, "no amount") || strings.Contains(page, ">never<") {
		t.Error("a figure that was not worked out reads as none")
	}
}

func TestReportSize(t *testing.T) {
	if size := len(render(t, writeHTML, governedSample(shape{keys: 6, partitions: 20, columns: 240, operations: 8}))); size > 500_000 {
		t.Errorf("an ordinary report has %d bytes", size)
	}
	// Noise is the worst case: no two neighbouring cells merge.
	r, random := governedSample(shape{keys: 32, partitions: 1, columns: 240, operations: 64}), rand.New(rand.NewPCG(5, 6))
	for i := range r.Keys {
		k := &r.Keys[i]
		rename(r, i, fmt.Sprint(strings.Repeat("long-name-", 6), i))
		k.Timeline.Demand = make([][]float64, 2000)
		for first := 0; first < 2000; first += 63 {
			row := make([]float64, 240)
			for column := range row {
				row[column] = 2.2 * random.Float64() * random.Float64()
			}
			copy(k.Timeline.Demand[first:], slices.Repeat([][]float64{row}, 63))
		}
	}
	if size := len(render(t, writeHTML, r)); size > 3_000_000 {
		t.Errorf("the largest report has %d bytes", size)
	}
}

func TestThePeakIsNotDilutedByQuietMinutes(t *testing.T) {
	timeline := Timeline{StepSeconds: 10, Demand: [][]float64{slices.Repeat([]float64{0.2}, 126), make([]float64, 126)}}
	copy(timeline.Demand[1], slices.Repeat([]float64{9}, 6))
	copy(timeline.Demand[1][120:], slices.Repeat([]float64{2}, 6))
	got := peakOf(timeline, []Phase{{Name: "warm", EndSeconds: 60, Warmup: true}, {Name: "day", StartSeconds: 60, EndSeconds: 1260}})
	if got.partition != 1 || Percent(got.hottest) != "200%" || Percent(got.average) != "110%" {
		t.Errorf("got %+v", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	all := outputs(t, hostileSample())
	for _, form := range []string{".html", ".md", ".xml", ".hlog", "terminal"} {
		if strings.ContainsFunc(all[form], func(c rune) bool { return c != '\n' && isControl(c) }) {
			t.Errorf("%s holds a control character", form)
		}
	}
	for form, markup := range map[string][]string{
		".html": {"<script", "ZgotmplZ", `]]>`}, ".xml": {"<script", "]]>"}, ".md": {"<script", "*a*", "[b](c)", "@d", " `e`", "J|"},
	} {
		for _, mark := range markup {
			if strings.Contains(all[form], mark) {
				t.Errorf("%s holds %q", form, mark)
			}
		}
	}
	wantParts(t, html.UnescapeString(all[".html"]), Printable(hostile))
	var file junitFile
	must(0, xml.Unmarshal([]byte(all[".xml"]), &file))
	if file.Name != Printable(hostile) {
		t.Errorf("JUnit names the suite %q", file.Name)
	}
}

func TestMarkdownTableHasARowForEachKey(t *testing.T) {
	wantParts(t, render(t, writeMarkdown, sample(ordinary)),
		"**bucketed is the best key:**", "| Key | Result | 429 rate |", "| bucketed | pass, best | 0% |", "| by-board | **fail** |", "- **by-board:** Partition 1")
	wantParts(t, render(t, writeMarkdown, bareSample()), "> **Incomplete run.**")
}

func TestTerminalFitsAndAligns(t *testing.T) {
	r := crowdedSample()
	rowWidths := map[int]int{}
	for line := range strings.SplitSeq(render(t, WriteTerminal, r), "\n") {
		width := uniseg.StringWidth(line)
		if width > terminalWidth {
			t.Errorf("%d columns: %s", width, line)
		}
		if strings.Contains(line, "  pass ") || strings.Contains(line, "  FAIL ") {
			rowWidths[width]++
		}
	}
	if len(rowWidths) != 1 || rowWidths[terminalWidth] != len(r.Keys) {
		t.Errorf("rows by width: %v", rowWidths)
	}
}

func TestJUnitFailsOnlyTheGate(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*Result)
		failing []string
		errors  int
	}{
		"some key passes":       {change: func(*Result) {}},
		"the chosen key passes": {change: func(r *Result) { r.Verdict.Chosen = new("by-player") }},
		"the chosen key fails":  {func(r *Result) { r.Verdict.Chosen = new("by-day") }, []string{"leaderboard", "leaderboard.by-day"}, 0},
		"no key passes":         {noKeyPasses, []string{"leaderboard", "leaderboard.by-board", "leaderboard.by-day"}, 0},
		"not valid":             {func(r *Result) { r.Valid = false }, nil, 1},
		"incomplete":            {func(r *Result) { noKeyPasses(r); r.Complete = false }, nil, 1},
	} {
		r := sample(ordinary)
		c.change(r)
		var file junitFile
		must(0, xml.Unmarshal([]byte(render(t, writeJUnit, r)), &file))
		var failing []string
		for _, testCase := range file.Suite.Cases {
			if testCase.Failure != nil {
				failing = append(failing, testCase.Class)
			}
		}
		const limits = 10
		if file.Failures != len(failing) || !slices.Equal(slices.Compact(failing), c.failing) || file.Errors != c.errors || file.Tests != 2+limits*len(r.Keys) {
			t.Errorf("%s: %+v, failing %v", name, file.junitCounts, failing)
		}
	}
}

func TestTheLibraryReadsTheHistogramLogBack(t *testing.T) {
	r := hostileSample()
	reader := hdrhistogram.NewHistogramLogReader(strings.NewReader(render(t, writeHistogramLog, r)))
	for _, k := range r.Keys {
		for _, run := range []keyRun{{"modelled", &k.Figures}, {"measured", k.Live}, {"modelled-at-scale", k.ModelAtScale}} {
			for _, phase := range run.ByPhase {
				got := must(reader.NextIntervalHistogram())
				name, from, _ := strings.Cut(got.Tag(), "/")
				if must(url.PathUnescape(name)) != k.Name || from != string(run.source) {
					t.Errorf("tag %q, want %q of %q", got.Tag(), run.source, k.Name)
				}
				if got.StartTimeMs() != int64(1000*phase.StartSeconds) || got.EndTimeMs() != int64(1000*phase.EndSeconds) ||
					toMillis(got.ValueAtPercentile(99)) != phase.Latency.P99 {
					t.Errorf("%s: the interval differs from phase %s", got.Tag(), phase.Name)
				}
			}
		}
	}
	if must(reader.NextIntervalHistogram()) != nil {
		t.Error("the log holds an interval too many")
	}
}
