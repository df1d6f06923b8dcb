package generator

// Every scenario has the same fields, in forms that vary: a tenant with few values, of which big is hot; a user with
// hundreds; a status; a score; an order for each item; and a time. Some also have a region, a session and a version.

func (d *drawing) items() Map {
	d.shares = map[string]float64{"status": 0.7, "order": 0}
	d.fields = Of("tenant", d.tenant(), "user", d.user(),
		"status", Of("values", Of("open", "20%", "held", "10%", "done", "70%")),
		"score", d.maybe(0.3, Of("range", List{1, 50}), "zipf", 0.8),
		"order", d.maybe(0.2, Of("unique", true), "format", "SO{n}"),
		"at", Of("time", true))
	if d.scope != Traceable {
		d.addRareFields()
	}
	items := Of("size", kilobytes(d.itemKB), "indexed", oneOf(d, 0, 5, 15, 30), "existing", d.existing)
	// A month's key value must be whole among the items that exist, or the clock's alignment would decide its size.
	items = items.With("age", days(oneOf(d, 70, 90, 200))).With("fields", d.fields)
	if d.typed = d.scope != Traceable && d.chance(0.35); d.typed {
		return items.With("types", d.types())
	}
	switch {
	case d.scope == Traceable:
	case d.chance(0.05):
		items = items.With("id", "{order}")
	case d.chance(0.04):
		items = items.With("id_within", List{"tenant"})
	}
	return items
}

func (d *drawing) tenant() Map {
	big := oneOf(d, 10, 25, 40, 60, 80)
	d.shares["tenant"] = float64(big) / 100
	hot := Of("big", percent(big))
	if d.chance(0.25) {
		listed := List{"big", "acme", "north", "south", "zenith", "orbit"}
		return d.maybe(0.5, Of("values", listed, "hot", hot), "zipf", 1)
	}
	return d.maybe(0.5, Of("distinct", d.between(6, 30), "hot", d.maybe(0.5, hot, "acme", "10%")), "zipf", 1)
}

func (d *drawing) user() Map {
	distinct := d.existing / oneOf(d, 30, 50, 100)
	d.shares["user"] = 1 / float64(distinct)
	user := Of("distinct", distinct)
	switch {
	case d.scope == Everything && d.chance(0.2):
		d.shares["user"] = d.shares["tenant"] / float64(distinct)
		user = Of("distinct", distinct/2, "within", "tenant", "distinct_for", Of("big", distinct))
	case d.chance(0.25):
		user = user.With("zipf", 0.5)
		d.shares["user"] *= 8
	case d.chance(0.2):
		user = user.With("format", "u{n}x")
	}
	if d.horizonDays > 0 {
		user = d.maybe(0.3, user, "grows", oneOf(d, "2x", "3x", "5x"))
	}
	return user
}

func (d *drawing) addRareFields() {
	regions := Of("values", List{"east", "west", "asia"})
	switch {
	case d.chance(0.25):
		d.fields = d.fields.With("region", regions.With("missing", oneOf(d, "10%", "40%")))
	case d.scope == Everything && d.fields.Map("user").Get("zipf") == nil && d.chance(0.1):
		d.fields = d.fields.With("region", regions.With("from", "user"))
	}
	if d.scope == Everything && d.chance(0.12) {
		d.fields = d.fields.With("session", Of("distinct", 200, "lifetime", "20d"))
		d.shares["session"] = 1.0 / 400
	}
	if d.chance(0.08) {
		d.fields = d.fields.With("version", Of("sequence", true, "within", "user"))
	}
}

func (d *drawing) has(field string) bool { return d.fields.Get(field) != nil }

// types has events and notes, which differ in size, and perhaps a profile for each user, which is only read.
func (d *drawing) types() Map {
	share := oneOf(d, 20, 50, 80)
	d.shares["note"], d.shares["event"] = float64(share)/100, 1-float64(share)/100
	note := Of("share", percent(share), "size", kilobytes(d.itemKB/oneOf(d, 2.0, 4)), "indexed", 3)
	if d.horizonDays > 0 {
		note = d.maybe(0.3, note, "ttl", days(oneOf(d, 40, 100)))
	}
	if d.profiles = d.chance(0.4); !d.profiles {
		return Of("event", Of("share", percent(100-share)), "note", note)
	}
	profile := Of("share", "2%", "size", "400B", "id", "{user}", "has", List{"tenant", "user"})
	return Of("event", Of("share", percent(98-share)), "note", note, "profile", profile)
}

// otherHotTenants names just the tenants that the field does. The manual gives no share to one that is named only
// here, or only there.
func (d *drawing) otherHotTenants() Map {
	tenant, share := d.fields.Map("tenant"), percent(oneOf(d, 5, 50, 90))
	switch {
	case tenant.Get("values") != nil:
		return Of(oneOf(d, "big", "acme"), share)
	case tenant.Map("hot").Get("acme") != nil:
		return oneOf(d, Of("big", share, "acme", "5%"), Of("big", "5%", "acme", share))
	}
	return Of("big", share)
}

// override returns other skews for a phase or an operation.
func (d *drawing) override() Map {
	switch {
	case d.chance(0.6):
		return Of("tenant", Of("hot", d.otherHotTenants()))
	case d.chance(0.4):
		return Of("status", Of("values", Of("open", "85%", "held", "10%", "done", "5%")))
	case d.fields.Map("region").Get("missing") != nil:
		return Of("region", Of("missing", "70%"))
	case d.fields.Map("user").Get("within") == nil:
		return Of("user", Of("distinct", 60, "zipf", 0.3))
	}
	return Of("score", Of("zipf", 1.5))
}
