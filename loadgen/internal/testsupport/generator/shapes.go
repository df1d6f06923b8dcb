package generator

import (
	"fmt"
	"math"
	"slices"
)

// withRareShapes adds what takes several settings at once. It draws last, so a new shape leaves the rest of each
// seed's scenario as it was.
func (d *drawing) withRareShapes(document Map) Map {
	if d.scope != Everything {
		return document
	}
	for _, shape := range []func(Map) Map{
		d.withLowerLevels, d.withMissingParameter, d.withTimeInKey, d.withFewRecent, d.withClearing, d.withMarks,
		d.withSync, d.withStuckTenant, d.withCopyOfSome, d.withFanOutOnWrite,
		d.withPairedID, d.withRepeatedID, d.withRetiringSource, d.withParts,
		d.withDatedHierarchy, d.withFrontPage, d.withHourlyTenants, d.withYoungItems, d.withBatchOverMidnight,
	} {
		document = shape(document)
	}
	return document
}

// withOperation gives a new operation so much beside the others' share of 1.
func withOperation(document Map, name string, settings Map, share float64) Map {
	operations := document.Map("operations").With(name, settings.With("share", share))
	return document.With("operations", Normalized(operations))
}

// withKey leaves a design as it is.
func withKey(document Map, key any) Map {
	if document.Get("keys") == nil {
		return document
	}
	return document.With("keys", Of("key", key))
}

// withLowerLevels asks for several values of a hierarchy's second level, which mostly lie on one partition.
func (d *drawing) withLowerLevels(document Map) Map {
	if d.heavy || !d.chance(0.1) {
		return document
	}
	if d.chance(0.5) {
		query := Of("kind", "query", "where", List{"user"}, "since", Of("at", "30d"))
		return withOperation(withKey(document, List{"/user", "{day(at)}"}), "history", query, 0.5)
	}
	query := Of("sql", "SELECT TOP 20 * FROM c WHERE c.tenant = @tenant AND c.score IN (1, 2, 3, 4, 5)")
	return withOperation(withKey(document, List{"/tenant", "/score"}), "several", query, 0.5)
}

func (d *drawing) withMissingParameter(document Map) Map {
	if d.heavy || d.fields.Map("region").Get("missing") == nil || !d.chance(0.5) {
		return document
	}
	query := oneOf(d,
		Of("sql", "SELECT TOP 50 * FROM c WHERE c.region = @region"),
		Of("kind", "query", "where", List{"region"}, "limit", 50))
	return withOperation(document, "nearby", query, 0.2)
}

func (d *drawing) withTimeInKey(document Map) Map {
	if !d.chance(0.06) {
		return document
	}
	return withKey(document, oneOf(d, "{tenant}-{hash(at, 8)}", "{tenant}_{at}", "/at"))
}

// withFewRecent reads the few items that were written last, as readers do a front page.
func (d *drawing) withFewRecent(document Map) Map {
	if !d.rareInserts || !d.chance(0.4) {
		return document
	}
	items := oneOf(d, 2.0, 3, 8)
	minutes := int(math.Ceil(items / d.newItemsADay() * 24 * 60))
	read := Of("kind", "read", "knows", d.everyField(), "pick", Of("recent", fmt.Sprint(minutes, "min")))
	return withOperation(document, "latest", read, 1)
}

// withClearing deletes all of a user's items now and then. Like the inserts, it must be rare.
func (d *drawing) withClearing(document Map) Map {
	if !d.rareInserts || d.typed || !d.chance(0.6) {
		return document
	}
	query := Of("kind", "query", "where", List{"user"}, "then", List{Of("do", "remove", "times", "results")})
	// The reference plays too few of its calls to judge them by a limit.
	operations := document.Map("operations").With("clear", query.With("limits", "none")).
		With("remove", Of("kind", "delete", "knows", d.everyField()))
	// Each user is cleared about twice by the horizon.
	rate := 2 * float64(d.fields.Map("user").Get("distinct").(int)) / float64(d.horizonDays) / 86400
	phases := slices.Clone(document.Get("load").(List))
	day := phases[0].(Map)
	phases[0] = day.With("plus", day.Map("plus").With("clear", significant(rate)))
	return document.With("operations", operations).With("load", phases)
}

// withMarks lets the update leave items larger, or move them on from the status that they start with.
func (d *drawing) withMarks(document Map) Map {
	operations := document.Map("operations")
	edit := operations.Map("edit")
	if edit == nil || d.horizonDays == 0 || !d.chance(0.5) {
		return document
	}
	if d.chance(0.5) {
		edit = edit.With("size", kilobytes(min(2048, d.itemKB*oneOf(d, 0.25, 4))))
	} else {
		open := Of("status", Of("values", List{"open"}))
		operations = operations.With("add", operations.Map("add").With("fields", open))
		edit = d.maybe(0.5, edit.With("changes", List{"status"}), "fields", open)
	}
	return document.With("operations", operations.With("edit", edit))
}
