package html

import (
	"fmt"
	"html/template"
	"math"
	"slices"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/render/chart"
	"cosmos-loadgen/internal/result"
)

const plotHeight = 200

// latencyView is the latency and 429 charts of one run of all keys.
type latencyView struct {
	Plots      []plot
	Source     string
	Histograms []histogramView
	// Compared is set where each histogram carries the model's outline.
	Compared bool
	// Unthrottled stands for a chart of 429s that would be empty.
	Unthrottled bool
}

type histogramView struct {
	keyLabel
	Chart   template.HTML
	Figures string
}

func ownFigures(k *result.Key) *result.Figures { return &k.Figures }

// latencyViewOf charts the full-size model, unless the verdict is measured: liveViewOf has those charts.
func latencyViewOf(r *result.Result) latencyView {
	if result.VerdictSource(r) == result.Measured {
		return latencyView{}
	}
	runs := decodedRuns(r, ownFigures)
	axis := latencyAxis(r, runs)
	source := "modelled"
	if r.Target.Kind == result.TargetProxy {
		source = "measured"
	}
	plots := []plot{percentilePlot(r, runs, axis, source)}
	throttled := result.AnyKey(r, func(k result.Key) bool { return k.ThrottledRequests > 0 })
	if throttled {
		plots = slices.Insert(plots, 0, throttlePlot(r, r.Scenario.Phases, runs, throttleAxis(r, runs), "modelled"))
	}
	return latencyView{
		Plots: nonEmptyPlots(plots...), Source: source, Histograms: histograms(runs, nil, axis),
		Unthrottled: !throttled,
	}
}

func nonEmptyPlots(plots ...plot) []plot {
	return list.Where(plots, func(p plot) bool { return len(p.Legend) > 0 })
}

// decodedRun is one key's Figures, ready to chart. Its histogram is nil without samples.
type decodedRun struct {
	keyLabel
	*result.Figures
	histogram *hdrhistogram.Histogram
}

func decodedRuns(r *result.Result, pick func(*result.Key) *result.Figures) []decodedRun {
	var runs []decodedRun
	for _, k := range result.RankedKeys(r) {
		if f := pick(k); f != nil {
			run := decodedRun{keyLabel: labelOf(r, k), Figures: f}
			if h, _ := result.DecodeHistogram(f.Latency); h != nil &&
				h.TotalCount() > 0 { // Read has refused a damaged one
				run.histogram = h
			}
			runs = append(runs, run)
		}
	}
	return runs
}

func toMillis(micros int64) float64 { return float64(micros) / 1000 }

// latencyLimit is the scenario's limit on p99 or, without one, an operation's own that some key broke.
func latencyLimit(r *result.Result) *chart.Tick {
	if limit := r.Scenario.Limits.P99Millis; limit != nil {
		return &chart.Tick{At: *limit, Label: "p99 limit " + format.Millis(*limit)}
	}
	for i := range r.Keys {
		for _, reason := range r.Keys[i].Reasons {
			if reason.Code == result.ReasonLatency {
				operation := format.Shorten(format.Printable(reason.Operation), 20)
				return &chart.Tick{At: reason.Limit,
					Label: "p99 limit " + format.Millis(reason.Limit) + " for " + operation}
			}
		}
	}
	return nil
}

// latencyAxis holds every sample and the limit.
func latencyAxis(r *result.Result, runs []decodedRun) chart.Axis {
	least, most := 1.0, 10.0
	if limit := latencyLimit(r); limit != nil {
		most = max(most, limit.At*1.5)
	}
	for _, run := range runs {
		if run.histogram != nil {
			least = min(least, toMillis(run.histogram.ValueAtPercentile(1)))
			most = max(most, toMillis(run.histogram.Max()))
		}
	}
	return chart.Logarithmic(max(least, 0.01), most, latencyUnits.label)
}

// percentilePlot gives each further nine the same width, which opens up the tail.
func percentilePlot(r *result.Result, runs []decodedRun, latency chart.Axis, source string) plot {
	const nines, stepsEach = 4, 20
	p := plot{Title: "Latency by percentile", Source: source,
		Caption: "Successful operations, retry waits included. The legend gives each " + prose.Noun(r) + "'s p99."}
	p.Frame = chart.Frame{Description: p.Title + ", " + source, Height: plotHeight, X: chart.Axis{
		Max: nines, Ticks: []chart.Tick{{At: math.Log10(2), Label: "p50"}, {At: 1, Label: "p90"},
			{At: 2, Label: "p99"}, {At: 3, Label: "p99.9"}, {At: 4, Label: "p99.99"}},
	}}
	p.Y, p.Limit = latency, latencyLimit(r)
	for _, run := range runs {
		if run.histogram == nil {
			continue
		}
		var series chart.Series
		for step := range nines*stepsEach + 1 {
			x := float64(step) / stepsEach
			percentile := max(1, 100*(1-math.Pow(10, -x)))
			series.Points = append(series.Points,
				chart.Point{X: x, Y: toMillis(run.histogram.ValueAtPercentile(percentile))})
		}
		p.add(run.keyLabel, series, format.Millis(run.Latency.P99))
	}
	return p
}

// throttlePoints is the 429 rate of each column that had requests.
func throttlePoints(t result.Timeline) []chart.Point {
	var points []chart.Point
	for i := range min(len(t.Requests), len(t.ThrottledRequests)) {
		if t.Requests[i] > 0 {
			rate := float64(t.ThrottledRequests[i]) / float64(t.Requests[i])
			points = append(points, chart.Point{X: (float64(i) + 0.5) * stepSeconds(t), Y: rate})
		}
	}
	return points
}

func throttleAxis(r *result.Result, runs []decodedRun) chart.Axis {
	most := max(0.01, 1.5*r.Scenario.Limits.Throttled)
	for _, run := range runs {
		most = max(most, highest(throttlePoints(run.Timeline)))
	}
	return chart.Linear(min(most, 1), format.Percent)
}

func throttlePlot(r *result.Result, phases []result.Phase, runs []decodedRun, rate chart.Axis, source string) plot {
	p := plot{Title: "429s over time", Source: source,
		Caption: "Throttled requests over all requests. The legend gives each " + prose.Noun(r) + "'s 429 rate."}
	limit := r.Scenario.Limits.Throttled
	p.Line = chart.Line{Y: rate, Limit: &chart.Tick{At: limit, Label: "limit " + format.Percent(limit)}}
	seconds := 0.0
	for _, run := range runs {
		if points := throttlePoints(run.Timeline); len(points) > 0 {
			seconds = max(seconds, totalSeconds(run.Timeline))
			p.add(run.keyLabel, chart.Series{Points: points}, format.Percent(run.ThrottledShare()))
		}
	}
	p.Frame = timeFrame(phases, seconds, plotHeight)
	p.Description = p.Title + ", " + source
	return p
}

// histograms draws each run's latency, with the outline of the same key's among the models.
func histograms(runs, models []decodedRun, latency chart.Axis) []histogramView {
	const height = 64
	var views []histogramView
	for _, run := range runs {
		view := histogramView{keyLabel: run.keyLabel, Figures: "No latency was recorded."}
		if run.histogram != nil {
			name := format.ShortName(run.Name)
			frame := chart.Frame{Description: "Latency histogram of " + name, Height: height, X: latency}
			line := chart.Line{Y: chart.Axis{Max: 1}, Frame: frame}
			for _, model := range models {
				if model.Name == run.Name && model.histogram != nil {
					outline := chart.Series{Label: "modelled", Class: "outline", Points: bars(model.histogram, latency)}
					line.Series = append(line.Series, outline)
				}
			}
			filled := chart.Series{Label: name, Class: run.Class, Points: bars(run.histogram, latency), Filled: true}
			line.Series = append(line.Series, filled)
			view.Chart = line.HTML()
			view.Figures = fmt.Sprintf("p50 %s · p99 %s · max %s",
				format.Tenths(run.Latency.P50), format.Tenths(run.Latency.P99), format.Millis(run.Latency.Max))
		}
		views = append(views, view)
	}
	return views
}

// bars is a histogram's outline. Heights are square roots of counts, or the tail that matters would not show.
func bars(h *hdrhistogram.Histogram, latency chart.Axis) []chart.Point {
	const bins = 60
	span := math.Log(latency.Max / latency.Min)
	var counts [bins]float64
	for _, bar := range h.Distribution() {
		if bar.Count > 0 {
			bin := min(int(bins*math.Log(max(toMillis(bar.To), latency.Min)/latency.Min)/span), bins-1)
			counts[bin] += float64(bar.Count)
		}
	}
	tallest := slices.Max(counts[:])
	var points []chart.Point
	for bin, count := range counts {
		for _, edge := range []int{bin, bin + 1} {
			millis := latency.Min * math.Exp(span*float64(edge)/bins)
			points = append(points, chart.Point{X: millis, Y: math.Sqrt(result.Ratio(count, tallest))})
		}
	}
	return points
}
