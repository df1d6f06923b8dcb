package growth_test

import (
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/study/growth"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// fullKB is a logical partition in items of 1 KB.
const fullKB = 20 << 20

func inserting(t *testing.T, fields, key, growth string) *design.Container {
	t.Helper()
	return scenariotest.Container(t, fmt.Sprintf(`
items: {size: 1KB, existing: 0, fields: {%s}}
operations: {add: {kind: create}}
load: [{for: 30s, rate: 500}]
keys: {only: %s}
%s`, fields, key, growth))
}

func fullestOfEight(values []string) float64 {
	var buckets [8]float64
	fullest := 0.0
	for _, value := range values {
		bucket := &buckets[crc32.ChecksumIEEE([]byte(value))%8]
		*bucket += 1 / float64(len(values))
		fullest = max(fullest, *bucket)
	}
	return fullest
}

func TestFewValuesFillTheirBucketsUnevenly(t *testing.T) {
	t.Parallel()
	const key, block = `"{t}-{hash(site, 8)}"`, "growth: {per_day: 500k}"
	sites := strings.Fields("london paris berlin madrid rome oslo dublin vienna prague lisbon warsaw zurich")
	listed := "site: {values: [" + strings.Join(sites, ", ") + "]}"
	numbered := strings.Fields("s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 s12")
	for fields, share := range map[string]float64{
		"t: {distinct: 1000, hot: {a: 50%}}, " + listed:                     0.5 * 5 / 12,
		"t: {distinct: 100k, hot: {a: 0.01%}}, " + listed:                   0.0001 * 5 / 12,
		`t: {values: [a]}, site: {distinct: 12, format: "s{n}"}`:            fullestOfEight(numbered),
		`t: {values: [a]}, site: {distinct: 12, format: "s{n}", within: t}`: fullestOfEight(numbered),
		"t: {values: [a]}, site: {range: [1, 3]}":                           fullestOfEight([]string{"1", "2", "3"}),
		"t: {values: [a]}, site: {unique: true}":                            1.0 / 8,
	} {
		days := growth.Project(inserting(t, fields, key, block)).DaysToLimit
		scenariotest.Within(t, fields, days, fullKB/500e3/share, 0.001)
	}

	rows := filepath.Join(t.TempDir(), "rows.csv")
	text := "t,site\n" + strings.Repeat("a,"+strings.Join(sites, "\na,")+"\n", 50)
	if err := os.WriteFile(rows, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	traced := scenariotest.Container(t, fmt.Sprintf("trace: {file: '%s', rate: 10}\nitems: {size: 1KB, existing: 0}\n"+
		"operations: {add: {kind: create}}\nkeys: {only: %s}\n%s", rows, key, block))
	scenariotest.Within(t, "a trace's days", growth.Project(traced).DaysToLimit, fullKB/500e3*12/5, 0.001)
}

func TestTrafficMultipliesNewItems(t *testing.T) {
	t.Parallel()
	const fields = "t: {values: [a]}, at: {time: true}"
	for _, multiple := range []float64{5, 0.5} {
		d := inserting(t, fields, "/t", fmt.Sprintf("growth: {per_day: 40k, horizon: 1000d, traffic: %g}", multiple))
		rate := math.Log(multiple) / 1000
		scenariotest.Within(t, "the days", growth.Project(d).DaysToLimit, math.Log(1+rate*fullKB/40e3)/rate, 1e-6)
		scenariotest.Within(t, "the items", d.AtHorizon().Stored().Items, 40e3*(multiple-1)/rate, 1e-6)
	}
	// A day's value holds one day's items, so it fills when the traffic has about doubled.
	daily := inserting(t, fields, `"{day(at)}"`, "growth: {per_day: 10485760, horizon: 1000d, traffic: 4x}")
	scenariotest.Within(t, "a day's bucket", growth.Project(daily).DaysToLimit, 500.5, 1e-4)

	d := scenariotest.Container(t, `
items: {existing: 0, fields: {`+fields+`}}
operations: {week: {kind: query, where: [t], since: {at: 7d}}}
load: [{for: 1s, rate: 10}]
keys: {t: /t}
growth: {per_day: 1000, horizon: 1000d, traffic: 5x}`).AtHorizon()
	scenariotest.Each(t, d.Source, func(op *traffic.Op) {
		want := 7 * 1000 * math.Pow(5, 996.5/1000)
		scenariotest.Within(t, "the last week's items", d.NewRouter().Results(op), want, 1e-4)
	})
}

func TestAValueNearItsLimitIsFragile(t *testing.T) {
	t.Parallel()
	project := func(perDay string) *growth.Projection {
		return growth.Project(inserting(t, "t: {values: [a]}", "/t", "growth: {ttl: 1y, per_day: "+perDay+"}"))
	}
	near := project("50k").Fragilities()
	if len(near) != 1 || near[0].Day == nil {
		t.Fatalf("the fragilities are %+v", near)
	}
	scenariotest.Within(t, "the share", near[0].Value, 50e3*365/fullKB, 1e-3)
	scenariotest.Within(t, "the day", *near[0].Day, fullKB/60e3, 1e-3)
	if near := project("47k").Fragilities(); len(near) != 1 || near[0].Day != nil {
		t.Errorf("at 82%%, which a fifth more does not fill, the fragilities are %+v", near)
	}
	for _, perDay := range []string{"45k", "60k"} {
		if near := project(perDay).Fragilities(); len(near) > 0 {
			t.Errorf("%s a day is sound or fails, yet has %+v", perDay, near)
		}
	}
}

func TestWithoutGrowthTheLoadsOwnRateIsACaution(t *testing.T) {
	t.Parallel()
	const fields = "t: {distinct: 100, hot: {big: 30%}}"
	for _, block := range []string{"", "growth: {traffic: 2x}"} {
		d := inserting(t, fields, "/t", block)
		_, cautions := growth.AtItsOwnRate(d, 2)
		if len(cautions) != 1 || cautions[0].HotValue[0].String() != "big" || len(growth.Project(d).Reasons()) > 0 {
			t.Fatalf("the cautions are %+v", cautions)
		}
		scenariotest.Within(t, "the days", cautions[0].Value, fullKB/(0.3*1000*86400), 0.01)
	}
	for key, block := range map[string]string{"/id": "", "/t": "growth: {per_day: 1M}"} {
		if _, cautions := growth.AtItsOwnRate(inserting(t, fields, key, block), 1); len(cautions) > 0 {
			t.Errorf("%s has the cautions %+v", key, cautions)
		}
	}
}
