package main

import (
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
)

// readsAndWrites asks for 3,000 RU/s of reads and 1,000 of writes, and stores 10 GB.
const readsAndWrites = `
container: {throughput: 5000}
items: {size: 1KB, indexed: 5, existing: 10485760, fields: {u: {distinct: 100000}}}
operations:
  get: {kind: read, knows: [id, u], ru: 1, share: 75%}
  put: {kind: replace, ru: 1, share: 25%}
load: [{for: 1m, rate: 4000}]
keys: {u: /u}
`

const threeRegions = "container.regions={west: 50%, east: 30%, asia: 20%}"

func setting(settings ...string) (flags []string) {
	for _, s := range settings {
		flags = append(flags, "--set", s)
	}
	return flags
}

func TestAnAccountsBillByArithmetic(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	// A month of so many RU/s at a price, and of 10 GB in so many regions.
	month := func(ru, price, regions float64) float64 { return ru/100*price*730 + 2.5*regions }
	const autoscale, everywhere = "container.mode=autoscale", "container.write_regions=all"
	// An hour's peak over 5 s lies about 2% above a mean of some thousands, and more above a smaller one.
	const exact, withPeaks = 1e-4, 0.045
	for name, c := range map[string]struct {
		set             []string
		want, tolerance float64
	}{
		"one region":             {nil, month(5000, 0.008, 1), exact},
		"manual is paid in each": {[]string{threeRegions}, month(15000, 0.008, 3), exact},
		"zones":                  {[]string{"container.zones=true"}, month(5000, 0.01, 1), exact},
		"several write regions":  {[]string{threeRegions, everywhere}, month(15000, 0.016, 3), exact},
		"zones add nothing there": {
			[]string{threeRegions, everywhere, "container.zones=true"}, month(15000, 0.016, 3), exact,
		},
		"one region writes alone": {[]string{everywhere}, month(5000, 0.008, 1), exact},
		"a discount spares data":  {[]string{"prices.discount=30%"}, month(5000, 0.0056, 1), exact},
		"a stated price wins": {
			[]string{threeRegions, everywhere, "prices.manual=0.02"}, month(15000, 0.02, 3), exact,
		},
		"serverless in zones": {
			[]string{"container={mode: serverless, zones: true}", "load.0.rate=100"},
			100*730*3600/1e6*0.25*1.25 + 2.5, 0.01,
		},
		"autoscale in zones": {[]string{autoscale, "container.zones=true"}, month(4000, 0.012, 1), withPeaks},
		"two stand by": {
			[]string{autoscale, "container.regions=3"}, month(4000+2*1000, 0.012, 3), withPeaks,
		},
		"each pays its own reads": {[]string{autoscale, threeRegions}, month(2500+1900+1600, 0.012, 3), withPeaks},
		"autoscale, all writing": {
			[]string{autoscale, threeRegions, everywhere}, month(6000, 0.016, 3), withPeaks,
		},
		"autoscale, with a third off": {[]string{autoscale, "prices.discount=30%"}, month(4000, 0.0084, 1), withPeaks},
		"all like the hottest": {
			[]string{autoscale, threeRegions, "container.scaling=hottest"}, month(3*2500, 0.012, 3), withPeaks,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags := append(setting(c.set...), "--engine", "demand")
			key := modelled(t, writeScenario(t, readsAndWrites), flags...).Keys[0]
			scenariotest.Within(t, "a month", *key.Sizing.PresentCost, c.want, c.tolerance)
		})
	}
}

// Microsoft's example of dynamic scaling has two partitions of 500 RU/s. The write region asks 500 and 200 of them,
// of which 50 are writes on the first, and the read region 150 and 50. It is billed 900 RU/s, and else 2,000.
// Here all of that is ten times as large, so that chance adds little to a peak.
func TestMicrosoftsExampleOfAutoscaleByRegionAndPartition(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	path := writeScenario(t, `
container: {mode: autoscale, throughput: 10000, partitions: 2, regions: {write: 81.25%, read: 18.75%}}
items: {size: 1KB, existing: 1M, fields: {k: {values: {a: 68.75%, b: 31.25%}}}}
operations:
  get: {kind: read, knows: [id, k], ru: 0.1, share: 94.1176%}
  put: {kind: create, ru: 0.1, share: 5.8824%, fields: {k: {values: [a]}}}
load: [{for: 1m, rate: 85000}]
keys: {k: /k}
prices: {storage: 0}
`)
	billed := func(flags ...string) float64 {
		key := modelled(t, path, flags...).Keys[0]
		if key.HotValues[0].Partition == key.HotValues[1].Partition {
			t.Fatalf("both values lie on one partition: %+v", key.HotValues)
		}
		return *key.Sizing.PresentCost / 730 / 0.012 * 100
	}
	scenariotest.Within(t, "by region and partition", billed(), 9000, 0.015)
	scenariotest.Within(t, "all like the hottest", billed(setting("container.scaling=hottest")...), 20000, 0.015)
}

func TestARunPlaysTheBusiestRegion(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	withSteps := varied(readsAndWrites, "ru: 1, share: 75%}",
		"ru: 1, share: 75%, then: [count]}\n  count: {kind: create, ru: 2}",
		"5000", "10000")
	for name, c := range map[string]struct {
		text      string
		ru, reads float64
	}{
		"reads stay at home": {readsAndWrites, 1000 + 1500, 1500},
		// Every region takes the write that follows a read, wherever that was served.
		"a step that writes goes everywhere": {withSteps, 1000 + 1500 + 6000, 3000},
	} {
		for _, engine := range []string{"exact", "demand"} {
			flags := append(setting(threeRegions, "load.0.for=10s"), "--engine", engine, "--no-sizing")
			key := modelled(t, writeScenario(t, c.text), flags...).Keys[0]
			scenariotest.Within(t, name+", RU/s on "+engine, key.DemandRU/10, c.ru, 0.02)
			reads := float64(result.OperationOf(&key, "get").Operations) / 10
			scenariotest.Within(t, name+", reads on "+engine, reads, c.reads, 0.02)
		}
	}
}

func TestATracesOtherRegionsPayForItsWritesAlone(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	rows := writeFile(t, "rows.csv", "op,u\n"+strings.Repeat("get,a\nget,b\nget,c\nput,d\n", 1500))
	path := writeScenario(t, `
container: {mode: autoscale, throughput: 5000, regions: 2}
trace: {file: `+filepath.ToSlash(rows)+`, rate: 100, operation: op}
operations: {get: {kind: read, knows: [id, u], ru: 40}, put: {kind: create, ru: 40}}
keys: {u: /u}
prices: {storage: 0}
`)
	scenariotest.Within(t, "a month", *modelled(t, path).Keys[0].Sizing.PresentCost, (4000+1000)*0.012*7.3, 0.02)
}

func TestWhatAzureWouldRefuseIsAnError(t *testing.T) {
	t.Parallel()
	const rest = "\nitems: {fields: {u: {distinct: 9}}}\noperations: {put: {kind: create}}\nload: {for: 1s, rate: 1}\n"
	const keys = "\nkeys: {u: /u}" + rest
	design := func(database, own string) string {
		return "designs: {d: {database: " + database + ", containers: {c: {key: /u" + own + "}}}}" + rest
	}
	const oneRegion, nothingToShare = "a serverless account has one region", "no throughput for a database to share"
	for text, cause := range map[string]string{
		"container: {mode: serverless, regions: 2}" + keys:                        oneRegion,
		"container: {regions: 2, write_regions: all, consistency: strong}" + keys: "cannot have strong consistency",
		"container: {regions: {a: 50%, b: 30%}}" + keys:                           "add up to 80%",
		"container: {regions: [a, b]}" + keys:                                     "each region's share of the reads",
		"prices: {discount: 1}" + keys:                                            "a discount of 100%",
		design("{mode: serverless}", ""):                                          nothingToShare,
		design("{throughput: 300}", ""):                                           "the least that Azure sells",
		design("1000", ""):                                                        "as in {throughput: 1000}",
		design("{throughput: 400}", ", throughput: 400"):                          "no container shares",
		design("{throughput: 400}", ", partitions: 2"):                            "cannot have partitions of its own",
	} {
		invoke(t, nil, "check", writeScenario(t, text)).expect(t, statusBadInput, "test.yaml:1", cause)
	}
}

func TestWhatAPlanTakesIsSaid(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	large := writeScenario(t, varied(readsAndWrites, "{throughput: 5000}", "{mode: autoscale}", "ru: 1,", "ru: 300,")+
		`prices: {currency: "€", manual: 0.0064}`)
	forms := formsOf(t, "--engine demand "+large)
	expectWords(t, forms, everyForm, "Over 1,000,000 RU/s takes a support ticket", "US list prices in dollars")
	expectWords(t, forms, []string{"html"}, "Autoscale is €0.0096,")

	indexed := writeScenario(t, varied(readsAndWrites, "keys: {u: /u}",
		"designs: {d: {containers: {main: {key: /u}, byid: {key: /id, index_of: main}}}}"))
	index := modelled(t, indexed, "--engine", "demand").Keys[0].Containers[1]
	if cost := index.Sizing.NewContainer.Cost; index.Plan.Mode != "autoscale" || cost.Manual != cost.Autoscale {
		t.Errorf("an index is sold only as autoscale, and this has %+v and %+v", index.Plan, cost)
	}
	expectWords(t, formsOf(t, "--engine demand "+indexed), everyForm, "needs continuous backup")
}

// 4,000 RU/s lie on the one partition of a serverless container, which serves 5,000.
func TestAServerlessPlanHasTheMaxLoadOfServerless(t *testing.T) {
	scenariotest.Long(t)
	t.Parallel()
	key := modelled(t, writeScenario(t, varied(readsAndWrites, "throughput: 5000", "mode: serverless"))).Keys[0]
	scenariotest.Within(t, "max load", *key.Sizing.MaxLoad, 1.25, 0.02)
	if len(key.Fragile) == 0 || !key.Fragile[0].Serverless {
		t.Errorf("it is fragile for %+v", key.Fragile)
	}
}
