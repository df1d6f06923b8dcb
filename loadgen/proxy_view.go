package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/engine/proxy"
	"cosmos-loadgen/loadgen/internal/observed"
	"cosmos-loadgen/loadgen/internal/progress/meter"
	"cosmos-loadgen/loadgen/internal/writeup"
)

// proxyView shows each container's traffic: on a terminal as a table that is drawn again each second, and elsewhere
// as one more table now and then, while there is traffic.
type proxyView struct {
	mutex    sync.Mutex
	out      io.Writer
	terminal bool
	// lines is the height of the table on the terminal.
	lines int
	// before is what the last table showed, and at when it was drawn.
	before []proxy.Status
	at     time.Time
}

func newProxyView(out io.Writer) *proxyView {
	return &proxyView{out: out, terminal: meter.IsTerminal(out), at: time.Now()}
}

func (v *proxyView) log(line string) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.erase()
	fmt.Fprintln(v.out, strings.TrimSpace(line))
}

func (v *proxyView) erase() {
	if v.lines > 0 {
		fmt.Fprintf(v.out, "\r\x1b[%dA\x1b[J", v.lines)
		v.lines = 0
	}
}

// follow draws the traffic until serving has ended, and returns its error.
func (v *proxyView) follow(served *proxy.Proxy, ended <-chan error) error {
	interval := 5 * time.Second
	if v.terminal {
		interval = time.Second
	}
	for ticks := time.Tick(interval); ; {
		select {
		case now := <-ticks:
			v.draw(served.Status(), now)
		case err := <-ended:
			v.log("")
			return err
		}
	}
}

func (v *proxyView) draw(containers []proxy.Status, now time.Time) {
	const mostRows = 12
	v.mutex.Lock()
	defer v.mutex.Unlock()
	rows := [][]string{{"container", "hottest value", "RU/s", "of", "429s now", "429s", "requests"}}
	for i, c := range containers {
		var before proxy.Totals
		if i < len(v.before) {
			before = v.before[i].Totals
		}
		requests := c.Requests - before.Requests
		if requests == 0 && (!v.terminal || len(containers) > mostRows) || len(rows) > mostRows {
			continue
		}
		rows = append(rows, []string{
			c.Name, hottestText(c), format.Count((c.RU - before.RU) / now.Sub(v.at).Seconds()),
			format.Count(c.Layout.Provisioned()),
			format.Percent(float64(c.Throttled-before.Throttled) / float64(max(1, requests))),
			format.Count(c.Throttled), format.Count(c.Requests),
		})
	}
	v.before, v.at = containers, now
	v.erase()
	if len(rows) == 1 {
		return
	}
	var table bytes.Buffer
	out := console.New(&table)
	out.Table(console.Table{Rows: rows, Figures: 5})
	_ = out.Flush() // a buffer takes any text
	if !v.terminal {
		fmt.Fprint(v.out, &table)
		return
	}
	// A line that wrapped could not be erased by counting, so the terminal is told to cut long ones.
	v.lines = bytes.Count(table.Bytes(), []byte("\n"))
	fmt.Fprint(v.out, "\x1b[?7l", &table, "\x1b[?7h")
}

func hottestText(c proxy.Status) string {
	if c.Hottest == nil {
		return ""
	}
	levels := list.Map(c.Hottest.Value, valueText)
	return format.Shorten(format.Printable(strings.Join(levels, ", ")), 24) + " " + format.Percent(c.Hottest.Share)
}

// printSeen prints each container's summary, and its requests with the dearest first.
func printSeen(p *process, seen observed.Traffic, results []*result.Result) {
	out := console.New(p.stdout)
	for _, unseen := range writeup.Unseen(seen) {
		out.Wrap("", format.Printable(unseen.String()))
	}
	if len(results) == 0 {
		out.Wrap("", "No request for items was charged, so there is no report.")
	}
	for _, r := range results {
		_ = out.Flush() // a closed pipe must not cost the report files
		printSummary(p, r)
		rows := [][]string{{"request", "route", "RU each", "partitions", "count", "429s", "RU in all"}}
		for _, op := range r.Keys[0].ByOperation {
			route := string(op.Route)
			if op.Route == result.RouteAll {
				route = "fan-out"
			}
			rows = append(rows, []string{
				op.Name, route, format.Decimals(op.RUPerOperation(), 2), format.Number(op.Visits),
				format.Count(op.Operations), format.Count(op.ThrottledRequests), format.Count(op.RU),
			})
		}
		out.Table(console.Table{Indent: "  ", Rows: rows, Figures: 5})
		out.Line("")
	}
	_ = out.Flush() // as above
}
