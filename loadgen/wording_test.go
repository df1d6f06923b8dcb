package main

import (
	"html"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

var markup = regexp.MustCompile(`<[^>]*>|\\|\*\*`)

// formsOf runs a scenario on the model, and returns the words of each form by its file's extension.
func formsOf(t *testing.T, path string) map[string]string {
	t.Helper()
	forms := map[string]string{}
	for name, text := range record(t, "run --target model --out $OUT "+path).files {
		_, extension, _ := strings.Cut(name, ".")
		if name == "index.html" {
			extension = "index"
		}
		if extension != "txt" {
			text = html.UnescapeString(markup.ReplaceAllString(text, ""))
		}
		forms[extension] = foldSpace(text)
	}
	return forms
}

func expectWords(t *testing.T, forms map[string]string, in []string, words ...string) {
	t.Helper()
	for _, form := range in {
		for _, pattern := range words {
			if !regexp.MustCompile(pattern).MatchString(forms[form]) {
				t.Errorf("the %s form lacks %q:\n%.1500s", form, pattern, forms[form])
			}
		}
	}
}

var everyForm = []string{"txt", "md", "html", "xml"}

func TestEveryFormGivesTheDecisionAndItsPrice(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for name, words := range map[string][]string{
		// 2,100 RU/s at $0.008 for 730 hours are $123, and 4,000 are $234.
		"one-partition": {`customer, is the best: create a container with 2,100 RU/s manual on 1 partition`,
			`It costs \$123 a month\. id costs \$123, but takes only 1\d\.\d× the load`,
			`As provisioned, customer costs \$234 a month`, "too small to tell keys apart today",
			"this load all month"},
		"guess-60000": {`tenant costs \$246, but takes only 8\.\d+× the load: a close call`,
			"one partition is too small", "The item size was not given"},
		"horizon-cost": {`hpk is the best key`, `and \$3\d,\d+ over 2 years\. id costs \$4\d,\d+`},
		"tie-hot-both": {"user is the best key", `platform costs \$485, but takes only 2\.\d+× the load`},
		"highest-ever": {"create a container with 2,000 RU/s", "Having had 100,000 RU/s, it cannot go under 10,000"},
		// 23 hours at a tenth of 8,000 RU/s and one at about 8,000 are $96.
		"autoscale-day": {`8,000 RU/s autoscale on 1 partition\. It costs \$9\d\.\d\d a month`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			chosen := map[string]string{"one-partition": "--chosen customer ", "highest-ever": "--chosen user "}[name]
			forms := formsOf(t, chosen+"testdata/wording/"+name+".yaml")
			expectWords(t, forms, everyForm, words...)
			if strings.Contains(forms["md"], "create it at 100,000") {
				t.Error("the advice on creating a container is about the stated one")
			}
		})
	}
}

func TestAFailureIsBlamedOnItsCause(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for name, words := range map[string]string{
		"shared-range": `“[ea]” and “[ea]” share partition 3, and together draw [34]\d.* each alone would fit`,
		"low-30s":      "If it lasts, partition 0 has",
	} {
		expectWords(t, formsOf(t, "testdata/wording/"+name+".yaml"), []string{"txt", "md", "html"}, words)
	}
	// At twice the rate each tenant asks for 6,000 RU/s of a partition's 5,000.
	twice := edited(t, readText(t, "testdata/wording/shared-range.yaml"), "1500", "3000")
	if forms := formsOf(t, writeScenario(t, twice)); strings.Contains(forms["md"], "alone would fit") {
		t.Errorf("no tenant fits alone:\n%s", forms["md"])
	}
}

func TestAShortPeakIsNotAveragedAway(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	// 10,000 writes of 10 RU in a second are five times 20,000 RU/s, however long the quiet around them.
	short := readText(t, "testdata/wording/peak-averaged.yaml")
	long, large := edited(t, short, "150s", "20h"), edited(t, short, "150s, rate: 1", "9h, rate: 99")
	for _, text := range []string{short, long, large} {
		expectWords(t, formsOf(t, writeScenario(t, text)), []string{"html"},
			`During “phase 2”, against the budget Container average(49|50)\d%`)
	}
}

func TestKeysThatAreAlikeHaveNoWinner(t *testing.T) {
	t.Parallel()
	forms := formsOf(t, writeScenario(t, `
container: {mode: autoscale}
items: {fields: {a: {distinct: 1000000}, b: {distinct: 1000000}}}
operations: {w: {kind: create, ru: 10}}
load: [{name: day, for: 24h, rate: 20, curve: office}]
keys: {a: /a, b: /b}
guessed: [load]
`))
	expectWords(t, forms, slices.Concat(everyForm, []string{"index"}), "a and b tie: no figure tells them apart",
		"The scenario guesses load", "The item size was not given")
	expectWords(t, forms, everyForm, "to expect in the long run")
	for form, text := range forms {
		for _, untrue := range []string{"is the best key", "Headroom", "this load all month", "429s over time"} {
			if strings.Contains(text, untrue) {
				t.Errorf("the %s form says %q", form, untrue)
			}
		}
	}
}

func TestAWideContainerGivesASmallResult(t *testing.T) {
	t.Parallel()
	res := modelled(t, writeScenario(t, `
container: {throughput: 5000000, partitions: 5000}
items: {fields: {a: {distinct: 10}}}
operations: {w: {kind: create, ru: 10}}
load: [{for: 200m, rate: 1}]
keys: {a: /a, b: "{a}-b", c: "{a}-c", d: "{a}-d", e: "{a}-e", f: "{a}-f"}
`), noSizing...)
	key := res.Keys[0]
	var requests int64
	for _, entry := range key.Partitions {
		requests += entry.Requests
	}
	if len(key.Partitions)*key.PartitionsPerEntry != 5000 || len(key.Partitions) == 5000 || requests != key.Requests {
		t.Errorf("%d entries of %d partitions hold %d of %d requests",
			len(key.Partitions), key.PartitionsPerEntry, requests, key.Requests)
	}
	demand := key.Timeline.Demand
	if cells := len(res.Keys) * len(demand) * len(demand[0]); cells > 600_000 ||
		len(demand)*key.Timeline.PartitionsPerRow != 5000 {
		t.Errorf("the timelines have %d cells, in rows of %d partitions", cells, key.Timeline.PartitionsPerRow)
	}
}

func TestCautionsStandBesideTheVerdict(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	for name, words := range map[string]string{
		"no-growth":      `Cautions?:? ?.*t: At the load's own .* would fill its 20 GB in (3[6-9]|40)\S* hours`,
		"growth-vs-load": `Cautions?:? ?.*15,000`,
	} {
		expectWords(t, formsOf(t, "testdata/wording/"+name+".yaml"), slices.Concat(everyForm, []string{"index"}), words)
	}
	expectWords(t, formsOf(t, "testdata/wording/margin.yaml"), everyForm, "It is fragile: .* fill it on day 34[56]")
}

func TestADatedValueThatFillsYearsLaterIsNotTodays(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "shop.yaml")
	invoke(t, nil, "init", file).expect(t, statusPassed)
	res := modelled(t, file, "--keys", "tenant,tenant-day")
	for key, want := range map[string]string{
		"tenant":     "“big-tenant” fills",
		"tenant-day": "A later period's counterpart of “big-tenant_",
	} {
		fills := func(r result.Reason) bool { return strings.HasPrefix(prose.ReasonSentence(r), want) }
		if !slices.ContainsFunc(res.Key(key).Reasons, fills) {
			t.Errorf("no reason of %s starts with %q", key, want)
		}
	}
}

func TestErrorsWriteNumbersPlainlyAndOnce(t *testing.T) {
	t.Parallel()
	base := readText(t, "testdata/gate.yaml")
	for want, edit := range map[string][2]string{
		"lasts 20,000 days": {"20s", "20000d"},
		`missing is "half"`: {"  fields:\n", "  fields:\n    v: {distinct: 1, hot: {a: 50%}, missing: half}\n"},
	} {
		checked := invoke(t, nil, "check", writeScenario(t, strings.Replace(base, edit[0], edit[1], 1)))
		checked.expect(t, statusBadInput, want)
		if strings.Contains(checked.stderr, "add up") {
			t.Errorf("a false second error follows: %s", checked.stderr)
		}
	}
}
