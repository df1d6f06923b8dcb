package reports

import (
	"fmt"
	"strconv"
)

func costTable(r *Result) table {
	cost := func(k *Key) *Cost {
		if k.Sizing == nil {
			return nil
		}
		return k.Sizing.Cost
	}
	how := partColumn("How to get it", "from Azure", needOf, func(n *Need) cell { return cell{Text: provisioning(n)} })
	return keyTable(r, []keyColumn{
		partColumn("RU/s", "needed", needOf, neededCell),
		partColumn("Manual", "a month", cost, func(c *Cost) cell { return cell{Text: r.money(c.Manual)} }),
		partColumn("Autoscale", "a month", cost, func(c *Cost) cell {
			return cell{Text: r.money(c.Autoscale), Note: r.money(c.AutoscaleIdle) + " idle"}
		}),
		partColumn("Serverless", "a month", cost, func(c *Cost) cell {
			if c.Serverless == nil {
				return cell{Text: "cannot serve"}
			}
			return cell{Text: r.money(*c.Serverless)}
		}),
		partColumn("Placements", "that pass", func(k *Key) *Luck { return k.Luck }, func(l *Luck) cell {
			return cell{Text: fmt.Sprintf("%d of %d", l.Passes, l.Placements)}
		}),
		how.inWords(),
	})
}

func costNote(r *Result) string {
	p := r.Scenario.Prices
	price := func(amount float64) string { return withCurrency(strconv.FormatFloat(amount, 'f', -1, 64), p.Currency) }
	return fmt.Sprintf("A month is 730 hours in %s, with storage at %s a GB. Manual is %s an hour for 100 RU/s. "+
		"Autoscale is %s, if every hour reaches the scenario's peak; idle is the bill if none passes a tenth of the maximum. "+
		"Serverless is %s a million RU, at the scenario's mean rate all month, where it can serve the load.",
		quantity(max(r.Scenario.Container.Regions, 1), "region"), price(p.StoragePerGBMonth), price(p.ManualPer100RUHour),
		price(p.AutoscalePer100RU), price(p.ServerlessPerMillion))
}
