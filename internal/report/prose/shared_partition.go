package prose

import (
	"fmt"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// SharingText blames the hashes, where hot values overload a partition only together.
func SharingText(k *result.Key) string {
	hot := hotValueOf(k)
	if hot == nil || hot.Share < hotShare || !fitsAlone(k, hot) {
		return ""
	}
	sharers := list.Where(hotValuesOn(k, hot.Partition), func(h result.HotValue) bool { return h.Share >= hotShare/2 })
	if len(sharers) < 2 {
		return format.Sentence(fmt.Sprintf("%s draws %s of the RU asked for, and alone would fit, "+
			"but shares %s with other load",
			ValuePhrase(hot.Value), format.Percent(hot.Share), PartitionName(k, hot.Partition)))
	}
	together := list.Sum(sharers, func(h result.HotValue) float64 { return h.Share })
	names := list.Map(sharers, func(h result.HotValue) string { return ValuePhrase(h.Value) })
	return format.Sentence(fmt.Sprintf("%s share %s, and together draw %s of the RU asked for; "+
		"each alone would fit", format.List(names), PartitionName(k, hot.Partition), format.Percent(together)))
}

// fitsAlone reports whether a value is known to keep within a partition's budget by itself.
func fitsAlone(k *result.Key, hot *result.HotValue) bool {
	// Values that are hot in turn each have a small share of the run, but sizing knows what one asks at its peak.
	if s := k.Sizing; s != nil {
		o := s.MaxLoadObstacle
		if s.RUNeeded == nil || o != nil && o.Kind == result.ObstacleValue && o.Ceiling/maxLoad(k) > k.Budget {
			return false
		}
	}
	load := 0.0
	for _, reason := range k.Reasons {
		if reason.Code == result.ReasonOverBudget && reason.Partition != nil && *reason.Partition == hot.Partition {
			load = max(load, result.Ratio(reason.Value, reason.Limit))
		}
	}
	if peak := k.Peak; peak != nil && peak.Partition == hot.Partition {
		load = max(load, peak.Hottest)
	}
	const margin = 0.95
	return load > margin && load*hot.Share < margin*demandShare(k, hot.Partition)
}

// demandShare is a partition's part of all the demand. Where the timeline has no row for each partition, it is the
// part that its hot values account for.
func demandShare(k *result.Key, partition int) float64 {
	t := k.Timeline
	switch {
	case t.PartitionsPerRow > 1:
		return list.Sum(hotValuesOn(k, partition), func(h result.HotValue) float64 { return h.Share })
	case partition < 0 || partition >= len(t.Demand):
		return 0
	}
	return result.Ratio(list.Total(t.Demand[partition]), list.Total(slices.Concat(t.Demand...)))
}

func hotValuesOn(k *result.Key, partition int) []result.HotValue {
	return list.Where(k.HotValues, func(h result.HotValue) bool { return h.Partition == partition })
}
