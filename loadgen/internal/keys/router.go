package keys

import (
	"math/bits"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/reports"
)

// Router turns operations into accesses. It reuses buffers, so each goroutine needs its own.
type Router struct {
	candidate *Candidate
	namer     *Namer
	full      map[cosmos.Position]bool
	// callers holds one for each operation and type.
	callers [][]caller
	access  Access
	// retyped and knows are scratch space, which keeps them off the heap.
	retyped traffic.Item
	knows   knowledge
}

// caller is what one operation's caller has of an item of one type.
type caller struct {
	knowledge
	// determined are the fields on which all of a query's matches agree.
	determined scenario.FieldSet
	// leastMatches is what a query finds when it asks for a value that one item or batch has to itself.
	leastMatches float64
}

// NewRouter returns a Router for the candidate's key and data.
func (c *Candidate) NewRouter() *Router {
	r := &Router{candidate: c, namer: c.NewNamer(), full: c.full()}
	r.access = Access{Steps: traffic.Scratch[Step](), Visits: traffic.Scratch[cosmos.Visit]()}
	for i := range c.Scenario.Operations {
		var callers []caller
		for t := range c.Scenario.Items.Types {
			callers = append(callers, newCaller(c.Scenario, &c.Scenario.Operations[i], &c.Scenario.Items.Types[t]))
		}
		r.callers = append(r.callers, callers)
	}
	return r
}

func newCaller(s *scenario.Scenario, op *scenario.Operation, t *scenario.Type) caller {
	// A caller knows what type it asks for, and so which fields are missing.
	fields := t.WithID(op.Knows) | scenario.TypeField.Set() | ^t.Has
	c := caller{
		knowledge:    knowledge{fields: fields, suffix: op.Kind == scenario.Replace && op.Knows == scenario.AllFields, since: op.Query.Since},
		determined:   s.Items.Determined(fields),
		leastMatches: 1,
	}
	for _, other := range s.Operations {
		if b := &other.Batch; b.Same != 0 && s.Items.Determined(b.Same).Covers(op.Knows) {
			c.leastMatches = max(c.leastMatches, float64(b.Least+b.Most)/2)
		}
	}
	return c
}

// Route returns the operation's access, which is valid until the next call.
func (r *Router) Route(op *traffic.Op) *Access {
	r.namer.reset()
	r.access.Steps = r.access.Steps[:0]
	switch r.candidate.Scenario.Operations[op.Operation].Kind {
	case scenario.Query:
		r.routeQuery(op)
	case scenario.Batch:
		r.routeBatch(op)
	default:
		r.access.Route = reports.RoutePoint
		r.routeSingles(op)
	}
	return &r.access
}

func (r *Router) routeSingles(op *traffic.Op) {
	for i := range op.Actions {
		action := &op.Actions[i]
		step := r.itemStep(action, i)
		if !r.namesKey(action) {
			r.addLookup(action, step)
			if action.Kind == scenario.Read {
				continue
			}
		}
		r.access.Steps = append(r.access.Steps, step)
	}
}

func (r *Router) routeBatch(op *traffic.Op) {
	whole := r.itemStep(&op.Actions[0], WholeBatch)
	named := r.namesKey(&op.Actions[0])
	for i := 1; i < len(op.Actions); i++ {
		member := r.itemStep(&op.Actions[i], i)
		if member.Targets[0] != whole.Targets[0] {
			r.routeSingles(op)
			r.access.Route = reports.RouteSplit
			return
		}
		whole.RU += member.RU
		whole.Full = whole.Full || member.Full
		named = named || r.namesKey(&op.Actions[i])
	}
	r.access.Route = reports.RouteBatch
	if !named {
		first := whole
		first.Action = 0
		r.addLookup(&op.Actions[0], first)
	}
	r.access.Steps = append(r.access.Steps, whole)
}

func (r *Router) itemStep(action *traffic.Action, index int) Step {
	start := len(r.namer.names)
	r.namer.spell(&action.Item, &everything, len(r.namer.levels))
	step := Step{Names: r.namer.names[start:], Action: index}
	step.Targets, step.RU = r.namer.positions[start:], r.charge(action)
	step.Full = len(r.full) > 0 && action.Inserts && r.full[step.Targets[0]]
	return step
}

func (r *Router) charge(action *traffic.Action) float64 {
	s := r.candidate.Scenario
	switch {
	case action.RU > 0:
		return action.RU
	case action.Inserts || action.Kind == scenario.Delete:
		return cosmos.CreateRU(action.Bytes, action.Indexed)
	case action.Kind == scenario.Read:
		return cosmos.ReadRU(action.Bytes, s.Container.Consistency)
	default:
		changed := max(1, bits.OnesCount64(uint64(s.Operations[action.Operation].Changes)))
		return cosmos.UpdateRU(action.Bytes, min(changed, action.Indexed))
	}
}

func (r *Router) namesKey(action *traffic.Action) bool {
	if action.Inserts {
		return true
	}
	depth, values := r.namer.reach(&action.Item, &r.callers[action.Operation][action.Item.Type()].knowledge)
	return depth == len(r.namer.levels) && values == 1
}

// addLookup adds the query that finds an item whose key the caller cannot name.
func (r *Router) addLookup(action *traffic.Action, found Step) {
	knows := &r.callers[action.Operation][action.Item.Type()].knowledge
	depth, _ := r.namer.reach(&action.Item, knows)
	start := len(r.namer.names)
	if depth > 0 {
		r.namer.spell(&action.Item, knows, depth)
	}
	step := r.queryStep(start, depth)
	step.Action, step.Lookup, step.Gathered, step.Home = found.Action, true, true, found.Targets[0]
	step.Query = cosmos.Query{Matches: 1, ItemBytes: action.Bytes, Consistency: r.candidate.Scenario.Container.Consistency}
	r.access.Steps = append(r.access.Steps, step)
	r.access.Route = reports.RouteLookup
}

// queryStep makes a query over the values that the namer has collected since start.
func (r *Router) queryStep(start, depth int) Step {
	step := Step{Names: r.namer.names[start:]}
	step.Targets, step.Depth = r.namer.positions[start:], depth
	switch depth {
	case 0:
		step.Scope = cosmos.ScopeAll
	case len(r.namer.levels):
		step.Scope = cosmos.ScopeValues
	default:
		step.Scope = cosmos.ScopePrefixes
	}
	return step
}

func (r *Router) routeQuery(op *traffic.Op) {
	s, action := r.candidate.Scenario, &op.Actions[0]
	spec, item := &s.Operations[op.Operation], &action.Item
	// A query finds items of every type that has its fields, and each type may make its key in another way.
	eachType := func(visit func()) {
		for t := range s.Items.Types {
			if asksFor(spec, &s.Items, item, t) {
				r.retyped, r.knows = item.As(t), r.callers[op.Operation][t].knowledge
				r.knows.from, r.knows.to = op.Now.Add(-spec.Query.Span), op.Now
				visit()
			}
		}
	}
	depth := len(r.namer.levels)
	eachType(func() {
		reach, _ := r.namer.reach(&r.retyped, &r.knows)
		depth = min(depth, reach)
	})
	if depth > 0 {
		eachType(func() {
			before := len(r.namer.names)
			r.namer.spell(&r.retyped, &r.knows, depth)
			r.dropRepeats(before)
		})
	}
	step := r.queryStep(0, depth)
	own := &r.callers[op.Operation][item.Type()]
	step.Query = cosmos.Query{
		Matches: r.candidate.matches(spec, item, own.leastMatches), Limit: float64(spec.Query.Limit), ItemBytes: action.Bytes,
		Aggregate: spec.Query.Aggregate, RUPer1000Matches: spec.Query.RUPer1000Matches,
		MeasuredRU: action.RU, Consistency: s.Container.Consistency,
	}
	r.access.Route = queryRoute(&step)
	if parts := partsOf(r.namer.levels, item); r.access.Route != reports.RouteSingle && !parts.random && own.determined.Covers(parts.fields()) {
		r.namer.spell(item, &everything, len(r.namer.levels))
		step.Gathered, step.Home = true, r.namer.positions[len(r.namer.positions)-1]
	}
	r.access.Steps = append(r.access.Steps, step)
}

func asksFor(query *scenario.Operation, items *scenario.Items, item *traffic.Item, t int) bool {
	return t == item.Type() || query.Reaches(items, t) && !query.Knows.Has(scenario.TypeField)
}

// dropRepeats removes the values from start on that an earlier type has named already.
func (r *Router) dropRepeats(start int) {
	n := r.namer
	kept := start
	for i := start; i < len(n.positions); i++ {
		if !slices.Contains(n.positions[:start], n.positions[i]) {
			n.positions[kept], n.names[kept] = n.positions[i], n.names[i]
			kept++
		}
	}
	n.positions, n.names = n.positions[:kept], n.names[:kept]
}

func queryRoute(step *Step) reports.Route {
	switch {
	case step.Scope == cosmos.ScopeAll:
		return reports.RouteAll
	case step.Scope == cosmos.ScopePrefixes:
		return reports.RoutePrefix
	case len(step.Targets) > 1:
		return reports.RouteValues
	default:
		return reports.RouteSingle
	}
}

// matches is how many stored items a query finds, from the declared probabilities.
func (c *Candidate) matches(query *scenario.Operation, item *traffic.Item, least float64) float64 {
	if query.Query.Matches != nil {
		return *query.Query.Matches
	}
	lifetime, sum := item.Lifetime(query.Knows), 0.0
	for i := range c.holdings {
		h := &c.holdings[i]
		if !asksFor(query, &c.Scenario.Items, item, h.Type) {
			continue
		}
		span := h.spanDays
		if query.Query.Since != scenario.NoField {
			span = max(0, min(span, days(query.Query.Span)-h.newestDays))
		}
		if lifetime > 0 {
			span = max(0, min(span, days(lifetime)-h.newestDays))
		}
		sum += h.count * span / h.spanDays * h.Probability(item, query.Knows)
	}
	return max(sum, least)
}
