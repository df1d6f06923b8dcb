package scenario

import (
	"math"
	"slices"
	"strings"
	"time"

	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// defaultRecent is the window of a plain "pick: recent".
const defaultRecent = 10 * time.Second

var (
	commonOperationSettings = []string{"kind", "share", "type", "fields", "size", "indexed", "limits", "then"}
	settingsOfKind          = map[Kind][]string{
		Create:  {"ru"},
		Read:    {"ru", "in", "knows", "pick"},
		Upsert:  {"ru", "in", "knows", "pick", "changes", "new"},
		Replace: {"ru", "in", "knows", "pick", "changes"},
		Patch:   {"ru", "in", "knows", "pick", "changes"},
		Delete:  {"ru", "in", "knows"},
		Query: {"where", "pick", "since", "order_by", "limit", "matches", "aggregate", "ru_per_partition",
			"ru_per_1000_matches", "in", "sql", "page"},
		Batch: {"ru", "count", "steps", "same"},
	}
	kinds        = []Kind{Create, Read, Upsert, Replace, Patch, Delete, Query, Batch}
	pickSettings = []string{"recent", "zipf"}
)

func operationSettings() []string {
	all := slices.Clone(commonOperationSettings)
	for _, kind := range kinds {
		all = append(all, settingsOfKind[kind]...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (p *parser) operationNames() []string {
	return namesOf(p.scenario.Operations, func(o Operation) string { return o.Name })
}

func (p *parser) readOperations(n, load *node) {
	s := p.scenario
	entries := p.entries(n, maxOperations)
	for _, e := range entries {
		s.Operations = append(s.Operations, p.readOperation(e.key.text, e.value))
	}
	if s.Trace != nil {
		p.readTracedBatches(entries)
	}
	for i, e := range entries {
		s.Operations[i].Then = p.readSteps(e.value.get("then"), &s.Operations[i])
	}
	p.checkSteps(n, s.Operations)
	if p.root.get("trace").get("operation") != nil && len(entries) > 0 {
		return
	}
	// Steps and extra traffic run without a share of their own.
	unshared, misspelt := map[string]bool{}, map[string]bool{}
	mention := func(name string) {
		unshared[name] = true
		misspelt[nearest(name, p.operationNames())] = true
	}
	for i, e := range entries {
		if s.Operations[i].Kind == Batch && s.Trace == nil {
			p.readBatch(e.value, &s.Operations[i])
		}
		for _, step := range p.list(e.value.get("steps")) {
			mention(step.text)
		}
	}
	for _, name := range p.stepNames() {
		mention(name)
	}
	for _, phase := range p.list(load) {
		for _, extra := range p.entries(phase.get("plus"), maxOperations) {
			mention(extra.key.text)
		}
	}
	var shares []*float64
	var lacking []int
	for i, e := range entries {
		shares = append(shares, &s.Operations[i].Share)
		if e.value.get("share") == nil && !unshared[e.key.text] {
			lacking = append(lacking, i)
		}
	}
	if len(lacking) == 1 && !slices.ContainsFunc(shares, func(share *float64) bool { return *share > 0 }) {
		*shares[lacking[0]] = 1
		lacking = nil
	}
	for _, i := range lacking {
		// A misspelt mention of the operation has an error of its own.
		if !misspelt[entries[i].key.text] {
			p.require(entries[i].value, "share")
		}
	}
	if n != nil && n.kind == mapNode && len(lacking) == 0 {
		p.normalize(n, "the operations", shares)
	}
}

func (p *parser) readOperation(name string, n *node) Operation {
	items := &p.scenario.Items
	p.settings(n, operationSettings())
	before := len(p.errs)
	op := Operation{Name: name, Kind: Query, Type: AnyType}
	if n.get("kind") != nil || n.get("sql") == nil && (n.kind != mapNode || !n.meant("sql")) {
		op.Kind = choice(p, p.require(n, "kind"), kinds...)
	}
	if len(p.errs) == before {
		p.checkSettingsOfKind(n, op.Kind)
	}
	if p.scenario.Trace != nil {
		p.checkTracedOperation(n, &op)
	}
	op.Share = p.part(n.get("share"))
	if n.meant("share") {
		op.Share = math.NaN()
	}
	if t := n.get("type"); t != nil && !items.Typed() {
		p.fail(t, "%s has a type, but items.types declares none", name)
	} else {
		op.Type = p.oneOf(t, "type", namesOf(items.Types, func(t Type) string { return t.Name }))
	}
	op.Pick = p.readPick(n.get("pick"))
	op.Overrides = p.readOverrides(n.get("fields"))
	op.Bytes = p.itemSize(n.get("size"), 0)
	op.Indexed = p.indexed(n.get("indexed"), -1)
	op.RU = p.number(n.get("ru"), p.number(n.get("ru_per_partition"), 0, 0.01, MaxRU), 0.01, MaxRU)
	op.New = p.share(n.get("new"), 0)
	op.Changes = p.fieldSet(n.get("changes"))
	if op.Changes.Has(IDField) {
		p.fail(n.get("changes"), "an item's id cannot change")
	}
	op.In = p.text(n.get("in"), "")
	op.Query = p.readQuery(n)
	if op.Kind == Query && n.get("sql") != nil {
		p.readSQL(n, &op)
	}
	p.readAggregateRate(n, &op)
	p.readKnows(n, &op)

	op.Limits = p.scenario.Limits
	if limits := n.get("limits"); limits != nil && limits.kind == scalarNode {
		op.Exempt = choice(p, limits, "none") == "none"
	} else {
		op.Limits = p.readLimits(limits, op.Limits)
		op.OwnThrottleLimit = limits.get("throttled") != nil
	}
	return op
}

func (p *parser) checkSettingsOfKind(n *node, kind Kind) {
	for _, e := range n.entries {
		name := e.key.text
		if slices.Contains(operationSettings(), name) && !slices.Contains(commonOperationSettings, name) &&
			!slices.Contains(settingsOfKind[kind], name) {
			p.fail(e.key, "%q does not go with kind %s, which takes %s",
				name, kind, strings.Join(settingsOfKind[kind], ", "))
		}
	}
}

func (p *parser) readKnows(n *node, op *Operation) {
	items := &p.scenario.Items
	switch knows := n.get("knows"); {
	case op.Query.SQL != nil:
	case op.Kind == Query:
		op.Knows = p.fieldSet(n.get("where"))
	case knows != nil:
		op.Knows = p.fieldSet(knows) | IDField.Set()
	case (op.Kind == Read || op.Kind == Patch || op.Kind == Delete) && !n.meant("knows"):
		p.fail(n, "%s needs \"knows\", the fields that the caller has, as in [id, tenantId]", op.Name)
	default:
		op.Knows = AllFields
	}
	used := op.Changes | op.Query.Since.Set()
	if op.Knows != AllFields {
		used |= op.Knows
	}
	if op.Type != AnyType && !items.Types[op.Type].Has.Covers(used) {
		t := &items.Types[op.Type]
		p.fail(n, "%s uses %s, which the type %s does not have", op.Name, p.nameList(used&^t.Has), t.Name)
	}
	if op.Type == AnyType && op.Kind == Query && !slices.ContainsFunc(items.Types, func(t Type) bool {
		return t.Has.Covers(used)
	}) {
		p.fail(n, "%s filters on %s, and no type has all of them", op.Name, p.nameList(used))
	}
}

func (p *parser) readPick(n *node) Pick {
	if n == nil || n.kind != mapNode {
		if choice(p, n, "any", "recent") == "recent" {
			return Pick{Recent: defaultRecent}
		}
		return Pick{}
	}
	p.settings(n, pickSettings)
	if len(n.entries) != 1 {
		p.fail(n, "pick is any, recent, {recent: 5m} or {zipf: 1.1}")
	}
	return Pick{Recent: p.anySpan(n.get("recent"), 0), Zipf: p.number(n.get("zipf"), 0, 0, 100)}
}

func (p *parser) readQuery(n *node) QuerySettings {
	q := QuerySettings{
		Since:     NoField,
		OrderBy:   NoField,
		Limit:     int(p.whole(n.get("limit"), 0, 1, 1e9)),
		Page:      int(p.whole(n.get("page"), 0, 1, 1e6)),
		Aggregate: p.flag(n.get("aggregate")),
	}
	for _, e := range p.entries(n.get("since"), 1) {
		q.Since = p.field(e.key)
		q.Span = p.anySpan(e.value, Day)
		if q.Since != NoField {
			p.checkTimeField(e.key, q.Since, "since")
		}
	}
	if order := n.get("order_by"); p.isScalar(order) {
		name := order.text
		if at := strings.LastIndex(name, " "); at > 0 && slices.Contains([]string{"asc", "desc"}, tidy(name[at:])) {
			q.Descending = tidy(name[at:]) == "desc"
			name = name[:at]
		}
		q.OrderBy = p.fieldNamed(order, name)
	}
	if matches := n.get("matches"); matches != nil {
		q.Matches = new(p.number(matches, 0, 0, maxExisting))
	}
	return q
}

func (p *parser) readAggregateRate(n *node, op *Operation) {
	q, rate := &op.Query, n.get("ru_per_1000_matches")
	q.RateStated = rate != nil
	q.RUPer1000Matches = p.number(rate, 1, 0, MaxRU)
	switch {
	case !q.Aggregate && rate != nil:
		p.fail(rate, "ru_per_1000_matches goes with \"aggregate: true\", or with SQL that aggregates")
	case q.Aggregate && q.SQL == nil && (q.Limit > 0 || q.OrderBy != NoField):
		p.fail(n, "%s is an aggregate, which returns one row, so it takes no limit or order_by", n.label)
	case q.Aggregate && rate == nil && n.get("ru_per_partition") == nil:
		p.scenario.Note(note.AggregateCharge.With(n.label))
	}
}

func (p *parser) checkTimeField(at *node, id FieldID, user string) {
	switch field := &p.scenario.Items.Fields[id]; {
	case field.Kind == FieldIsTime:
	case field.Kind == FieldIsColumn && p.root != nil:
		field.Kind = FieldIsTime // a row that holds no time there is then reported by its line
	case p.scenario.Trace != nil:
		p.fail(at, "%s needs a time field, and %s does not hold dates", user, field.Name)
	default:
		p.fail(at, "%s needs a time field, and %s is not declared as {time: true}", user, field.Name)
	}
}

func (p *parser) readBatch(n *node, op *Operation) {
	b := &op.Batch
	b.Same = p.fieldSet(n.get("same"))
	if b.Same.Has(IDField) {
		p.fail(n.get("same"), "the items of a batch cannot share their id")
	}
	count, steps := n.get("count"), n.get("steps")
	bytes := 0.0
	switch {
	case (count == nil) == (steps == nil):
		p.fail(n, "%s needs either \"count\" or \"steps\"", op.Name)
	case count != nil:
		b.Least, b.Most = p.readCount(count)
		bytes = float64(b.Most) * p.largestItem(op)
	default:
		for _, item := range p.list(steps) {
			index := p.oneOf(item, "operation", p.operationNames())
			if index < 0 {
				continue
			}
			step := &p.scenario.Operations[index]
			if step.Kind == Query || step.Kind == Batch {
				p.fail(item, "%s is a %s, and a batch holds only point operations", step.Name, step.Kind)
			}
			b.Steps = append(b.Steps, index)
			if step.Kind != Patch && step.Kind != Read && step.Kind != Delete {
				bytes += p.largestItem(step)
			}
		}
		if size := len(p.list(steps)); size == 0 || size > cosmos.MaxBatchOperations {
			p.fail(steps, "a batch holds 1 to %d operations", cosmos.MaxBatchOperations)
		}
	}
	if bytes > cosmos.MaxBatchBytes {
		p.fail(n, "%s can come to %.1f MB, and Cosmos DB allows a batch 2 MB", op.Name, bytes/cosmos.MB)
	}
}

func (p *parser) readCount(n *node) (least, most int) {
	ends := p.list(n)
	if len(ends) == 0 || len(ends) > 2 {
		p.fail(n, "count is a number, or two as in [1, 20]")
		return 1, 1
	}
	least = int(p.whole(ends[0], 1, 1, cosmos.MaxBatchOperations))
	return least, int(p.whole(ends[len(ends)-1], float64(least), float64(least), cosmos.MaxBatchOperations))
}

func (p *parser) largestItem(op *Operation) float64 {
	items := &p.scenario.Items
	largest := 0.0
	for t := range items.Types {
		bytes, _ := op.Shape(&items.Types[t])
		if op.Reaches(items, t) {
			largest = max(largest, bytes)
		}
	}
	return largest
}
