package hlog

import (
	"net/url"
	"strings"
	"testing"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

func TestTheLibraryReadsTheHistogramLogBack(t *testing.T) {
	r := sample.Hostile()
	reader := hdrhistogram.NewHistogramLogReader(strings.NewReader(sample.Render(t, Write, r)))
	for _, k := range r.Keys {
		for _, run := range []result.KeyRun{{Source: "modelled", Figures: &k.Figures},
			{Source: "measured", Figures: k.Live}, {Source: "modelled-at-scale", Figures: k.ModelAtScale}} {
			for _, phase := range run.ByPhase {
				got := sample.Must(reader.NextIntervalHistogram())
				name, from, _ := strings.Cut(got.Tag(), "/")
				if sample.Must(url.PathUnescape(name)) != k.Name || from != string(run.Source) {
					t.Errorf("tag %q, want %q of %q", got.Tag(), run.Source, k.Name)
				}
				if got.StartTimeMs() != int64(1000*phase.StartSeconds) ||
					got.EndTimeMs() != int64(1000*phase.EndSeconds) ||
					float64(got.ValueAtPercentile(99))/1000 != phase.Latency.P99 {
					t.Errorf("%s: the interval differs from phase %s", got.Tag(), phase.Name)
				}
			}
		}
	}
	if sample.Must(reader.NextIntervalHistogram()) != nil {
		t.Error("the log holds an interval too many")
	}
}
