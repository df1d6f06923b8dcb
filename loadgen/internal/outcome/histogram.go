package outcome

import (
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

// Histograms hold microseconds, up to an hour, to three digits.
const (
	longestMicros     = int64(time.Hour / time.Microsecond)
	significantDigits = 3
)

// NewHistogram returns an empty latency histogram.
func NewHistogram() *hdrhistogram.Histogram {
	return hdrhistogram.New(1, longestMicros, significantDigits)
}

// made returns a histogram, which it makes if need be.
func made(h **hdrhistogram.Histogram) *hdrhistogram.Histogram {
	if *h == nil {
		*h = NewHistogram()
	}
	return *h
}

// Record adds a duration to a histogram of microseconds.
func Record(h interface{ RecordValue(int64) error }, latency time.Duration) {
	_ = h.RecordValue(micros(latency)) // fails only outside the bounds
}

// RecordMany adds a duration so many times.
func RecordMany(h *hdrhistogram.Histogram, latency time.Duration, count int64) {
	_ = h.RecordValues(micros(latency), count) // as above
}

func micros(latency time.Duration) int64 { return min(max(latency.Microseconds(), 1), longestMicros) }

// Millis converts a histogram's value.
func Millis(micros int64) float64 { return float64(micros) / 1000 }

// Encode returns a histogram in the library's compressed form, or nothing for nil.
func Encode(h *hdrhistogram.Histogram) []byte {
	if h == nil {
		return nil
	}
	encoded, _ := h.EncodeV2() // it writes only to memory
	return encoded
}

// AddEncoded adds what Encode returned to a histogram, which it makes if need be.
func AddEncoded(sum **hdrhistogram.Histogram, encoded []byte) error {
	if len(encoded) == 0 {
		return nil
	}
	more, err := hdrhistogram.Decode(encoded)
	if err != nil {
		return err
	}
	made(sum).Merge(more)
	return nil
}
