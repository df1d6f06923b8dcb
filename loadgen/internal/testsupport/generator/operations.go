package generator

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// operation is one entry of operations, before shares are known.
type operation struct {
	name     string
	settings Map
	// weight is 0 for one that is only a step or a batch's member.
	weight float64
	// ru is a rough charge, from which the load's rate is chosen.
	ru float64
	// inserts is the items that it adds, or less than 0 for a delete.
	inserts float64
}

func (d *drawing) add(op operation) { d.operations = append(d.operations, op) }

// readRU and writeRU are rough.
func (d *drawing) readRU() float64  { return 1 + d.itemKB/7 }
func (d *drawing) writeRU() float64 { return 10 + d.itemKB*0.6 }

func (d *drawing) drawOperations() {
	d.drawInserts()
	if d.chance(0.8) {
		read := d.picking(d.point("read"))
		if d.scope == Everything && read.Get("pick") == nil && d.chance(0.1) {
			// Which item is the favourite is loadgen's own draw, so it must not stand out much.
			read = read.With("pick", Of("zipf", 0.5))
		}
		d.add(operation{name: "get", settings: read, weight: float64(d.between(2, 8)), ru: d.readRU()})
	}
	if d.chance(0.45) {
		d.drawUpdate()
	}
	if d.scope != Traceable && d.chance(0.35) {
		settings := d.overriding(0.3, d.ofType(d.point("delete"), 1))
		// It may outnumber the inserts of its type. If it about matched them, per_day would scale both without bound.
		weight := cmp.Or(d.insertsOf(settings.Get("type"))*oneOf(d, 0.3, 0.5, 0.5, 1.5), 0.5)
		d.add(operation{name: "drop", settings: settings, weight: weight, ru: d.writeRU(), inserts: -1})
	}
	for i := range oneOf(d, 0, 1, 1, 2, 2, 3) {
		d.drawQuery(fmt.Sprint("find", i+1))
	}
	if last := len(d.operations) - 1; last > 0 && d.scope != Traceable && d.chance(0.12) {
		limits := oneOf[any](d, "none", Of("throttled", "20%", "failed", "5%"))
		d.operations[last].settings = d.operations[last].settings.With("limits", limits)
	}
}

// insertsOf is the weight of the new items of a type, which is nil where there are no types.
func (d *drawing) insertsOf(itemType any) float64 {
	sum := 0.0
	for i, op := range d.operations {
		settings := op.settings
		if settings.Get("steps") != nil {
			settings = d.operations[i+1].settings // of the member that creates
		}
		switch settings.Get("type") {
		case itemType:
			sum += op.weight * op.inserts
		case nil:
			sum += op.weight * op.inserts * d.shares[fmt.Sprint(itemType)]
		}
	}
	return sum
}

func (d *drawing) deletes() bool {
	return slices.ContainsFunc(d.operations, func(op operation) bool { return op.inserts < 0 })
}

func (d *drawing) drawInserts() {
	create := d.overriding(0.3, d.ofType(Of("kind", "create"), 0.8))
	if d.scope != Traceable && d.chance(0.2) {
		create = create.With("size", kilobytes(min(2048, d.itemKB*oneOf(d, 0.25, 2, 4)))).With("indexed", 8)
	}
	if d.heavy {
		create = d.maybe(0.4, create, "ru", 40)
	}
	d.add(operation{name: "add", settings: create, weight: float64(d.between(1, 3)), ru: d.writeRU(), inserts: 1})
	if d.scope == Traceable {
		return
	}
	switch lot := d.random.Float64(); {
	case lot < 0.3:
		second := d.overriding(0.7, d.ofType(Of("kind", "create"), 1))
		second = d.maybe(0.5, second, "size", kilobytes(d.itemKB/4))
		d.add(operation{name: "import", settings: second, weight: oneOf(d, 1.0, 2, 3), ru: d.writeRU(), inserts: 1})
	case lot < 0.5:
		d.drawBatch()
	}
}

func (d *drawing) drawBatch() {
	same := oneOf(d, List{"tenant", "user", "status"}, List{"tenant", "user"}, List{"tenant"})
	// A batch holds 2 MB.
	size := kilobytes(min(d.itemKB, 400))
	if d.chance(0.5) {
		batch := d.ofType(Of("kind", "batch", "count", oneOf[any](d, 3, List{1, 5}), "same", same, "size", size), 1)
		d.add(operation{name: "bulk", settings: d.overriding(0.3, batch), weight: 0.5, ru: 2 * d.writeRU(), inserts: 3})
		return
	}
	batch := Of("kind", "batch", "steps", List{"append", "count"}, "same", same)
	d.add(operation{name: "bulk", settings: batch, weight: 1, ru: 3 * d.writeRU(), inserts: 1})
	d.add(operation{name: "append", settings: d.ofType(Of("kind", "create", "size", size), 1)})
	d.add(operation{name: "count", settings: d.ofType(Of("kind", "patch", "knows", d.everyField()), 1)})
}

func (d *drawing) everyField() List {
	var names List
	for _, field := range d.fields {
		names = append(names, field.Name)
	}
	return names
}

func (d *drawing) drawUpdate() {
	op := operation{name: "edit", weight: 1, ru: 2 * d.writeRU()}
	switch kind := oneOf(d, "patch", "replace", "upsert"); {
	case kind == "patch":
		op.settings = d.point(kind)
	case kind == "upsert" && d.scope != Traceable:
		op.settings = d.ofType(Of("kind", kind, "new", "40%"), 1)
		op.inserts = 0.4
	default:
		op.settings = d.ofType(Of("kind", kind), 1)
	}
	op.settings = d.maybe(0.4, op.settings, "changes", oneOf(d, List{"score"}, List{"score", "status"}))
	if d.heavy {
		op.weight = 0.3
	}
	op.settings = d.picking(op.settings)
	d.add(op)
}

// point starts an operation whose caller knows some of the fields, and always the tenant, which a design's only needs.
func (d *drawing) point(kind string) Map {
	knows := oneOf(d, List{"tenant"}, List{"tenant", "user"}, List{"tenant", "user", "at"}, d.everyField())
	typeChance := 0.6
	if d.profiles {
		typeChance = 1
	}
	return d.ofType(Of("kind", kind, "knows", knows), typeChance)
}

func (d *drawing) ofType(settings Map, p float64) Map {
	if !d.typed || settings.Get("type") != nil {
		return settings
	}
	if d.profiles && settings.Get("kind") == "create" {
		p = 1 // a new profile would need a user that has none
	}
	return d.maybe(p, settings, "type", oneOf(d, "event", "note"))
}

func (d *drawing) overriding(p float64, settings Map) Map {
	if d.scope == Traceable {
		return settings
	}
	return d.maybe(p, settings, "fields", d.override())
}

func (d *drawing) picking(settings Map) Map {
	if d.scope != Traceable && d.chance(0.25) {
		settings = settings.With("pick", oneOf[any](d, "recent", Of("recent", "6h"), Of("recent", "10d")))
	}
	return d.overriding(0.2, settings)
}

// drawSteps lets a query be followed by others. It returns their rough charge.
func (d *drawing) drawSteps(name string, results float64) (steps List, ru float64) {
	times, repeats := oneOf[any](d, 1, 3), 2.0
	if results <= 120 && d.chance(0.7) {
		times, repeats = "results", results
	}
	step := operation{name: name + "-next", settings: d.point("read")}
	ru = repeats * d.readRU()
	switch {
	case d.profiles:
		step.settings = Of("kind", "read", "type", "profile", "knows", List{"tenant"})
	case !d.rareInserts && !d.heavy && !d.deletes() && d.chance(0.3):
		step.settings = d.ofType(Of("kind", "create"), 1)
		ru = repeats * d.writeRU()
	case d.heavy:
		step.settings = step.settings.With("size", "2KB")
		ru = repeats
	}
	d.add(step)
	return List{d.maybe(0.3, Of("do", step.name, "times", times), "async", true)}, ru
}

// shared lists the operations that take a share of the load's rate.
func (d *drawing) shared() []operation {
	return slices.DeleteFunc(slices.Clone(d.operations), func(op operation) bool {
		return op.weight == 0 || d.rareInserts && op.inserts != 0
	})
}

func (d *drawing) writtenOperations() Map {
	written := Map{}
	shared := d.shared()
	for _, op := range d.operations {
		if slices.ContainsFunc(shared, func(other operation) bool { return other.name == op.name }) {
			op.settings = op.settings.With("share", op.weight)
		}
		written = append(written, Entry{op.name, op.settings})
	}
	return Normalized(written)
}

// Normalized scales the shares of some operations so that they add up to 1.
func Normalized(operations Map) Map {
	sum := 0.0
	for _, op := range operations {
		share, _ := operations.Map(op.Name).Get("share").(float64)
		sum += share
	}
	for _, op := range operations {
		if share, shared := operations.Map(op.Name).Get("share").(float64); shared {
			operations = operations.With(op.Name, operations.Map(op.Name).With("share", math.Round(1e6*share/sum)/1e6))
		}
	}
	return operations
}
