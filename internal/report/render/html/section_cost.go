package html

import (
	"fmt"
	"strconv"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

func costNote(r *result.Result) string {
	p := r.Scenario.Prices
	price := func(amount float64) string {
		return format.WithCurrency(strconv.FormatFloat(amount, 'f', -1, 64), p.Currency)
	}
	return fmt.Sprintf("A month is 730 hours in %s, with storage at %s a GB. Manual is %s an hour for 100 RU/s. "+
		"Autoscale is %s, %s; "+
		"idle is the bill if none passes a tenth of the maximum. "+
		"Serverless is %s a million RU, at the scenario's mean rate all month, where it can serve the load.",
		regionsText(r), price(p.StoragePerGBMonth),
		price(p.ManualPer100RUHour),
		price(p.AutoscalePer100RU), autoscaleRule(r), price(p.ServerlessPerMillion))
}

func regionsText(r *result.Result) string {
	regions := r.Scenario.Container.Regions
	for _, c := range result.RankedContainers(r) {
		if result.SettingsOf(r, c).Regions != regions {
			return "each container's own regions"
		}
	}
	return format.Quantity(max(regions, 1), "region")
}

func autoscaleRule(r *result.Result) string {
	switch r.Scenario.Container.Scaling {
	case result.ScalingAtPeak:
		return "if every hour reaches the scenario's peak"
	case "hottest":
		return "with the load repeating, and each hour billed as if all partitions were at the hottest one's peak"
	}
	return "with the load repeating, and each hour billed at each partition's own peak"
}
