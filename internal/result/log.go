package result

import (
	"fmt"

	"cosmos-loadgen/internal/format"
)

// The ways in which Azure's log speaks against the container's own key. HotValue draws most on the Range.
const (
	// ReasonAtBudget is the RU/s that a range served, against its budget. Limit is 0 where that is not known, and the
	// range only levels off. What it refused is not in the log.
	ReasonAtBudget ReasonCode = "at_budget"
	// ReasonRefused is the share of a range's requests that Azure refused in its worst minute.
	ReasonRefused ReasonCode = "refused"
)

// PartitionName calls a partition by Azure's id, where a log gave one.
func PartitionName(k *Key, partition int) string {
	switch {
	case partition < 0 || partition >= len(k.RangeIDs):
		return fmt.Sprintf("partition %d", partition)
	case k.RangeIDs[partition] == nil:
		return "a range that the log does not name"
	}
	return rangeName(*k.RangeIDs[partition])
}

func rangeName(id int) string { return fmt.Sprintf("Azure's range %d", id) }

// AtLeast comes before a need or a cost that is only a lower bound. It ends with a space, or is empty.
func AtLeast(n *Need) string {
	if n != nil && n.AtLeast {
		return "at least "
	}
	return ""
}

// AtMost is AtLeast for the load that a key can take.
func AtMost(s *Sizing) string {
	if s != nil && s.AtLeast {
		return "at most "
	}
	return ""
}

func loggedClause(r Reason) string {
	where := "a partition"
	if r.Range != nil {
		where = rangeName(*r.Range)
	}
	if len(r.HotValue) > 0 {
		where += ", where " + ValuePhrase(r.HotValue) + " draws most,"
	}
	switch {
	case r.Code == ReasonRefused:
		return fmt.Sprintf("in the log %s refused %s of its requests in its worst minute (limit %s)%s",
			where, format.Percent(r.Value), format.Percent(r.Limit), r.others())
	case r.Limit == 0:
		return fmt.Sprintf("in the log %s levels off at %s, as a throttled partition does, so it cannot be cleared "+
			"and needs at least that%s", where, format.RUPerSecond(r.Value), r.others())
	}
	return fmt.Sprintf("in the log %s sits at its budget of %s, so it was being throttled and needs at least that%s",
		where, format.RUPerSecond(r.Limit), r.others())
}
