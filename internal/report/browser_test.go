package report

import (
	"context"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

// browser is a tab of Chromium that notes what its pages ask for and complain of.
type browser struct {
	ctx                  context.Context
	mu                   sync.Mutex
	requests, complaints []string
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	found := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if found < 0 && os.Getenv("LOADGEN_REQUIRE_BROWSER") == "1" {
		t.Fatalf("LOADGEN_REQUIRE_BROWSER is 1, but none of %v is on the PATH", names)
	}
	if found < 0 {
		t.Skipf("needs a browser: none of %v is on the PATH", names)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	// Containers seldom allow Chromium's sandbox, and the pages are our own.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(names[found]), chromedp.NoSandbox, chromedp.DisableGPU)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &browser{ctx: ctx}
	if err := chromedp.Listen(ctx, b.note); err != nil {
		t.Fatalf("starting %s: %v", names[found], err)
	}
	return b
}

func (b *browser) note(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		b.requests = append(b.requests, event.Request.URL)
	case *log.EventEntryAdded:
		b.complaints = append(b.complaints, event.Entry.Text)
	case *runtime.EventExceptionThrown:
		b.complaints = append(b.complaints, event.ExceptionDetails.Text)
	}
}

// open returns what the page asked for, itself included, and what it wrote to the console.
func (b *browser) open(t *testing.T, path string, width int64) (requests, complaints []string) {
	t.Helper()
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	if err := chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 800),
		chromedp.Navigate(address.String())); err != nil {
		t.Fatal(err)
	}
	evaluate[int](t, b, `document.querySelectorAll("details").forEach(d => d.open = true), document.body.offsetHeight`)
	b.mu.Lock()
	defer b.mu.Unlock()
	requests, complaints, b.requests, b.complaints = b.requests, b.complaints, nil, nil
	return requests, complaints
}

func evaluate[T any](t *testing.T, b *browser, script string) T {
	t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return value
}

func TestReportInBrowser(t *testing.T) {
	b, dir := startBrowser(t), t.TempDir()
	pages := map[string]string{}
	for name, r := range sample.All() {
		r.Run.Label = name
		pages[name] = sample.Must(store.Write(dir, r))
	}
	pages["index"] = sample.Must(store.WriteIndex(dir))

	t.Run("the test sees requests and errors", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "broken.html")
		sample.Must(0, os.WriteFile(path, []byte(`<!doctype html><img src="absent.png">`), 0o600))
		if requests, complaints := b.open(t, path, 390); len(requests) != 2 || len(complaints) == 0 {
			t.Errorf("requests %q, complaints %q", requests, complaints)
		}
	})
	for name, path := range pages {
		t.Run(name+" stands alone and fits every width", func(t *testing.T) {
			for _, width := range []int64{390, 1000} {
				if requests, complaints := b.open(t, path, width); len(requests) != 1 || len(complaints) > 0 {
					t.Errorf("requests %q, complaints %q", requests, complaints)
				}
				if extra := evaluate[int](t, b,
					`document.documentElement.scrollWidth - document.documentElement.clientWidth`); extra > 0 {
					t.Errorf("at %d px the page scrolls sideways by %d px", width, extra)
				}
			}
			if scripts := evaluate[int](t, b, `document.scripts.length`); scripts > 0 {
				t.Errorf("%d scripts", scripts)
			}
		})
	}
	t.Run("the first screen holds the verdict and the table", func(t *testing.T) {
		for _, name := range []string{"ordinary", "governed", "crowded"} {
			b.open(t, pages[name], 1280)
			if bottom := evaluate[float64](t, b,
				`document.querySelector("#keys table").getBoundingClientRect().bottom`); bottom > 800 {
				t.Errorf("%s: the table ends at %.0f px", name, bottom)
			}
		}
	})
	t.Run("markup in a name stays text", func(t *testing.T) {
		b.open(t, pages["hostile"], 1280)
		if name := evaluate[string](t, b,
			`document.querySelector("#keys tbody bdi").textContent`); name != format.Printable(sample.HostileText)+"1" {
			t.Errorf("the name reads %q", name)
		}
	})
	t.Run("the figures are the result file's", func(t *testing.T) {
		b.open(t, pages["ordinary"], 1280)
		checkFigures(t, b, sample.Must(store.Read(strings.TrimSuffix(pages["ordinary"], "html")+"json")))
	})
}

func checkFigures(t *testing.T, b *browser, r *result.Result) {
	cellsIn := func(section string) map[string]map[string]string {
		return evaluate[map[string]map[string]string](t, b,
			`Object.fromEntries([...document.querySelector("`+section+` tbody").rows].map(row => [
			row.querySelector("bdi").textContent,
			Object.fromEntries([...row.querySelectorAll("td")]
				.map(td => [td.dataset.label ?? "Result", td.firstChild.textContent]))]))`)
	}
	shown, provisioned := cellsIn("#keys"), cellsIn("#cost details")
	for _, k := range r.Keys {
		if got := shown[k.Name]["Result"]; got != map[bool]string{true: "pass", false: "fail"}[k.Pass] {
			t.Errorf("%s: pass is %v, shown as %q", k.Name, k.Pass, got)
		}
		shown[k.Name]["Headroom"] = provisioned[k.Name]["Headroom"]
		want := map[string]float64{
			"429 rate": 100 * float64(k.ThrottledRequests) / float64(k.Requests),
			"Failed":   100 * float64(k.FailedOperations) / float64(k.Operations),
			"p99 ms":   k.Latency.P99, "RU an op": k.DemandRU / float64(k.Operations),
			"Cross-partition": 100 * k.FanOutShare, "Headroom": *k.Sizing.Headroom,
		}
		if k.Sizing.RUNeeded != nil {
			want["RU/s needed"], want["Cost a month"] = *k.Sizing.RUNeeded, k.Sizing.Cost.Autoscale
		}
		if k.Growth.DaysToLimit != nil {
			want["Time to 20 GB"] = *k.Growth.DaysToLimit
		}
		for column, figure := range want {
			digits := strings.NewReplacer(",", "", "%", "", "$", "", "×", "", " days",
				"").Replace(shown[k.Name][column])
			if got, err := strconv.ParseFloat(digits, 64); err != nil || math.Abs(got-figure) > 0.01*figure {
				t.Errorf("%s, %s: shown as %q, the file has %v", k.Name, column, shown[k.Name][column], figure)
			}
		}
	}
}
