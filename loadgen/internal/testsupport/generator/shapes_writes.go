package generator

import (
	"regexp"
	"slices"
)

var usesTime = regexp.MustCompile(`since|\(at|\{at|/at|session|recent`)

// withSync asks for what has changed in the last minutes, where the update sets the time.
func (d *drawing) withSync(document Map) Map {
	operations := document.Map("operations")
	edit := operations.Map("edit")
	if edit == nil || d.heavy || d.itemKB > 2 || usesTime.MatchString(document.YAML()) || !d.chance(0.6) {
		return document
	}
	edit = edit.With("changes", List{"at"})
	sync := Of("kind", "query", "where", List{"tenant"}, "since", Of("at", oneOf(d, "1min", "5min")))
	if d.chance(0.5) {
		hot := Of("tenant", Of("hot", d.otherHotTenants()))
		edit, sync = edit.With("fields", hot), sync.With("fields", hot)
	}
	return withOperation(document.With("operations", operations.With("edit", edit)), "sync", sync, 0.2)
}

// withStuckTenant lets the deletes, or the updates that renew a time to live, pass a tenant over or favour it.
func (d *drawing) withStuckTenant(document Map) Map {
	operations, name := document.Map("operations"), "drop"
	if operations.Map(name) == nil && document.Map("growth").Get("ttl") != nil {
		name = "edit"
	}
	op := operations.Map(name)
	if op == nil || d.horizonDays == 0 || op.Get("changes") != nil || !d.chance(0.25) {
		return document
	}
	op = op.With("fields", Of("tenant", Of("hot", d.otherHotTenants())))
	return document.With("operations", operations.With(name, op))
}

// withCopyOfSome keeps a copy of the items with one status, which the update changes.
func (d *drawing) withCopyOfSome(document Map) Map {
	design := document.Map("designs").Map("design")
	containers, edit := design.Map("containers"), document.Map("operations").Map("edit")
	changes, _ := edit.Get("changes").(List)
	if containers.Map("second").Get("copy_of") == nil || !slices.Contains(changes, any("status")) || !d.chance(0.7) {
		return document
	}
	second := containers.Map("second").With("only", Of("status", List{oneOf(d, "done", "open")}))
	design = design.Without("operations").With("containers", containers.With("second", second))
	return document.With("designs", Of("design", design))
}

// withFanOutOnWrite now and then writes a note for each of a tenant's events.
func (d *drawing) withFanOutOnWrite(document Map) Map {
	operations := document.Map("operations")
	if !d.rareInserts || !d.typed || d.heavy || !d.chance(0.7) {
		return document
	}
	post := Of("kind", "query", "type", "event", "where", List{"tenant", "user"}, "limits", "none",
		"then", List{Of("do", "notify", "times", "results", "async", true)})
	operations = operations.With("post", post).With("notify", Of("kind", "create", "type", "note"))
	// The notes come to about as many as the other new items.
	results := max(1, float64(d.existing)*d.shares["event"]*d.shares["user"]*d.shares["tenant"])
	phases := slices.Clone(document.Get("load").(List))
	day := phases[0].(Map)
	phases[0] = day.With("plus", day.Map("plus").With("post", significant(d.newItemsADay()/86400/results)))
	return document.With("operations", operations).With("load", phases)
}
