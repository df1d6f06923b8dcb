package report

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/anonymize"
	"cosmos-loadgen/internal/report/render/html"
	"cosmos-loadgen/internal/report/render/terminal"
	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

func saved(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "night.json")
	sample.Must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestReadOpensAFileHoweverItWasSaved(t *testing.T) {
	want := sample.Crowded()
	want.Keys = sample.Governed(sample.Tiny).Keys
	want.Verdict = result.Verdict{Basis: result.BasisModel, RankedBy: want.Verdict.RankedBy}
	want.Keys[0].HotValues[0].Value = []result.Value{"1", `"1"`, "null", result.MissingValue}
	plain := sample.Render(t, store.WriteJSON, want)
	for name, content := range map[string]string{
		"plain": plain, "byte-order mark": "\ufeff" + plain, "CRLF": strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16LE": sample.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)),
		"UTF-16BE": sample.Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(plain)),
	} {
		if diff := cmp.Diff(want, sample.Must(store.Read(saved(t, content)))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func damaged(t testing.TB, damage func(*result.Result)) string {
	r := sample.Governed(sample.Tiny)
	damage(r)
	return sample.Render(t, store.WriteJSON, r)
}

// badFiles maps the content of a file to the cause that Read gives for it.
func badFiles(t testing.TB) map[string]string {
	whole := damaged(t, func(*result.Result) {})
	return map[string]string{
		"":                   "the file is empty",
		whole[:len(whole)/2]: "the file is cut off",
		"name: leaderboard":  "not a loadgen result file",
		`[1]`:                "not a loadgen result file",
		`{"version": 1}`:     "not a loadgen result file",
		"{\n<<<<<<< HEAD\n}": "line 2: damaged JSON",
		`{"version": 2, "keys": "of another type", "scenario": {}, "verdict": {}}`: "format version 2",
		strings.Replace(whole, `"seed": 1`, `"seed": "one"`,
			1): "scenario.seed cannot be a JSON string",
		damaged(t, func(r *result.Result) { r.Verdict.Best = new("absent") }):     `names the key "absent"`,
		damaged(t, func(r *result.Result) { r.Keys[0].Timeline.Demand[1] = nil }): "0 columns for partition 1",
		damaged(t, func(r *result.Result) {
			r.Keys[1].Live.Latency.Histogram = "HIST"
		}): `key "bucketed", measured figures: damaged latency histogram`,
	}
}

func TestReadNamesTheFileAndTheCause(t *testing.T) {
	for content, want := range badFiles(t) {
		path := saved(t, content)
		if r, err := store.Read(path); r != nil || err == nil || !strings.HasPrefix(err.Error(), path+": ") ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzRead also renders what Read refuses, as long as it is JSON, because Write takes any Result.
func FuzzRead(f *testing.F) {
	for content := range badFiles(f) {
		f.Add(content)
	}
	f.Add(sample.Render(f, store.WriteJSON, sample.Measured(sample.Tiny)))
	f.Add(`{"scenario":{"text":"0: 0\nhot: {null: 1, true: 2, 1.5: 3}\nvalues: [1, null]"}}`)
	f.Add(`{"version":1,"scenario":{"text":"a: &a [*a]"},"verdict":{"best":"x","ranking":["x","x"]},"keys":[]}`)
	f.Add(`{"version":1,"valid":true,"complete":true,
		"scenario":{"phases":[{"start_s":-1e308,"end_s":1e308},{"start_s":9,"end_s":1}],
		"limits":{"throttled":-1,"p99_ms":1e308}},"verdict":{"chosen":""},"keys":[{"operations":-1,"demand_ru":1e308,
		"reasons":[{"code":"throttled","partition":-7},{"code":"no_throughput"},{"code":"?"}],
		"hot_values":[{"value":[[],null],"partition":99}],
		"timeline":{"step_s":-3,"demand":[[1e308,-1]],"requests":[0,1,2],"throttled_requests":[9,9]},
		"live":{},"by_operation":[{}],
		"sizing":{"ru_needed":0},"luck":{},"exit":{},
		"growth":{"curve":[{"day":1e308,"gb":-1},{"day":0,"gb":1e308}],"horizon":{}}}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		r, err := store.Decode([]byte(content))
		if err != nil {
			r = &result.Result{}
			if json.Unmarshal([]byte(content), r) != nil {
				return
			}
		}
		for _, r := range []*result.Result{r, anonymize.Result(r)} {
			if page := sample.Render(t, html.WriteReport, r); strings.Contains(page, "<script") {
				t.Error("the page holds a script")
			}
			if strings.ContainsFunc(sample.Render(t, terminal.WriteSummary, r), func(c rune) bool {
				return c != '\n' && format.IsControl(c)
			}) {
				t.Error("a control character reaches the terminal")
			}
			if err == nil {
				sample.Must(store.Decode([]byte(outputs(t, r)[".json"])))
			}
		}
	})
}
