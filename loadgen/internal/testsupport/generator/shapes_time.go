package generator

import "slices"

// hasFixedTimes reports whether a scenario can take a dated key: it lists keys, and no update sets the time.
func hasFixedTimes(document Map) bool {
	changes, _ := document.Map("operations").Map("edit").Get("changes").(List)
	return document.Get("keys") != nil && !slices.Contains(changes, any("at"))
}

// withDatedHierarchy puts the date first, so that each new period starts on one partition.
func (d *drawing) withDatedHierarchy(document Map) Map {
	if !d.heavy || !hasFixedTimes(document) || !d.chance(0.06) {
		return document
	}
	return withKey(document, List{oneOf(d, "{month(at)}", "{week(at)}"), "/user"})
}

// withFrontPage asks for the first items in an order that the key follows.
func (d *drawing) withFrontPage(document Map) Map {
	if d.heavy || !hasFixedTimes(document) || !d.chance(0.08) {
		return document
	}
	key, order := oneOf(d, "{day(at)}", "{tenant}_{day(at)}"), oneOf(d, "at desc", "at desc", "at")
	if d.chance(0.25) {
		key, order = "/score", "score desc"
	}
	return withOperation(withKey(document, key), "front", Of("kind", "query", "order_by", order, "limit", 100), 0.2)
}

// withHourlyTenants hashes the large tenants anew so often that they must meet.
func (d *drawing) withHourlyTenants(document Map) Map {
	if d.heavy || !hasFixedTimes(document) || !d.chance(0.06) {
		return document
	}
	return withKey(document, "{tenant}_{hour(at)}")
}

// withYoungItems reads any item, where a year's value comes to hold them all.
func (d *drawing) withYoungItems(document Map) Map {
	if d.heavy || d.horizonDays > 0 || !hasFixedTimes(document) || !d.chance(0.1) {
		return document
	}
	read := Of("kind", "read", "knows", d.everyField())
	return withOperation(withKey(document, "{tenant}_{year(at)}"), "browse", read, 2)
}

// withBatchOverMidnight adds an item beside one of the last minute, which at times is of another day.
func (d *drawing) withBatchOverMidnight(document Map) Map {
	if d.heavy || d.typed || d.allDay || !hasFixedTimes(document) || !d.chance(0.08) {
		return document
	}
	operations := document.Map("operations").
		With("amend", Of("kind", "patch", "knows", d.everyField(), "pick", Of("recent", "1min"))).
		With("remark", Of("kind", "create"))
	batch := Of("kind", "batch", "steps", List{"amend", "remark"}, "same", List{"tenant"})
	return withOperation(withKey(document.With("operations", operations), "{tenant}_{day(at)}"), "revise", batch, 0.01)
}
