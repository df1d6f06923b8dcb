package generator

import (
	"fmt"
	"math"
	"slices"
)

// load returns the phases, and roughly the RU/s that they ask.
func (d *drawing) load() (phases List, demand float64) {
	if len(d.shared()) == 0 {
		d.add(operation{name: "look", settings: d.point("read"), weight: 1, ru: d.readRU()})
	}
	ru, weight := 0.0, 0.0
	for _, op := range d.shared() {
		ru += op.weight * op.ru
		weight += op.weight
	}
	ru /= weight
	rate := math.Round(min(max(float64(d.between(800, 5000))/ru/d.traffic, 3), 200/d.traffic))
	switch {
	case d.scope == Traceable:
		phases = List{Of("for", "5min", "rate", rate)}
	case d.allDay:
		phases = d.day(rate)
	default:
		phases = d.minutes(rate)
	}
	return phases, rate * ru
}

func (d *drawing) minutes(rate float64) List {
	var phases List
	if d.chance(0.2) {
		phases = append(phases, Of("for", "20s", "rate", rate, "warmup", true))
	}
	first := Of("name", "usual", "for", oneOf(d, "1min", "5min"), "rate", rate)
	switch lot := d.random.Float64(); {
	case lot < 0.15:
		first = first.With("rate", math.Ceil(rate/3)).With("to", rate)
	case lot < 0.3:
		first = first.With("curve", List{"30%", "100%", "60%"})
	}
	phases = append(phases, first)
	if d.chance(0.3) {
		second := Of("name", "other", "for", "2min", "rate", math.Ceil(rate*oneOf(d, 0.5, 1)))
		if !d.deletes() {
			second = d.maybe(0.4, second, "plus", Of("add", math.Ceil(rate/10)))
		}
		phases = append(phases, d.maybe(0.8, second, "fields", d.override()))
	}
	if d.chance(0.3) {
		phases = append(phases, d.spike(rate, oneOf(d, 10, 30, 120, 1200)))
	}
	return phases
}

func (d *drawing) spike(rate float64, seconds int) Map {
	factor := oneOf(d, 1.5, 2, 3)
	if seconds > 600 {
		factor = 1.5 // which keeps it quick to play
	}
	spike := Of("name", "spike", "for", fmt.Sprint(seconds, "s"), "rate", math.Ceil(rate*factor), "spike", true)
	return d.maybe(0.6, spike, "fields", d.override())
}

func (d *drawing) day(rate float64) List {
	day := Of("name", "day", "for", oneOf(d, "24h", "24h", "24h", "48h"), "rate", rate,
		"curve", oneOf[any](d, "office", "evening", List{"10%", "100%", "40%", "20%"}))
	if !d.rareInserts {
		if d.chance(0.3) {
			return List{day, d.spike(rate, oneOf(d, 60, 1200))}
		}
		return List{day}
	}
	perDay := d.newItemsADay()
	if d.chance(0.5) {
		return List{day.With("plus", d.plus(perDay/86400))}
	}
	// Half of the day's new items come in the spike.
	seconds := oneOf(d, 60, 300, 1200)
	spike := d.spike(rate, seconds).With("plus", d.plus(perDay/2/float64(seconds)))
	return List{day.With("plus", d.plus(perDay/2/86400)), spike}
}

// plus shares so many inserts a second among the operations that insert, and lets deletes keep their proportion.
func (d *drawing) plus(inserts float64) Map {
	rare := slices.DeleteFunc(slices.Clone(d.operations), func(op operation) bool { return op.inserts == 0 })
	sum := 0.0
	for _, op := range rare {
		sum += op.weight * max(0, op.inserts)
	}
	plus := Map{}
	for _, op := range rare {
		plus = plus.With(op.name, significant(inserts*op.weight/sum))
	}
	return plus
}

// container has a throughput that is about as likely to be too little as to be enough.
func (d *drawing) container(demand float64) Map {
	partitions := oneOf(d, 1, 2, 3, 4, 4, 6)
	if d.heavy {
		partitions = oneOf(d, 1, 1, 2, 3, 4) // so that the data often splits them
	}
	throughput := min(1000*math.Ceil(demand*(1+3*d.random.Float64())/1000), 10_000*float64(partitions))
	container := Of("mode", "manual", "throughput", throughput, "partitions", partitions)
	switch lot := d.random.Float64(); {
	case d.scope == Everything && lot < 0.08:
		container = Of("mode", "serverless", "partitions", partitions)
	case d.scope == Everything && lot < 0.16:
		container = Of("mode", oneOf(d, "manual", "autoscale"), "throughput", "auto")
	case d.chance(0.3):
		container = d.maybe(0.3, container.With("mode", "autoscale"), "scaling", "hottest")
	case partitions == 3 && d.chance(0.5):
		container = container.With("partitions", List{"50%", "30%", "20%"})
	case partitions == 2 && !d.heavy && throughput <= 10_000 && d.chance(0.5):
		container = container.With("throughput", List{throughput * 7 / 10, throughput * 3 / 10})
	}
	container = d.maybe(0.15, container, "consistency", oneOf(d, "strong", "bounded-staleness", "eventual"))
	if container.Get("mode") == "serverless" {
		return container
	}
	container = d.maybe(0.25, container, "burst", true)
	container = d.maybe(0.08, container, "slack", "14%")
	return d.maybe(0.1, container, "regions", 3)
}
