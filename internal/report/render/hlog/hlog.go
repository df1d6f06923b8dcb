// Package hlog writes a result's latencies as an HDR histogram log.
package hlog

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

// Write writes an interval for each phase, tagged KEY/SOURCE.
func Write(w io.Writer, r *result.Result) error {
	log := hdrhistogram.NewHistogramLogWriter(w)
	err := errors.Join(
		log.OutputLogFormatVersion(),
		log.OutputComment("Latency of successful operations in microseconds. Times and Interval_Max are in seconds."),
		log.OutputLegend(),
	)
	if err != nil {
		return err
	}
	for i := range r.Keys {
		for _, run := range result.Runs(r, &r.Keys[i]) {
			tag := logTag(r.Keys[i].Name) + "/" + string(run.Source)
			for _, phase := range run.ByPhase {
				if err := writeInterval(log, tag, phase); err != nil {
					return fmt.Errorf("%s, phase %q: %w", tag, phase.Name, err)
				}
			}
		}
	}
	return nil
}

func writeInterval(log *hdrhistogram.HistogramLogWriter, tag string, phase result.PhaseFigures) error {
	histogram, err := result.DecodeHistogram(phase.Latency)
	if histogram == nil {
		return err
	}
	histogram.SetTag(tag)
	histogram.SetStartTimeMs(int64(phase.StartSeconds * 1000))
	histogram.SetEndTimeMs(int64(phase.EndSeconds * 1000))
	return log.OutputIntervalHistogram(histogram)
}

// logTag percent-encodes what the format, or our own "/", would take for a separator.
func logTag(name string) string {
	var tag strings.Builder
	for _, c := range name {
		if unicode.IsSpace(c) || format.IsControl(c) || strings.ContainsRune(",%/", c) {
			tag.WriteString(url.PathEscape(string(c)))
		} else {
			tag.WriteRune(c)
		}
	}
	return tag.String()
}
