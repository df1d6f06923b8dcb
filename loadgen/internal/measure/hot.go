package measure

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/reports"
)

const hotValuesShown = 10

// hotValues finds the logical partitions with most RU in fixed memory. A value holds one of the four places of its
// set. A newcomer wears down the weakest holder's credit, and takes its place once that is gone. So a value with over
// about a thousandth of the RU keeps its place, and its count is exact from the moment that it took it.
type hotValues struct {
	sets  [1024][4]hotValue
	names [1024][4][]byte
	// total includes the queries that name no whole value.
	total float64
}

type hotValue struct {
	fingerprint uint64
	credit, ru  float64
}

func (h *hotValues) addStep(step *keys.Step) {
	ru := step.Charge()
	h.total += ru
	if step.Scope != cosmos.ScopeItem && step.Scope != cosmos.ScopeValues {
		return
	}
	for i, target := range step.Targets {
		h.add(target, step.Names[i].Encoded, ru/float64(len(step.Targets)))
	}
}

func (h *hotValues) add(position cosmos.Position, name []byte, ru float64) {
	fingerprint := position[0] + 3*position[1] + 5*position[2]
	index := fingerprint % uint64(len(h.sets))
	set, weakest := &h.sets[index], 0
	for i := range set {
		if set[i].fingerprint == fingerprint {
			set[i].credit += ru
			set[i].ru += ru
			return
		}
		if set[i].credit < set[weakest].credit {
			weakest = i
		}
	}
	if set[weakest].credit -= ru; set[weakest].credit < 0 {
		set[weakest] = hotValue{fingerprint, -set[weakest].credit, ru}
		h.names[index][weakest] = append(h.names[index][weakest][:0], name...)
	}
}

func (h *hotValues) report(ranges cosmos.Ranges) []reports.HotValue {
	type held struct {
		name []byte
		ru   float64
	}
	var all []held
	for i := range h.sets {
		for j, value := range h.sets[i] {
			if value.ru > 0 {
				all = append(all, held{h.names[i][j], value.ru})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b held) int { return cmp.Compare(b.ru, a.ru) })
	hottest := []reports.HotValue{}
	for _, value := range all[:min(len(all), hotValuesShown)] {
		levels := cosmos.Decode(value.name)
		hottest = append(hottest, reports.HotValue{
			Value: ReportValues(levels), EPK: cosmos.EffectiveKey(levels...),
			Partition: ranges.Find(cosmos.PositionOf(levels...)), Share: Round(value.ru/h.total, 6),
		})
	}
	return hottest
}

// ReportValues puts values in the result file's form.
func ReportValues(values []cosmos.Value) []reports.Value {
	reported := make([]reports.Value, len(values))
	for i, value := range values {
		reported[i] = reports.Value(value.JSON())
	}
	return reported
}
