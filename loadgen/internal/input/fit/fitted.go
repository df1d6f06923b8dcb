package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/input/table"
)

// longestShown is the bytes of the longest value that a scenario spells out.
const longestShown = 256

// fittedFields returns the items' properties: all that a scenario has room for, those of the keys first.
func (d *draft) fittedFields() map[*Field]bool {
	kept := map[*Field]bool{}
	// A field is written over the sample's value, which would turn an amount or a long text into a made-up name.
	others := slices.DeleteFunc(slices.Clone(d.Fields), func(f *Field) bool {
		return d.NamesSample(d.Options) && (f.fractional || f.Longest > longestShown)
	})
	for _, f := range slices.Concat(d.ownFields(), d.keyFields(), []*Field{d.Time}, others) {
		if f != nil && (d.isProperty(f) || f == d.Time) && f.Name != "id" && !strings.HasPrefix(f.Name, "id.") &&
			len(kept) < scenario.MaxFields {
			kept[f] = true
		}
	}
	return kept
}

func (d *draft) fields() *document.Node {
	n := document.BlockMap()
	kept := d.fittedFields()
	dependencies := d.dependencies(kept)
	if len(kept) == 0 {
		return n
	}
	for _, f := range d.Fields {
		if kept[f] {
			n.Add(f.Name, d.fittedField(f, dependencies[f]))
		}
	}
	noted := 0
	for _, link := range d.Links {
		if dependencies[link.From].parent != link.To && dependencies[link.To].parent != link.From && noted < 10 {
			n.Remark(fmt.Sprintf(
				"%s determines %s in the rows; here they are drawn apart, which keeps the shares of both.",
				document.Text(link.From.Name), document.Text(link.To.Name)))
			noted++
		}
	}
	return n.Comment("distinct allows for values that the rows did not show")
}

func (d *draft) fittedField(f *Field, tied dependency) *document.Node {
	const mostListed = 8
	n := document.Map()
	skew := f.Skew
	if tied.parent != nil {
		skew = tied.skew
	}
	switch {
	case f.IsTime:
		n.Add("time", document.Plain(true))
	case f.Unique:
		n.Add("unique", document.Plain(true))
	case f.Distinct <= mostListed && tied.setting != "within":
		var values []scenario.Share
		for _, c := range f.ranked {
			values = append(values, scenario.Share{Value: c.value, Share: float64(c.count) / total(f.ranked)})
		}
		n.Add("values", d.shares(f, values))
	default:
		n.Add("distinct", document.Plain(skew.Distinct))
		if skew.Zipf > 0 {
			n.Add("zipf", document.Plain(skew.Zipf))
		}
		if len(skew.Hot) > 0 {
			n.Add("hot", d.shares(f, skew.Hot))
		}
	}
	if f.Missing > 0 {
		n.Add("missing", percent(f.Missing))
	}
	if tied.parent != nil {
		n.Add(tied.setting, document.Text(tied.parent.Name))
	}
	return n
}

func (d *draft) shares(f *Field, shares []scenario.Share) *document.Node {
	n := document.Map()
	for _, share := range shares {
		value := share.Value
		if len(value.Str) > longestShown || d.Anonymize || math.Abs(value.Num) >= 1e15 {
			value = f.Alias(value)
		}
		if value.Kind == cosmos.String {
			n.Add(value.Str, percent(share.Share))
		} else {
			n.AddEntry(document.Plain(value.JSON()), percent(share.Share))
		}
	}
	return n
}

// Alias stands in for one of the field's values, by its rank. Null, true, false and missing give nothing away.
func (f *Field) Alias(value cosmos.Value) cosmos.Value {
	if value.Kind != cosmos.String && value.Kind != cosmos.Number {
		return value
	}
	return cosmos.Text(alias("value", slices.IndexFunc(f.ranked, func(c counted) bool { return c.value == value })))
}

func alias(noun string, index int) string { return fmt.Sprintf("%s-%d", noun, index+1) }

// addCharge tells an operation what its rows were charged on average, if a fitted scenario needs that.
func (d *draft) addCharge(operation *document.Node, kind scenario.Kind, word string) {
	if d.RU == nil || d.Replays(d.Options) {
		return
	}
	if d.ByCharge {
		d.addLoggedCharge(operation, kind)
		return
	}
	sum, count := 0.0, 0.0
	for i, charge := range d.RU.sample {
		if charge.Kind == cosmos.Number &&
			(d.Operation == nil || table.Fold(d.Operation.sample[i].Str) == table.Fold(word)) {
			sum += charge.Num
			count++
		}
	}
	mean := document.Plainf("%.2f", min(max(sum/count, 0.01), scenario.MaxRU))
	switch {
	case count == 0:
	case kind == scenario.Query:
		operation.Add("ru_per_partition", mean)
	default:
		operation.Add("ru", mean)
	}
}
