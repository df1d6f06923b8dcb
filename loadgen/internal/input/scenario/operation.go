package scenario

import (
	"slices"
	"time"

	"cosmos-loadgen/internal/list"
)

// Kind is what an operation does.
type Kind string

// The kinds of operation.
const (
	Create  Kind = "create"
	Read    Kind = "read"
	Upsert  Kind = "upsert"
	Replace Kind = "replace"
	Patch   Kind = "patch"
	Delete  Kind = "delete"
	Query   Kind = "query"
	Batch   Kind = "batch"
	// Procedure is only ever written. A stored procedure runs as a Batch of its steps or, with none, as a Replace.
	Procedure Kind = "procedure"
)

// AnyType is the Type of an operation that names none.
const AnyType = -1

// Operation is one thing that the application asks for.
type Operation struct {
	Name string
	Kind Kind
	// Procedure marks one that is written as such.
	Procedure bool
	Share     float64
	// Type is an index into Items.Types, or AnyType.
	Type int
	// Knows is what the caller has: for a query, its where fields.
	Knows     FieldSet
	Pick      Pick
	Overrides []Override

	// Bytes is 0 and Indexed is -1 where the type's hold.
	Bytes   float64
	Indexed int
	// RU is a measured charge, or 0: of a point operation, of a whole batch, or of a query at each partition.
	RU float64

	// Changes is what a write alters. New is how often an upsert inserts.
	Changes FieldSet
	New     float64

	// Then follows the operation. In names the container that it reads, where that is not left to loadgen.
	Then []Step
	In   string

	Query QuerySettings
	Batch BatchSettings

	// An Exempt operation has no limits. One with OwnThrottleLimit is judged by its own 429 rate, not its partition's.
	Limits           Limits
	Exempt           bool
	OwnThrottleLimit bool
}

// Pick is how an operation chooses its item. The zero Pick takes any stored item.
type Pick struct {
	// Recent is the age of the oldest item picked, or 0.
	Recent time.Duration
	Zipf   float64
}

// BatchSettings is what only batches have. A batch creates Least to Most items, or else runs Steps.
type BatchSettings struct {
	Least, Most int
	// Steps are indexes into the scenario's Operations.
	Steps []int
	Same  FieldSet
	// Members replaces Steps in a trace: the operations that a batch's rows may name, in any order and number.
	Members []int
}

// Shape returns the size and the indexed values of the operation's items of type t.
func (o *Operation) Shape(t *Type) (bytes float64, indexed int) {
	bytes, indexed = t.Bytes, t.Indexed
	if o.Bytes > 0 {
		bytes = o.Bytes
	}
	if o.Indexed >= 0 {
		indexed = o.Indexed
	}
	return bytes, indexed
}

// WrittenKind is its kind as the scenario has it.
func (o *Operation) WrittenKind() Kind {
	if o.Procedure {
		return Procedure
	}
	return o.Kind
}

// Writes reports whether the operation changes items.
func (o *Operation) Writes() bool { return o.Kind != Read && o.Kind != Query }

// Reaches reports whether the operation can touch items of type t, given by its index.
func (o *Operation) Reaches(items *Items, t int) bool {
	if o.Type != AnyType {
		return o.Type == t
	}
	if o.Query.SQL != nil {
		return slices.ContainsFunc(o.Query.SQL.Branches, func(c Branch) bool {
			return items.Types[t].Has.Covers(c.Fields())
		})
	}
	if o.Kind == Query {
		return items.Types[t].Has.Covers(o.Knows | o.Query.Since.Set())
	}
	return true
}

// CountsForPartition reports whether the operation's requests count toward a partition's 429 rate.
func (o *Operation) CountsForPartition() bool { return !o.Exempt && !o.OwnThrottleLimit }

// OperationNames lists the operations in the scenario's order.
func (s *Scenario) OperationNames() []string {
	return list.Map(s.Operations, func(o Operation) string { return o.Name })
}
