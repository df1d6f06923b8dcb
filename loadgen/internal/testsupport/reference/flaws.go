package reference

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// flaws lists the rules that a design breaks whatever its throughput, but for that of 20 GB.
func (w *world) flaws() []string {
	var flaws []string
	if w.splitsBatch {
		flaws = append(flaws, "a batch spans key values")
	}
	for _, c := range w.containers {
		if !c.Owns() {
			continue
		}
		var whole scenario.FieldSet
		used := c.keyFields()
		random := false
		for _, t := range templatesOf(c.Key.Levels) {
			whole |= t.Whole()
			random = random || t.IsRandom()
		}
		changesKey := func(op scenario.Operation) bool {
			return op.Changes&used != 0 && (op.Type == scenario.AnyType || c.Types[op.Type])
		}
		if slices.ContainsFunc(w.operations, changesKey) {
			flaws = append(flaws, "an operation changes the key")
		}
		if within := w.Items.IDWithin; within != 0 {
			for _, itemType := range w.Items.Types {
				whole &^= itemType.ID.Fields() &^ within
			}
			if !w.Items.Determined(whole).Covers(within) {
				flaws = append(flaws, "ids collide")
			}
			if random || !w.Items.Determined(within|scenario.IDField.Set()).Covers(used) {
				flaws = append(flaws, "an id can be written twice")
			}
		}
	}
	return flaws
}
