package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/setting"
)

// readChanged reads a scenario as its Set leaves it, of which root has had so many applied. What the i-th of those
// brings in stands on line -1-i.
func (p *parser) readChanged(root *document.Node, applied int) {
	s := p.scenario
	written := slices.Clone(s.Set)
	for i := applied; i < len(s.Set); i++ {
		path, value, ok := document.ReadAssignment(s.Set[i])
		if !ok {
			p.failAt(-1-i, "write it as PATH=VALUE, as in growth.traffic=3x")
			return
		}
		a := assignment{path: path, line: -1 - i, value: value.OnLine(-1 - i)}
		changed, err := a.apply(root, setting.Setting{Section: setting.Top}, 0)
		if err != nil {
			p.failAt(a.line, "%v", err)
			return
		}
		root = changed
		written[i] = document.PathText(a.path) + "=" + value.String()
	}
	p.readScenario(root)
	if len(s.Set) > 0 {
		s.Set, s.Text = written, document.Layout{}.Write(root)
	}
}

// placeOf names a line of the file, or the flag that stands for one.
func (p *parser) placeOf(line int) string {
	if line < 0 {
		return "--set " + p.scenario.Set[-1-line]
	}
	return fmt.Sprint("Line ", line)
}

// assignment is one PATH=VALUE. Applying it leaves the path with the scenario's own names, and a number for each place
// in a list.
type assignment struct {
	path  []document.Step
	value *document.Node
	line  int
}

// apply returns n, which is a value of the setting and may be nil, with the change made from a step of the path on.
// It returns nil for a value that is taken out.
func (a *assignment) apply(n *document.Node, of setting.Setting, step int) (*document.Node, error) {
	switch {
	case step == len(a.path) && a.value.IsNull():
		return nil, nil
	case step == len(a.path):
		return a.value, nil
	case n != nil && n.Kind == document.ListKind:
		return a.inList(n, of, step)
	case n == nil || n.Kind != document.MapKind:
		n = &document.Node{Kind: document.MapKind, Line: a.line}
	}
	inner, err := a.settingAt(n, of, step)
	if err != nil {
		return nil, err
	}
	name := a.path[step].Name
	value, err := a.apply(n.Get(name), inner, step+1)
	key := document.Text(name)
	key.Quoted = a.path[step].Quoted || key.Quoted && document.Plain(name).Value() == name
	return n.With(key.OnLine(a.line), value), err
}

// settingAt checks the name that a step gives within a map, and says what its value is.
func (a *assignment) settingAt(n *document.Node, of setting.Setting, step int) (setting.Setting, error) {
	if of.NamePrivacy == "" && of.Section != "" {
		section := setting.In(of.Section)
		if inner := section.Get(a.path[step].Name); inner.Name != "" {
			return inner, nil
		}
		return of, a.unknown(step, section.Names())
	}
	if of.NamePrivacy == "" && of.Privacy != "value" && len(n.Entries) == 0 {
		return of, fmt.Errorf("%s takes a single value", document.PathText(a.path[:step]))
	}
	names := list.Map(n.Entries, func(e document.Entry) string { return e.Key.Text })
	a.joinDotted(step, names)
	own, isLast := a.path[step], step == len(a.path)-1
	of.NamePrivacy, of.Privacy = "", ""
	switch {
	case slices.Contains(names, own.Name), own.Quoted:
	case !isLast && len(names) > 0, isLast && (a.value.IsNull() || nearest(own.Name, names) != ""):
		return of, fmt.Errorf("%w (to add that name, put it in double quotes)", a.unknown(step, names))
	}
	return of, nil
}

// joinDotted makes one step of those that spell a name with dots in it, as a nested field has.
func (a *assignment) joinDotted(step int, names []string) {
	for end := len(a.path); end > step+1; end-- {
		joined := strings.Join(list.Map(a.path[step:end], func(s document.Step) string { return s.Name }), ".")
		if slices.Contains(names, joined) {
			a.path = slices.Replace(a.path, step, end, document.Step{Name: joined})
			return
		}
	}
}

// inList takes an item by its name, as a phase has, or by its place from 0.
func (a *assignment) inList(n *document.Node, of setting.Setting, step int) (*document.Node, error) {
	var names []string
	place := -1
	for i, item := range n.Items {
		names = append(names, cmp.Or(item.Get("name"), document.Plain(i)).Text)
		if own := a.path[step].Name; own == names[i] || own == strconv.Itoa(i) && place < 0 {
			place = i
		}
	}
	if place < 0 {
		return nil, a.unknown(step, names)
	}
	a.path[step] = document.Step{Name: strconv.Itoa(place)}
	item, err := a.apply(n.Items[place], of, step+1)
	changed := *n
	changed.Items = slices.Delete(slices.Clone(n.Items), place, place+1)
	if item != nil {
		changed.Items = slices.Insert(changed.Items, place, item.Labelled(n.Label))
	}
	return &changed, err
}

// unknown names the nearest path that is right at a step.
func (a *assignment) unknown(step int, known []string) error {
	wrong, near := document.PathText(a.path[:step+1]), nearest(a.path[step].Name, known)
	if _, err := strconv.Atoi(a.path[step].Name); near == "" || err == nil {
		return fmt.Errorf("there is no %s; after %s comes one of: %s",
			wrong, cmp.Or(document.PathText(a.path[:step]), "--set"), strings.Join(known, ", "))
	}
	right := slices.Clone(a.path)
	right[step] = document.Step{Name: near}
	return fmt.Errorf("there is no %s; did you mean %s?", wrong, document.PathText(right))
}
