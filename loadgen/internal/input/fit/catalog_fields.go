package fit

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/keytext"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/input/table"
)

// sharedField is a field of the scenario. Containers share one only where its values are alike in them: one /pk may
// have a hot value, and the next none.
type sharedField struct {
	// name is the property's, unless another field has that.
	name string
	// fit is the property as it is in the first of its sources, among the types that have it.
	fit     *Field
	sources []*source
}

// column is a property of one source's items.
type column struct {
	*source
	field *Field
}

func (c *catalog) findFields() {
	var guessed []string
	for _, s := range c.sources {
		if s.profile == nil {
			guessed = append(guessed, s.keyNames()...)
		}
	}
	room := scenario.MaxFields - len(list.Distinct(guessed))
	var ids []column
	for _, own := range c.columns() {
		var drawn []int
		for _, v := range own.holders() {
			if !v.isID(own.field) {
				drawn = append(drawn, v.rows...)
			}
		}
		switch {
		case len(c.fields)+len(ids) >= room:
		case drawn == nil:
			ids = append(ids, own)
		default:
			fit := own.field.among(drawn)
			c.attach(own, fit, func(f *sharedField) bool { return areAlike(f.fit, fit) })
		}
	}
	// An id says nothing of how often others refer to it, so it comes last.
	for _, own := range ids {
		unique := &Field{Column: own.field.Column, Unique: true, sample: own.field.sample}
		c.attach(own, unique, func(f *sharedField) bool { return f.refersTo(own.holders()[0]) })
	}
	for _, s := range c.sources {
		if s.profile == nil {
			c.guessKeys(s)
		}
	}
	for _, t := range c.types {
		c.findID(t)
	}
}

// columns returns every source's most needed property, then every source's next, and so on. Larger files come first.
func (c *catalog) columns() (all []column) {
	sources := list.Where(c.sources, func(s *source) bool { return s.profile != nil })
	slices.SortStableFunc(sources, func(a, b *source) int { return b.profile.Sampled - a.profile.Sampled })
	rank := map[column]int{}
	for _, s := range sources {
		for i, f := range list.Distinct(append(s.keyFields(), s.profile.properties(c.options)...)) {
			if f != s.typeField {
				all = append(all, column{s, f})
				rank[column{s, f}] = i
			}
		}
	}
	slices.SortStableFunc(all, func(a, b column) int { return rank[a] - rank[b] })
	return all
}

// keyNames are the properties in the keys of the container and of its indexes, but for the id.
func (s *source) keyNames() (names []string) {
	for _, c := range append(slices.Clone(s.indexes), s.container) {
		names = append(names, list.Map(c.Key, table.FieldAt)...)
	}
	return list.Where(list.Distinct(names), func(name string) bool { return name != "id" })
}

func (s *source) keyFields() []*Field {
	return list.Where(s.profile.Fields, func(f *Field) bool { return slices.Contains(s.keyNames(), f.Name) })
}

func (own column) holders() []*variant {
	return list.Where(own.variants, func(v *variant) bool { return v.rowsWith(own.field) > 0 })
}

// attach gives a column's types the field that another version of them has, or one that suits, or else a new one.
func (c *catalog) attach(own column, fit *Field, suits func(*sharedField) bool) {
	holders := own.holders()
	named := list.Where(c.fields, func(f *sharedField) bool { return f.fit.Name == fit.Name })
	shared := cmp.Or(list.Find(named, func(f *sharedField) bool {
		return slices.ContainsFunc(holders, func(v *variant) bool { return slices.Contains(v.of.has, f) })
	}), list.Find(named, suits))
	if shared == nil {
		shared = c.addField(own.source, fit)
	}
	shared.sources = append(shared.sources, own.source)
	for _, v := range holders {
		v.of.has = append(v.of.has, shared)
		if v.of.id == nil && v.isID(own.field) {
			v.of.id = shared
		}
	}
}

func (c *catalog) addField(s *source, fit *Field) *sharedField {
	isTaken := func(name string) bool {
		taken := append(list.Map(c.fields, func(f *sharedField) string { return f.name }), "type", c.typeProperty)
		return slices.ContainsFunc(taken, func(other string) bool {
			return strings.HasPrefix(name+".", other+".") || strings.HasPrefix(other, name+".")
		})
	}
	f := &sharedField{name: fit.Name, fit: fit}
	if isTaken(f.name) {
		f.name = keytext.Numbered(strings.Trim(keytext.Name(fit.Name+"-"+s.container.Name), "-"), isTaken)
	}
	c.fields = append(c.fields, f)
	return f
}

func (f *Field) values() map[string]bool {
	values := map[string]bool{}
	for _, c := range f.ranked {
		values[spelling(c.value)] = true
	}
	return values
}

// areAlike reports whether one fit can stand for both: the commonest and the missing values have the same shares as far
// as the rows can tell, and there are about as many values, or the same ones.
func areAlike(a, b *Field) bool {
	if a.IsTime || b.IsTime || a.Unique && b.Unique {
		return a.IsTime == b.IsTime && math.Abs(a.Missing-b.Missing) < 0.01
	}
	rows := float64(min(len(a.sample), len(b.sample)))
	near := func(p, q float64) bool { return math.Abs(p-q) <= 0.01+2*math.Sqrt(max(p, q)*(1-min(p, q))/rows) }
	many, few := max(a.Skew.Distinct, b.Skew.Distinct), min(a.Skew.Distinct, b.Skew.Distinct)
	sameValues := min(overlap(a.values(), b.values()), overlap(b.values(), a.values())) >= 0.5
	// Listed and hot values are spelt out, so they must be the same ones.
	spelt := min(a.Distinct, b.Distinct) <= mostListed || len(a.Skew.Hot)+len(b.Skew.Hot) > 0
	return near(a.Top[0].Share, b.Top[0].Share) && near(a.Missing, b.Missing) &&
		(sameValues || 2*many <= 3*few && (!spelt || a.values()[spelling(b.Top[0].Value)]))
}

// guessKeys gives a container without data the fields of its keys.
func (c *catalog) guessKeys(s *source) {
	t := s.variants[0].of
	for _, name := range s.keyNames() {
		isNamed := func(f *sharedField) bool { return f.fit.Name == name }
		shared := cmp.Or(list.Find(t.has, isNamed), list.Find(c.fields, isNamed))
		if shared == nil {
			shared = c.addField(s, &Field{Column: table.Column{Name: name}, Guessed: true, Skew: guessedSkew})
		}
		shared.sources, t.has = append(shared.sources, s), append(t.has, shared)
	}
}

// refersTo reports whether the field holds ids of a variant's items, as an order's customerId does. Where most of
// the items are never referred to, the field's skew would not be theirs.
func (f *sharedField) refersTo(v *variant) bool {
	singular := strings.TrimSuffix(table.Fold(v.name()), "s")
	byName := table.Fold(f.fit.Name) == singular+"id"
	return canBeID(f.fit) && f.fit.Missing == 0 && (f.fit.Unique || v.count() <= 2*float64(f.fit.Skew.Distinct)) &&
		(byName || overlap(f.fit.values(), v.ids()) >= 0.5)
}

// findID ties a type to the field by which other containers refer to it, so that a step can follow the reference.
func (c *catalog) findID(t *itemType) {
	if t.id == nil {
		t.id = list.Find(c.fields, func(f *sharedField) bool {
			// Where the property belongs in its container and these items lack it, it is missing in earnest.
			return f.refersTo(t.base()) && !slices.ContainsFunc(t.variants, func(v *variant) bool {
				return v.profile == nil || v.profile.field(f.fit.Name) != nil
			})
		})
	}
	if t.id == nil {
		return
	}
	t.has = append(t.has, t.id)
	// The fit allows for values that were not seen. Where the ids hold all that were, there are no others.
	fit, count := t.id.fit, uint64(math.Round(t.count()))
	if count > fit.Skew.Distinct || count >= fit.Distinct && overlap(fit.values(), t.base().ids()) > 0.99 {
		fit.Skew.Distinct = count
	}
}

// fieldName returns the scenario's name for a property of a source's items.
func (c *catalog) fieldName(s *source, property string) string {
	own := list.Find(c.fields, func(f *sharedField) bool {
		return f.fit.Name == property && slices.Contains(f.sources, s)
	})
	if own == nil {
		return property // the id, or the type
	}
	return own.name
}

func (c *catalog) fieldsNode(s *sheet) *document.Node {
	n := document.BlockMap()
	tied := c.dependencies()
	for _, f := range c.fields {
		own := s.fittedField(f.fit, tied[f])
		if f.name != f.fit.Name {
			own.Add("property", document.Text(f.fit.Name))
		}
		n.Add(f.name, own)
	}
	if len(c.fields) == 0 {
		return n
	}
	for _, own := range c.sources {
		if own.profile != nil {
			own.profile.remarkOnMaps(n)
		}
	}
	return n.Comment(fieldsComment)
}

// dependencies keeps the links among fields that all of a container's items have, and no others do.
func (c *catalog) dependencies() map[*sharedField]dependency {
	all := map[*sharedField]dependency{}
	for _, s := range list.Where(c.sources, func(s *source) bool { return s.profile != nil }) {
		sharedOf := func(f *Field) *sharedField {
			return list.Find(c.fields, func(own *sharedField) bool {
				isID := slices.ContainsFunc(c.types, func(t *itemType) bool { return t.id == own })
				return own.name == f.Name && slices.Equal(own.sources, []*source{s}) && !isID &&
					len(own.fit.sample) == len(f.sample)
			})
		}
		for f, tie := range s.profile.dependencies(func(f *Field) bool { return sharedOf(f) != nil }) {
			all[sharedOf(f)] = tie
		}
	}
	return all
}
