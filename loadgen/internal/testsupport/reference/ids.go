package reference

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// withFreeID draws items until one has an id that no stored item has. It gives up where the ids have run out.
func (w *world) withFreeID(draw func() *item) *item {
	const tries = 20
	it := draw()
	for try := 0; try < tries && w.idIsTaken(it); try++ {
		it = draw()
	}
	return it
}

func (w *world) idIsTaken(it *item) bool {
	if len(w.Items.Types[it.kind].ID.Parts) == 0 {
		return false
	}
	same := scenario.IDField.Set() | w.Items.IDWithin
	return slices.ContainsFunc(w.candidates(it.kind, []knowledge{{like: it, known: same}}), func(other *item) bool {
		return !other.gone && other.isLike(it, same)
	})
}

// familyOf makes the items of the create that wrote a flow's item, and those of its steps.
func (w *world) familyOf(it *item, f *flow, anchor *item) []*item {
	first, op := it, f.operation
	if f.anchor != nil && f.anchor.Kind == scenario.Create {
		first, op = anchor, f.anchor
	}
	family := []*item{first}
	for _, step := range op.Then {
		next := &w.operations[step.Operation]
		for i := 0; i < step.Times && next.Kind == scenario.Create; i++ {
			by := writerKey{f.phase, next, w.drawKind(next)}
			family = append(family, w.newItem(by, it.written, w.fromParent(next), first))
		}
	}
	return family
}
