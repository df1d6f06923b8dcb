package table

import (
	"fmt"
	"maps"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// pair is what was measured for a key, beside what the model says of the same run.
type pair struct{ live, model *result.Figures }

// Live sets a live run beside the model. It has no columns after a run on the model alone.
func Live(r *result.Result) Table {
	if result.ServerThrottles(r) {
		return keyTable(r, append(measuredColumns(r), lagColumn(r, "measured")))
	}
	return keyTable(r, append(governedColumns(r), lagColumn(r, "live")))
}

// lagColumn is the lag of a design's slowest copy.
func lagColumn(r *result.Result, source string) keyColumn {
	return newColumn("p99 lag", "ms "+source, func(k *result.Key) Cell {
		var slowest result.Latency
		for _, c := range result.EachContainer(k) {
			if live := result.LiveFigures(r)(c); live != nil && live.Lag != nil && live.Lag.P99 > slowest.P99 {
				slowest = *live.Lag
			}
		}
		return Cell{Text: latencyText(slowest, slowest.P99)}
	})
}

func throttledCell(f *result.Figures) Cell { return Cell{Text: format.Percent(f.ThrottledShare())} }

func p99Cell(f *result.Figures) Cell { return Cell{Text: latencyText(f.Latency, f.Latency.P99)} }

// measuredColumns hold the model to a server that throttles by its own rules.
func measuredColumns(r *result.Result) []keyColumn {
	live, model := result.LiveFigures(r), result.ModelFigures(r)
	both := func(k *result.Key) *pair {
		if live(k) == nil || model(k) == nil {
			return nil
		}
		return &pair{live(k), model(k)}
	}
	charge := func(f *result.Figures) Cell { return Cell{Text: format.Tenths(f.RUPerOperation())} }
	return []keyColumn{
		optionalColumn("429 rate", "measured", live, throttledCell),
		optionalColumn("429 rate", "modelled", model, throttledCell),
		optionalColumn("Model off", "by points", both, func(p *pair) Cell {
			return Cell{Text: signed(100 * (p.model.ThrottledShare() - p.live.ThrottledShare()))}
		}),
		optionalColumn("RU an op", "measured", live, charge),
		optionalColumn("RU an op", "modelled", model, charge),
		optionalColumn("Model", "off by", both, func(p *pair) Cell {
			if p.live.RUPerOperation() == 0 {
				return Cell{Text: Blank}
			}
			return Cell{Text: signed(100*(p.model.RUPerOperation()/p.live.RUPerOperation()-1)) + "%"}
		}),
		optionalColumn("p99 ms", "measured", live, p99Cell),
		optionalColumn("p99 ms", "modelled", model, p99Cell),
	}
}

// governedColumns keep what the server did apart from what the governor did. They give no error of the model,
// since the governor applies the same rules.
func governedColumns(r *result.Result) []keyColumn {
	live, model := result.LiveFigures(r), result.ModelFigures(r)
	share := func(part int64, f *result.Figures) Cell {
		return Cell{Text: format.Percent(result.Ratio(float64(part), float64(f.Requests)))}
	}
	columns := []keyColumn{
		optionalColumn("429 rate", "governor", live, func(f *result.Figures) Cell {
			return share(f.ThrottledRequests-result.ServerThrottled(f), f)
		}),
		optionalColumn("429 rate", "modelled", model, throttledCell),
	}
	if r.ServerThrottling() != nil {
		columns = append(columns, optionalColumn("429 rate", "server", live, func(f *result.Figures) Cell {
			return share(result.ServerThrottled(f), f)
		}))
	}
	failed := func(f *result.Figures) Cell { return Cell{Text: format.Percent(f.FailedShare())} }
	return slices.Concat(columns, []keyColumn{optionalColumn("Failed", "live", live, failed)}, serverTimeColumns(),
		[]keyColumn{
			optionalColumn("p99 ms live", "with waits", live, p99Cell),
			optionalColumn("p99 ms", "modelled", model, p99Cell),
		})
}

func serverTimeColumns() []keyColumn {
	serverTime := func(k *result.Key) *result.Latency {
		if k.Live == nil {
			return nil
		}
		return k.Live.ServerTime
	}
	return []keyColumn{
		optionalColumn("Server p50", "ms measured", serverTime, func(l *result.Latency) Cell {
			return Cell{Text: latencyText(*l, l.P50)}
		}),
		optionalColumn("Server p99", "ms measured", serverTime, func(l *result.Latency) Cell {
			return Cell{Text: latencyText(*l, l.P99)}
		}),
	}
}

func signed(v float64) string {
	if text := fmt.Sprintf("%+.1f", v); text[1:] != "0.0" {
		return text
	}
	return "0.0"
}

// Wire accounts for each request of a live run.
func Wire(r *result.Result) Table {
	wire := func(k *result.Key) *result.Wire {
		if live := result.LiveFigures(r)(k); live != nil {
			return live.Wire
		}
		return nil
	}
	count := func(top, bottom string, of func(*result.Wire) int64) keyColumn {
		return optionalColumn(top, bottom, wire, func(w *result.Wire) Cell { return Cell{Text: format.Count(of(w))} })
	}
	return keyTable(r, []keyColumn{
		count("Reached", "the server", func(w *result.Wire) int64 { return w.Forwarded }),
		count("Answered by", "the governor", func(w *result.Wire) int64 { return w.AnsweredLocally }),
		count("429s from", "the governor", func(w *result.Wire) int64 { return w.Refused }),
		count("429s from", "the server", func(w *result.Wire) int64 { return w.ServerThrottled }),
		count("Further", "pages", func(w *result.Wire) int64 { return w.FurtherPages }),
		count("Sent in", "warm-up", func(w *result.Wire) int64 { return w.Warmup }),
		count("Sent in", "loading", func(w *result.Wire) int64 { return w.Loading }),
		optionalColumn("Other", "errors", result.LiveFigures(r), errorsCell).alignedLeft(),
	})
}

func errorsCell(f *result.Figures) Cell {
	if len(f.Errors) == 0 {
		return Cell{Text: "none"}
	}
	return Cell{Text: format.List(list.Map(slices.Sorted(maps.Keys(f.Errors)), func(cause string) string {
		return format.ShortName(cause) + " (" + format.Count(f.Errors[cause]) + ")"
	}))}
}
