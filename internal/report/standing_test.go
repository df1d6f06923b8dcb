package report

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

// overLimits is a result whose one key passes, with 7% of 429s, 0.4% failed and a p99 of 900 ms in its run. The limits
// are 5%, 0.1% and 250 ms.
func overLimits() (*result.Result, *result.Key) {
	r := sample.New(sample.Ordinary)
	r.Keys = r.Keys[1:2]
	k := &r.Keys[0]
	r.Verdict = result.Verdict{Basis: result.BasisModel, Best: &k.Name, Ranking: []string{k.Name}}
	k.Requests, k.ThrottledRequests = 1000, 70
	k.Operations, k.FailedOperations = 1000, 4
	k.Latency.P99 = 900
	return r, k
}

func asRun() *result.Covered {
	return &result.Covered{Throttled: new(0.07), Failed: new(0.004), P99Millis: new(900.0)}
}

func withinLimits() *result.Covered {
	return &result.Covered{Throttled: new(0.012), Failed: new(0.0), P99Millis: new(42.0)}
}

// readable is every form that people read, without its escapes and with its lines joined.
func readable(t *testing.T, r *result.Result) map[string]string {
	t.Helper()
	all := outputs(t, r)
	texts := map[string]string{}
	for _, form := range []string{"terminal", ".md", ".html", ".xml"} {
		text := strings.ReplaceAll(html.UnescapeString(all[form]), `\*`, "*")
		texts[form] = strings.Join(strings.Fields(text), " ")
	}
	return texts
}

// passingRow finds the key's row in each form that has a table.
var passingRow = map[string]*regexp.Regexp{
	"terminal": regexp.MustCompile(` pass .*? \* `),
	".md":      regexp.MustCompile(`\| pass.*? \* `),
	".html":    regexp.MustCompile(`words result.*?</tr>`),
}

func TestNoRowPassesBesideAFigureOverItsLimit(t *testing.T) {
	for name, c := range map[string]struct {
		covered, longRun *result.Covered
		cells            []string
		note             string
	}{
		"the long run was judged": {asRun(), withinLimits(), []string{"1.2%*", "0%*", "42.0*"}, "long run's"},
		"the run was judged":      {asRun(), nil, []string{"unclear*"}, "in a run of this size"},
		"other limits":            {withinLimits(), nil, []string{"1.2%*", "0%*", "42.0*"}, "does not cover"},
		"no limits":               {&result.Covered{}, nil, []string{"exempt*"}, "covers none"},
		"an earlier release":      {nil, nil, []string{"see note*"}, "limits of its own"},
	} {
		t.Run(name, func(t *testing.T) {
			r, k := overLimits()
			k.Covered, k.LongRun = c.covered, c.longRun
			for form, text := range readable(t, r) {
				sample.WantParts(t, text, c.note, " is 7%", " is 0.4%", " is 900 ms")
				if passingRow[form] == nil {
					continue
				}
				row := passingRow[form].FindString(text)
				sample.WantParts(t, row, c.cells...)
				if regexp.MustCompile(`[ >](7%|0\.4%|900)[ <]`).MatchString(row) {
					t.Errorf("%s has the row %q", form, row)
				}
			}
		})
	}
}

func TestAFailingRowKeepsItsRunsFigures(t *testing.T) {
	r, k := overLimits()
	k.Covered, k.LongRun = asRun(), withinLimits()
	k.Pass = false
	k.Reasons = []result.Reason{{Code: result.ReasonThrottled, Value: 0.07, Limit: 0.05, AgainstLongRun: true}}
	r.Verdict = result.Verdict{Basis: result.BasisModel}
	text := readable(t, r)["terminal"]
	sample.WantParts(t, text, "FAIL 7% 900 0.4%", "by more than chance")
	if strings.Contains(text, "*") || strings.Contains(text, "would pass") {
		t.Errorf("the summary excuses the key, or trusts its sizing:\n%s", text)
	}
}

func TestAPassingPartitionShowsTheDemandThatWasJudged(t *testing.T) {
	for _, spike := range []bool{false, true} {
		r, k := overLimits()
		last := &r.Scenario.Phases[2]
		last.Spike = spike
		k.Peak = &result.Peak{Phase: last.Name, StartSeconds: last.StartSeconds, Hottest: 1.04, Average: 0.5}
		k.Covered = &result.Covered{Peak: k.Peak}
		k.LongRun = &result.Covered{Peak: &result.Peak{Phase: last.Name, Hottest: 0.97, Average: 0.5}}
		want := []string{"<b>97%*</b>", "peak demand is 104%"}
		if spike {
			want = []string{"<b>104%</b>", "A spike may be over budget"}
		}
		sample.WantParts(t, readable(t, r)[".html"], want...)
	}
}

func TestAPassingCopyShowsTheLagThatWasJudged(t *testing.T) {
	r, k := overLimits()
	r.Scenario.Limits.LagSeconds = new(2.0)
	posts := result.Key{Name: "posts", Pass: true, Role: &result.Role{}}
	feed := result.Key{Name: "feed", Pass: true, Role: &result.Role{CopyOf: "posts"}}
	feed.LongRun = &result.Covered{LagSeconds: new(1.0)}
	feed.Lag, feed.Covered = &result.Latency{P99: 3000, Max: 3000}, &result.Covered{LagSeconds: new(3.0)}
	k.Containers = []result.Key{posts, feed}
	for _, form := range []string{".md", ".html"} {
		sample.WantParts(t, readable(t, r)[form], "p99 lag 1 s in the long run",
			"p99 lag is 3 s, over the limit of 2 s")
	}
}
