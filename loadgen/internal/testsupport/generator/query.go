package generator

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	fieldOf  = regexp.MustCompile(`c\.\w+`)
	equality = regexp.MustCompile(`^c\.(tenant|user|status) = `)
	// byEmail is on a field that is not declared.
	byEmail = condition{"c.email = @email", 0.5}
)

// condition is a filter in SQL, and the largest share of the items that passes it, roughly.
type condition struct {
	sql   string
	share float64
}

func (d *drawing) drawQuery(name string) {
	var settings Map
	var share float64
	var conditions []condition
	if d.scope == Traceable || d.chance(0.45) {
		settings, share = d.where()
	} else {
		settings, conditions = d.conditions()
		share = 1
		for _, c := range conditions {
			share *= c.share
		}
	}
	results := share * float64(d.existing)
	shape := d.shape(results)
	if seeksBesideNoEquality(conditions) {
		shape = Map{}
	}
	if conditions != nil {
		settings = settings.With("sql", sqlOf(conditions, shape))
		settings = append(settings, shape.Without("aggregate", "limit", "order_by", "offset")...)
	} else {
		settings = append(settings, shape.Without("offset")...)
	}
	op := operation{name: name, settings: settings, weight: float64(d.between(1, 4))}
	if limit, limited := shape.Get("limit").(int); limited {
		results = min(results, float64(limit))
	}
	op.ru = 6 + results*d.resultRU()
	switch {
	case shape.Get("aggregate") != nil:
		op.ru = 10
	case d.scope != Traceable && settings.Get("fields") == nil && d.chance(0.25):
		steps, ru := d.drawSteps(name, results)
		op.settings = op.settings.With("then", steps)
		op.ru += ru
	}
	if op.ru > 100 {
		op.weight /= 4
	}
	d.add(op)
}

// seeksBesideNoEquality finds filters for which the manual has a guess only if they neither sort, count nor limit.
func seeksBesideNoEquality(conditions []condition) bool {
	seeks := slices.Contains(conditions, byEmail)
	return seeks && len(conditions) > 1 && !equality.MatchString(conditions[0].sql)
}

func (d *drawing) resultRU() float64 { return 0.024 + 0.035*d.itemKB }

func (d *drawing) where() (settings Map, share float64) {
	choices := []List{{"tenant"}, {"user"}, {"user"}, {"status"}, {"tenant", "user"}, {"tenant", "status"}, {"order"}}
	if d.has("session") {
		choices = append(choices, List{"session"}, List{"session"})
	}
	fields := oneOf(d, choices...)
	share = 1
	for _, field := range fields {
		share *= d.shares[fmt.Sprint(field)]
	}
	settings = d.ofType(Of("kind", "query", "where", fields), 0.5)
	if d.scope == Traceable {
		return settings, share
	}
	if fields[0] != "order" && d.chance(0.4) {
		window := oneOf(d, 1, 3, 14, 30)
		if fields[len(fields)-1] == "user" || fields[0] == "session" {
			window = 30 // a shorter one would find so few items that the picked one counts
		}
		settings = settings.With("since", Of("at", days(window)))
		share *= d.inWindow(window)
	}
	return d.picking(settings), share
}

// inWindow is the share of the items in so many last days. Only a growth keeps the load from having just written all.
func (d *drawing) inWindow(days int) float64 {
	if d.horizonDays == 0 {
		return 1
	}
	return float64(days) / 70
}

// conditions returns filters that all hold.
func (d *drawing) conditions() (Map, []condition) {
	tenant, user := d.shares["tenant"], d.shares["user"]
	first := oneOf(d,
		condition{"c.tenant = @tenant", tenant},
		condition{"c.tenant = @tenant", tenant},
		condition{"c.user = @user", user},
		condition{"c.user IN (@one, @other)", 2 * user},
		condition{"c.tenant = 'big'", tenant},
		condition{"c.tenant != 'big'", 1 - tenant},
		condition{"c.status = 'held'", 0.1},
		condition{"(c.user = @user OR c.status = 'held')", 0.1},
		condition{"(c.tenant = 'big' OR c.status = 'open')", tenant + 0.2},
		condition{"c.score > 45", 0.1},
		byEmail,
	)
	all := []condition{first}
	settings := d.picking(d.ofType(Map{}, 0.3))
	for range oneOf(d, 0, 1, 1, 2) {
		next := d.furtherCondition()
		field := func(c condition) string { return fieldOf.FindString(c.sql) }
		if !slices.ContainsFunc(all, func(c condition) bool { return strings.Contains(c.sql, field(next)) }) {
			all = append(all, next)
		}
	}
	switch {
	case first.sql == "c.tenant = @tenant" && d.chance(0.3):
		settings = settings.With("pick", Of("recent", oneOf(d, "7d", "30d")))
		all = append(all, condition{"c.at >= @since", d.inWindow(21)})
	case d.typed && settings.Get("type") == nil && d.chance(0.4):
		all = append(all, condition{"c.type = 'note'", 0.8})
	}
	return settings, all
}

func (d *drawing) furtherCondition() condition {
	choices := []condition{
		{"c.status IN ('open', 'held')", 0.3},
		{"c.status != 'open'", 0.8},
		{"NOT (c.status = 'done')", 0.3},
		{"c.status NOT IN ('held')", 0.9},
		{"(c.status = 'open' OR c.score <= 20)", 0.6},
		{"c.score BETWEEN 10 AND 34", 0.5},
		{"c.score < 21", 0.5},
		byEmail,
		{"c.price > 10", 0.5},
	}
	if d.fields.Map("region").Get("missing") != nil {
		choices = append(choices, condition{"IS_DEFINED(c.region)", 0.9}, condition{"c.region != 'east'", 0.6},
			condition{"NOT (c.region = 'east')", 0.6}, condition{"NOT IS_DEFINED(c.region)", 0.4})
	}
	return oneOf(d, choices...)
}

// shape says how many of the matches are wanted, and in what order. It keeps one query within a partition's second.
func (d *drawing) shape(matches float64) Map {
	const mostRU = 800
	shape := Map{}
	switch {
	case d.chance(0.2):
		return d.maybe(0.5, Of("aggregate", true), "ru_per_1000_matches", oneOf(d, 2, 10))
	case matches*d.resultRU() < mostRU && d.chance(0.7):
		shape = d.maybe(0.25, shape, "page", oneOf(d, 50, 200))
	case d.heavy:
		shape = Of("limit", oneOf(d, 1, 2, 3))
	default:
		shape = d.maybe(0.15, Of("limit", oneOf(d, 1, 10, 50, 200)), "offset", 20)
	}
	order := "at desc"
	if d.has("version") {
		order = "version"
	}
	shape = d.maybe(0.4, shape, "order_by", order)
	switch {
	case d.scope == Traceable:
	case d.chance(0.05):
		shape = shape.With("ru_per_partition", 12)
	case !d.heavy && d.chance(0.05):
		shape = shape.With("matches", 400)
	}
	return shape
}

func sqlOf(conditions []condition, shape Map) string {
	var terms []string
	for _, c := range conditions {
		terms = append(terms, c.sql)
	}
	selected, tail := "*", ""
	if order, sorted := shape.Get("order_by").(string); sorted {
		tail = " ORDER BY c." + strings.Replace(order, "desc", "DESC", 1)
	}
	switch {
	case shape.Get("aggregate") != nil:
		selected = "VALUE COUNT(1)"
	case shape.Get("offset") != nil:
		tail += fmt.Sprint(" OFFSET ", shape.Get("offset"), " LIMIT ", shape.Get("limit"))
	case shape.Get("limit") != nil:
		selected = fmt.Sprint("TOP ", shape.Get("limit"), " *")
	}
	return "SELECT " + selected + " FROM c WHERE " + strings.Join(terms, " AND ") + tail
}

// SQL writes a query that has where, and no window, as the equal sql.
func SQL(query Map) Map {
	var conditions []condition
	for _, field := range query.Get("where").(List) {
		conditions = append(conditions, condition{sql: fmt.Sprintf("c.%s = @%[1]s", field)})
	}
	return query.Without("kind", "where", "aggregate", "limit", "order_by").With("sql", sqlOf(conditions, query))
}
