package scenario

import (
	"time"

	"github.com/araddon/dateparse"

	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
)

// windowOf finds the stretch of time that an alternative keeps to: the tightest bounds on one path, which is a declared
// time field if any is bounded.
func (b *binder) windowOf(a sql.Alternative) Window {
	var window Window
	for _, bound := range a.Bounds {
		f := b.fieldAt(bound.Path)
		if edge, ok := b.edgeOf(f, bound); ok && (bound.Lower || !edge.Picked) && window.Timed() == NoField {
			window = Window{Path: bound.Path, Field: NoField, Open: true}
			if b.isTime(f) {
				window.Field = f
			}
		}
	}
	for _, bound := range a.Bounds {
		if bound.Path != window.Path {
			continue
		}
		edge, ok := b.edgeOf(window.Field, bound)
		switch {
		case !ok:
		case bound.Lower && (window.Open || b.age(edge) < b.age(window.From)):
			window.From, window.Open = edge, false
		case !bound.Lower && !edge.Picked && (window.To == Edge{} || b.age(edge) > b.age(window.To)):
			window.To = edge
		}
	}
	// A row's own time is now, which says nothing of how far back its query looked.
	if window.From.Picked && b.scenario.Trace != nil {
		window.From = Edge{Ago: ParameterSpan}
	}
	return window
}

// age is how long before the scenario's start an edge lies. A picked item's lies half way through the picks.
func (b *binder) age(edge Edge) time.Duration {
	switch {
	case edge.Picked && b.op.Pick.Recent > 0:
		return b.op.Pick.Recent / 2
	case edge.Picked:
		return b.scenario.Items.Age / 2
	case !edge.At.IsZero():
		return b.scenario.Start.Sub(edge.At)
	default:
		return edge.Ago
	}
}

func (b *binder) isTime(f FieldID) bool {
	return f != NoField && b.scenario.Items.Fields[f].Kind == FieldIsTime
}

func (b *binder) edgeOf(f FieldID, bound sql.Bound) (Edge, bool) {
	if ago, ok := bound.Operand.Ago(nil); ok {
		return Edge{Ago: ago}, true
	}
	if !b.isTime(f) {
		return Edge{}, false
	}
	literal, ok := bound.Operand.Value(nil)
	if !ok {
		if bound.Lower && b.op.Pick.Recent == 0 && b.scenario.Trace == nil {
			b.scenario.Note(note.LooksBack.With(b.op.Name))
		}
		return Edge{Picked: true}, true
	}
	text, _ := literal.(string)
	at, err := dateparse.ParseIn(text, time.UTC)
	return Edge{At: at}, err == nil
}
