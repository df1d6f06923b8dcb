package study

import (
	"cmp"
	"math"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/reports"
)

// project follows the largest logical partition, and returns a reason if it fills within the horizon. Without a
// projection there is no Growth, but a partition can be full already.
func project(c *keys.Candidate) (*reports.Growth, []reports.Reason) {
	partitions := c.LargePartitions()
	if len(partitions) == 0 {
		return nil, nil
	}
	horizon := 0.0
	if c.Scenario.Growth != nil {
		horizon = c.Scenario.Growth.HorizonDays
	}
	// The one that fills first or, where none does, the largest in the end.
	largest, days := &partitions[0], math.Inf(1)
	for i := range partitions {
		p := &partitions[i]
		own := p.DaysToLimit()
		if cmp.Or(cmp.Compare(own, days), cmp.Compare(largest.BytesOn(horizon), p.BytesOn(horizon))) < 0 {
			largest, days = p, own
		}
	}
	value := measure.ReportValues(largest.Value)
	var reasons []reports.Reason
	if days <= horizon {
		reasons = append(reasons, reports.Reason{Code: reports.ReasonStorage, HotValue: value, Value: measure.Round(days, 2), Limit: horizon})
	}
	if c.Scenario.Growth == nil {
		return nil, reasons
	}
	bytes := c.AtHorizon().StoredBytes()
	growth := &reports.Growth{LargestValue: value, TotalGB: measure.Round(bytes/cosmos.GB, 3), StoragePartitions: cosmos.StoragePartitions(bytes)}
	// Beyond a thousand years the figure would only distract.
	if days < 1000*365 {
		growth.DaysToLimit = new(measure.Round(days, 2))
	}
	turns := slices.DeleteFunc(largest.Turns(), func(day float64) bool { return day >= horizon })
	for _, day := range append(turns, horizon) {
		most := 0.0
		for i := range partitions {
			most = max(most, partitions[i].BytesOn(day))
		}
		growth.Curve = append(growth.Curve, reports.GrowthPoint{Day: measure.Round(day, 4), GB: measure.Round(most/cosmos.GB, 6)})
	}
	return growth, reasons
}
