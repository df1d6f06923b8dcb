package design

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Request is one step of an operation, at one container. Its calls point to it.
type Request struct {
	// Op has the step's own operation and items, shaped as the container holds them.
	Op   traffic.Op
	Role Role
	// Async requests go once the operation has succeeded, and count only in its RU.
	Async bool
	// Times is how many like it the request stands for, where a step has more repeats than are made.
	Times float64
}

// Role is why a request is made.
type Role uint8

// The roles.
const (
	// Asked is what the application asked for.
	Asked Role = iota
	// Probe looks for an item where it does not lie, or in a copy, since the caller cannot tell its owner.
	Probe
	// ReadsFeed reads a change from a source's feed, and WritesCopy applies it to a copy.
	ReadsFeed
	WritesCopy
)

// Planner turns an operation into an access at each container of a design. It reuses buffers, so each goroutine needs
// its own.
type Planner struct {
	*plan
	// scenario, if set, says which regions the operations begin in.
	scenario *scenario.Scenario
	// routers holds one for each container, or nil for those that are left out, and counters one for counting results.
	routers  []*Router
	counters []*finder
	// namers holds one for each container, as it is today.
	namers []*Namer
	// stored is the data of any of its containers, all of which are on the same day.
	stored  *traffic.Stored
	stepper *traffic.Stepper
	// samples marks a planner that makes only a few of a step's repeats.
	noSteps, samples bool
	// times is how many requests each stands for, and repeats how many are made, in the step that is being expanded.
	times, repeats float64

	accesses []*Access
	// requests are kept from one operation to the next. used counts this one's, and step its steps so far.
	requests   []*Request
	steps      []*traffic.Op
	used, made int
	step       int
	// targets, shares, names and spelt hold what the calls point to.
	targets []cosmos.Position
	shares  []float64
	names   []Name
	spelt   []byte
	// counted is scratch space for counting results, and bound for the item of a branch.
	counted traffic.Op
	bound   traffic.Item
	// ranges holds those of each container's pool.
	ranges []cosmos.Ranges
}

// NewPlanner returns a planner for the design's containers, on their pools' ranges.
func (d *Design) NewPlanner() *Planner {
	p := plannerOf(d.Containers)
	layouts := d.Layouts()
	for i := range d.Containers {
		p.ranges = append(p.ranges, layouts[d.PoolOf(i)].Ranges)
	}
	return p
}

// plannerOf returns one that leaves out the design's other containers.
func plannerOf(containers []*Container) *Planner {
	first := containers[0]
	if first.plan == nil {
		return &Planner{scenario: first.Scenario, routers: []*Router{first.NewRouter()}, accesses: make([]*Access, 1)}
	}
	only := make([]*Container, len(first.plan.containers))
	for _, c := range containers {
		only[c.index] = c
	}
	planner := first.plan.newPlanner(only)
	planner.scenario = first.Scenario
	return planner
}

func (p *plan) newPlanner(containers []*Container) *Planner {
	planner := &Planner{
		plan: p, routers: make([]*Router, len(containers)), counters: make([]*finder, len(containers)),
		namers: list.Map(p.containers, (*Container).NewNamer),
	}
	for i, c := range containers {
		if c != nil {
			planner.routers[i], planner.stored = c.NewRouter(), c.stored
		}
		planner.accesses = append(planner.accesses, &Access{Planned: true})
	}
	return planner
}

// Route returns the operation's access at each container, which may have no calls. They are valid until the next call.
func (p *Planner) Route(op *traffic.Op) []*Access {
	if p.plan == nil {
		p.accesses[0] = p.routers[0].Route(op)
	} else {
		p.routeSteps(op)
	}
	if p.scenario != nil {
		dropOthersReads(p.scenario, op, p.accesses)
	}
	return p.accesses
}

func (p *Planner) routeSteps(op *traffic.Op) {
	for _, access := range p.accesses {
		access.Route = ""
		access.Calls = access.Calls[:0]
	}
	p.used, p.made, p.step = 0, 0, 0
	p.times, p.repeats = 1, 1
	p.targets, p.shares, p.names, p.spelt = p.targets[:0], p.shares[:0], p.names[:0], p.spelt[:0]
	p.expand(op, false)
}

// Place is Route, with each access placed on its pool's ranges.
func (p *Planner) Place(op *traffic.Op) []*Access {
	accesses := p.Route(op)
	for i, access := range accesses {
		access.Place(p.ranges[i])
	}
	return accesses
}

// expand adds an operation's own requests, and then its steps one after another.
func (p *Planner) expand(op *traffic.Op, async bool) {
	spec := &p.operations[op.Operation]
	if spec.Writes() {
		p.write(op, async)
	} else {
		p.read(op, async)
	}
	if p.noSteps {
		return
	}
	times, repeats := p.times, p.repeats
	found := resultSet{results: -1, among: countless}
	for _, step := range spec.Then {
		wanted := float64(step.Times)
		if step.Times == 0 {
			if found.results < 0 {
				found = p.results(op)
			}
			wanted = found.results
		}
		p.times, p.repeats = times, repeats
		made := min(wanted, p.mostRepeats(step, repeats*float64(len(spec.Then))))
		// The repeats of a step go side by side, and the next step waits for the longest.
		before, last := p.step, p.step
		for i := range uint64(made) {
			p.step, p.times, p.repeats = before+1, times*wanted/made, repeats*made
			if p.made++; !p.passesBy(step.Operation) {
				p.expand(p.makeStep(op, step, found.nth(op, i)), async || step.Async)
			}
			last = max(last, p.step)
		}
		p.step = last
		if step.Async {
			p.step = before
		}
	}
}

// passesBy reports whether an operation only reads, and only containers that are left out.
func (p *Planner) passesBy(operation int) bool {
	op := &p.operations[operation]
	if op.Writes() || len(op.Then) > 0 || op.Type == scenario.AnyType {
		return false
	}
	return !slices.ContainsFunc(p.routers, func(r *Router) bool { return r != nil && r.container.HoldsType(op.Type) })
}

// mostRepeats is how many of a step's repeats are made, beside so many other steps. They carry the charge of the rest.
func (p *Planner) mostRepeats(step scenario.Step, beside float64) float64 {
	const inSample = 4
	switch {
	case p.samples:
		return max(1, math.Floor(inSample/p.repeats))
	case step.Times > 0:
		return scenario.MaxStepRepeats
	default:
		return min(scenario.MaxStepRepeats, max(1, math.Floor(scenario.MaxRequests/beside)))
	}
}

func (p *Planner) makeStep(parent *traffic.Op, step scenario.Step, n uint64) *traffic.Op {
	if p.stepper == nil {
		p.stepper = p.stored.NewStepper()
	}
	from := &parent.Actions[0].Item
	// The item that a query takes its values from may not pass the rest of its filter.
	if branches := p.branches[parent.Operation]; step.Times == 0 || slices.ContainsFunc(branches, spellsValues) {
		from = new(p.stepper.Result(parent, &branches[n%uint64(len(branches))], n))
	}
	for len(p.steps) < p.made {
		p.steps = append(p.steps, new(traffic.Op))
	}
	op := p.steps[p.made-1]
	spec := &p.operations[step.Operation]
	p.stepper.Step(op, parent, from, spec, step.Operation, uint64(p.made), step.Times <= 1)
	return op
}

// request makes a request whose actions have the size and the charges that they have at a container.
func (p *Planner) request(op *traffic.Op, index int, role Role, async bool, actions ...traffic.Action) *Request {
	if p.used == len(p.requests) {
		p.requests = append(p.requests, new(Request))
	}
	r := p.requests[p.used]
	p.used++
	kept := r.Op.Actions[:0]
	kept = append(kept, actions...)
	*r = Request{Op: *op, Role: role, Async: async, Times: p.times}
	r.Op.Actions = kept
	s := p.containers[index].Scenario
	for i := range kept {
		action := &kept[i]
		own, written := &s.Operations[action.Operation], &p.written.Operations[action.Operation]
		// A trace's row keeps its own size and charge, unless the design gives another.
		resized := p.Containers[index].Bytes > 0 || own.Bytes != written.Bytes
		bytes, indexed := action.Item.Shape(s, own)
		action.Indexed = indexed
		if resized || s.Trace == nil {
			action.Bytes = bytes
		}
		if resized || own.RU != written.RU {
			action.RU = own.RU
			if own.Kind == scenario.Batch {
				action.RU /= float64(len(op.Actions))
			}
		}
		if role == Probe && !p.holds(index, &action.Item) {
			action.Bytes, action.RU = 1, 0 // it finds nothing
		}
	}
	return r
}

// add routes a request, and adds its calls to its container's access, with copies of what the router will overwrite.
func (p *Planner) add(index int, r *Request, route func(*Router, *traffic.Op) *Access) {
	if p.routers[index] == nil {
		return
	}
	routed := route(p.routers[index], &r.Op)
	access := p.accesses[index]
	if !r.Async || routed.Route == result.RouteSplit {
		access.Route = result.Wider(access.Route, routed.Route)
	}
	for _, call := range routed.Calls {
		call.Request, call.Step, call.Container = r, p.step, index
		p.targets = append(p.targets, call.Targets...)
		call.Targets = p.targets[len(p.targets)-len(call.Targets):]
		if call.Shares != nil {
			p.shares = append(p.shares, call.Shares...)
			call.Shares = p.shares[len(p.shares)-len(call.Shares):]
		}
		for _, name := range call.Names {
			p.names = append(p.names, p.copyName(name))
		}
		call.Names = p.names[len(p.names)-len(call.Names):]
		call.HomeName = p.copyName(call.HomeName)
		access.Calls = append(access.Calls, call)
	}
}

func (p *Planner) copyName(name Name) Name {
	p.spelt = append(p.spelt, name.Encoded...)
	name.Encoded = p.spelt[len(p.spelt)-len(name.Encoded):]
	return name
}
