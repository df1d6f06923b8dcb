package anonymize

import (
	"slices"

	"cosmos-loadgen/internal/note"
)

// leftOut stands for what a server, the system or a row said. That cannot be known, so it cannot be searched.
const leftOut = "(left out, since it may quote data)"

// note treats each argument as its slot says.
func (a *aliases) note(n note.Note) note.Note {
	slots := n.Code.Slots()
	if !n.Code.Known() || len(slots) != len(n.Args) {
		return n.Topic.Plain(leftOut)
	}
	n.Args = slices.Clone(n.Args)
	for i, slot := range slots {
		switch slot {
		case note.Figure:
		case note.Operation:
			n.Args[i] = a.operation(n.Args[i])
		case note.Field:
			n.Args[i] = a.field(n.Args[i])
		default:
			n.Args[i] = leftOut
		}
	}
	return n
}
