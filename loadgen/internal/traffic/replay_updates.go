package traffic

import (
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// renewals says which items a trace's updates meet, as shares of those updates. The rest come back to favourites,
// which are too few to count.
type renewals struct {
	// ofNew meet an item that the trace has inserted, within so many days. ofAny meet each another stored one.
	ofNew, withinDays, ofAny float64
}

// findRenewals takes a share of the rows, in order, and their actions.
func (r *replay) findRenewals(rows []*row, actions []Action, sampled float64) renewals {
	inserted, timesMet := map[draw.Key]*row{}, map[draw.Key]int{}
	var ofNew, ofStored, ages float64
	for i := range actions {
		action := &actions[i]
		item := action.Item.identity
		switch {
		case action.Inserts:
			inserted[item] = rows[i]
		case !isUpdate(action.Kind):
		case inserted[item] != nil:
			ofNew++
			ages += r.daysBetween(inserted[item], rows[i])
		default:
			ofStored++
			timesMet[item]++
		}
	}
	// An item that the sample meets once stands for those that it missed, and one that recurs only for itself.
	var once, recurring float64
	for _, times := range timesMet {
		if times == 1 {
			once++
		} else {
			recurring++
		}
	}
	// The sample has only its share of the inserts that its updates follow.
	found := renewals{ofNew: min(1, ofNew/sampled/max(1, ofNew+ofStored)), withinDays: 2 * ages / max(1, ofNew)}
	found.ofAny = (1 - found.ofNew) * (once + recurring*sampled) / max(1, ofStored)
	return found
}

func isUpdate(kind scenario.Kind) bool {
	return kind == scenario.Replace || kind == scenario.Patch || kind == scenario.Upsert
}

// daysBetween is on the rows' own clock.
func (r *replay) daysBetween(earlier, later *row) float64 {
	t := r.scenario.Trace
	if t.Time == scenario.NoColumn {
		return float64(later.number-earlier.number) / t.Rate / scenario.Day.Seconds()
	}
	return later.at.DaysSince(earlier.at)
}

// renew returns the life of items whose time to live starts anew with each of so many updates a day.
func (r renewals) renew(life *stock.Life, all stock.Flows, updatesPerDay float64) *stock.Life {
	life = life.Rewritten(all, r.ofAny*updatesPerDay)
	if r.withinDays == 0 {
		return life
	}
	return life.RewrittenWithin(all, r.ofNew*updatesPerDay, r.withinDays)
}
