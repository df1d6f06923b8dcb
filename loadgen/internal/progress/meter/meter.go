// Package meter shows how far long work has come, and the time left: as a bar on a terminal, and as a plain line
// now and then elsewhere.
package meter

import (
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"cosmos-loadgen/internal/format"
)

const (
	steps = 1000
	// Work that ends sooner than this prints no line, and gets no estimate.
	lineInterval = 5 * time.Second
)

// Meter shows one piece of work. It is safe for concurrent use.
type Meter struct {
	mutex sync.Mutex
	out   io.Writer
	label string
	bar   *progressbar.ProgressBar
	// timer renews the estimate, also while the work reports nothing. It is nil once the meter has stopped.
	timer   *time.Timer
	started time.Time
	share   float64
	// earlier holds what share was at the start, and at each estimate since.
	earlier []float64
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Start begins to show a piece of work. Call Stop when it ends.
func Start(out io.Writer, label string) *Meter {
	m := &Meter{out: out, label: format.Printable(label), started: time.Now(), earlier: []float64{0}}
	if IsTerminal(out) {
		m.bar = progressbar.NewOptions(steps,
			progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(m.label), progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.timer = time.AfterFunc(lineInterval, m.estimate)
	return m
}

// Set says what share of the work is done. The meter never moves back.
func (m *Meter) Set(share float64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.share = max(m.share, share)
	if m.bar != nil && m.timer != nil {
		_ = m.bar.Set(min(int(m.share*steps), steps-1)) // a bar that cannot be drawn is no reason to stop
	}
}

func (m *Meter) estimate() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.timer == nil {
		return
	}
	if m.bar != nil {
		m.bar.Describe(m.label + m.timeLeft())
	} else {
		fmt.Fprintf(m.out, "%s: %.0f%%%s\n", m.label, 100*m.share, m.timeLeft())
	}
	m.earlier = append(m.earlier, m.share)
	m.timer.Reset(lineInterval)
}

// timeLeft takes the rest of the work to go at its pace so far, or at that of the later half if that is slower.
// Only work that has kept about one pace for two intervals gives grounds for a figure.
func (m *Meter) timeLeft() string {
	const alike = 2
	overall := m.share / time.Since(m.started).Seconds()
	later := m.earlier[len(m.earlier)/2:]
	latest := (m.share - later[0]) / (float64(len(later)) * lineInterval.Seconds())
	if m.share >= 1 || len(m.earlier) < 2 || alike*min(overall, latest) <= max(overall, latest) {
		return ""
	}
	left := (1 - m.share) / min(overall, latest)
	return ", about " + format.Hours(max(1, math.Round(left))/3600) + " left"
}

// Stop takes the bar away. The meter shows nothing after it.
func (m *Meter) Stop() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.timer == nil {
		return
	}
	m.timer.Stop()
	m.timer = nil
	if m.bar != nil {
		_ = m.bar.Finish()
	}
}
