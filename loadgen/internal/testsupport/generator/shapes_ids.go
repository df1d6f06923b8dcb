package generator

// These shapes bring fields of their own, so the other operations find what they did.

func withItems(document Map, name string, value any) Map {
	return document.With("items", document.Map("items").With(name, value))
}

func withField(document Map, name string, field Map) Map {
	return withItems(document, "fields", document.Map("items").Map("fields").With(name, field))
}

// drawsID reports whether to give a natural id to items that have no rule for theirs.
func (d *drawing) drawsID(document Map, p float64) bool {
	items := document.Map("items")
	return !d.typed && items.Get("id") == nil && items.Get("id_within") == nil && d.chance(p)
}

// withPairedID makes the id of two fields: so many that each keeps its skew, or so few that they bound a hot value.
func (d *drawing) withPairedID(document Map) Map {
	if !d.drawsID(document, 0.08) {
		return document
	}
	document = withItems(document, "id", "{board}_{player}")
	if d.heavy || d.chance(0.3) {
		document = withField(document, "board", Of("distinct", "5M", "hot", Of("viral", "30%")))
		document = withField(document, "player", Of("distinct", "2M", "hot", Of("bot", "0.1%")))
		return withKey(document, "/board")
	}
	document = withField(document, "board", Of("distinct", 60))
	document = withField(document, "player", Of("distinct", "1M", "hot", Of("whale", "4%")))
	return withOperation(document, "entries", Of("sql", "SELECT * FROM c WHERE c.player = 'whale'"), 0.3)
}

// withRepeatedID asks for an id's field in all the shops that have it.
func (d *drawing) withRepeatedID(document Map) Map {
	if d.heavy || !d.drawsID(document, 0.08) {
		return document
	}
	document = withField(withField(document, "shop", Of("distinct", 5000)), "product", Of("distinct", 200))
	document = withItems(withItems(document, "id", "{product}"), "id_within", List{"shop"})
	return withOperation(withKey(document, "/shop"), "stocked", Of("kind", "query", "where", List{"product"}), 0.3)
}

// withRetiringSource keys the items by something that a few short runs lead to.
func (d *drawing) withRetiringSource(document Map) Map {
	if !d.chance(0.05) {
		return document
	}
	document = withField(document, "run", Of("distinct", 3, "lifetime", "10min"))
	if d.chance(0.5) {
		return withKey(document, "{tenant}-{hash(run, 8)}")
	}
	document = withKey(withField(document, "repo", Of("distinct", 12, "from", "run")), "/repo")
	if d.heavy {
		return document
	}
	return withOperation(document, "logs", Of("kind", "query", "where", List{"repo"}), 0.02)
}

// withParts lets the only insert go on to write parts, which a query then asks for.
func (d *drawing) withParts(document Map) Map {
	operations := document.Map("operations")
	alone := !d.typed && d.insertsOf(nil) == d.operations[0].weight && !d.deletes()
	if d.heavy || d.rareInserts || !alone || !d.chance(0.25) {
		return document
	}
	add := operations.Map("add").With("then", List{Of("do", "part", "times", oneOf(d, 4, 12))})
	document = document.With("operations", operations.With("add", add).With("part", Of("kind", "create")))
	query := Of("kind", "query", "where", List{"upload"}, "pick", Of("recent", "6h"))
	return withOperation(withField(document, "upload", Of("unique", true)), "parts", query, 0.3)
}
