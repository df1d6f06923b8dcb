package generator

import (
	"fmt"
	"slices"
	"strings"
)

// candidate returns the scenario's keys or its designs.
func (d *drawing) candidate() Entry {
	if d.scope != Traceable && d.chance(0.25) {
		return Entry{"designs", Of("design", d.design())}
	}
	return Entry{"keys", Of("key", d.key())}
}

func (d *drawing) key() any {
	if d.heavy && d.chance(0.5) {
		// These have values that fill, or that make partitions split unevenly.
		return oneOf[any](d, "/tenant", "/tenant", "/status", "{tenant}-{random(2)}", List{"/tenant", "/user"})
	}
	buckets := oneOf(d, 2, 4, 10)
	choices := []any{
		"/tenant", "/tenant", "/tenant", "/user", "/user", "/id", "/order", "/status",
		"{tenant}_{status}", "{tenant}_{user}",
		fmt.Sprintf("{tenant}-{hash(%s, %d)}", oneOf(d, "id", "order", "score"), buckets),
		fmt.Sprintf("{tenant}-{random(%d)}", buckets),
		List{"/tenant", "/user"}, List{"/tenant", "/user", "/id"},
		Of("by", "tenant", "cases", Of("big", fmt.Sprintf("{tenant}-{hash(id, %d)}", buckets)), "else", "{tenant}"),
	}
	if d.typed {
		choices = append(choices, Of("by", "type", "cases", Of("note", "/user"), "else", "/tenant"))
	}
	if d.has("region") {
		choices = append(choices, "/region", "{region}_{tenant}")
	}
	if d.has("session") {
		choices = append(choices, "/session", "/session", "/session")
	}
	if d.scope == Everything {
		period := oneOf(d, "minute", "hour", "day", "day", "week", "month", "month")
		dated := fmt.Sprintf("{%s(at)}", period)
		choices = append(choices, dated, "{tenant}_"+dated, "{tenant}_"+dated, List{"/tenant", dated})
	}
	return oneOf(d, choices...)
}

func (d *drawing) design() Map {
	main := Of("key", d.key())
	switch {
	case d.chance(0.25):
		own := Of("key", oneOf(d, "/user", "/id"), "only", Of("tenant", List{"big"}))
		return Of("containers", Of("large", own, "rest", main))
	case d.typed && d.chance(0.5):
		notes := Of("key", d.key(), "types", List{"note"})
		return Of("containers", Of("notes", d.ownSettings(notes), "rest", main))
	case d.chance(0.15):
		return d.withOwnStep(main)
	}
	// The manual does not say what a write's measured charge means for its copy.
	d.operations[0].settings = d.operations[0].settings.Without("ru")
	second := Of("key", oneOf(d, "/user", "/tenant", "/status"))
	if d.chance(0.3) {
		second = append(second, Of("index_of", "main", "mode", "autoscale", "throughput", 8000, "partitions", 2)...)
	} else {
		second = d.ownSettings(second.With("copy_of", "main"))
		if d.chance(0.4) {
			second = second.With("size", kilobytes(d.itemKB/8)).With("indexed", 2)
		}
	}
	design := Of("containers", Of("main", main, "second", second))
	query := slices.IndexFunc(d.operations, func(op operation) bool {
		return strings.HasPrefix(op.name, "find") && op.weight > 0
	})
	if query >= 0 && d.chance(0.4) {
		design = design.With("operations", Of(d.operations[query].name, Of("in", oneOf(d, "main", "second"))))
	}
	return design
}

// withOwnStep is a design in which each new item is followed by another.
func (d *drawing) withOwnStep(container Map) Map {
	d.add(operation{name: "audit", settings: d.ofType(Of("kind", "create", "size", kilobytes(d.itemKB/2)), 1)})
	d.operations[0].settings = d.operations[0].settings.Without("fields")
	return Of("containers", Of("main", container), "operations", Of("add", Of("then", List{"audit"})))
}

func (d *drawing) ownSettings(container Map) Map {
	if d.chance(0.6) {
		return container
	}
	own := Of("mode", "manual", "throughput", 1000*d.between(2, 12), "partitions", d.between(2, 3))
	return slices.Concat(container, own)
}
