package reports

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"
)

// decode returns nil for a latency without samples.
func (l Latency) decode() (*hdrhistogram.Histogram, error) {
	if l.Histogram == "" {
		return nil, nil
	}
	return hdrhistogram.Decode([]byte(l.Histogram))
}

// writeHistogramLog writes an interval for each phase, tagged KEY/SOURCE.
func writeHistogramLog(w io.Writer, r *Result) error {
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
		for _, run := range r.runs(&r.Keys[i]) {
			tag := logTag(r.Keys[i].Name) + "/" + string(run.source)
			for _, phase := range run.ByPhase {
				if err := writeInterval(log, tag, phase); err != nil {
					return fmt.Errorf("%s, phase %q: %w", tag, phase.Name, err)
				}
			}
		}
	}
	return nil
}

func writeInterval(log *hdrhistogram.HistogramLogWriter, tag string, phase PhaseFigures) error {
	histogram, err := phase.Latency.decode()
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
		if unicode.IsSpace(c) || isControl(c) || strings.ContainsRune(",%/", c) {
			tag.WriteString(url.PathEscape(string(c)))
		} else {
			tag.WriteRune(c)
		}
	}
	return tag.String()
}
