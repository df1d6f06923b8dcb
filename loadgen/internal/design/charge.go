package design

import (
	"math/bits"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// ItemWork is what the charge of a point operation, or of one member of a batch, depends on.
type ItemWork struct {
	Kind    scenario.Kind
	Inserts bool
	Bytes   float64
	Indexed int
	// Changes counts the paths that an update is known to change, and Unindexed those that the policy leaves out.
	Changes, Unindexed int
	// Lazy says that the index is kept later, at no charge to the write.
	Lazy bool
	// UpkeepRU is what vector and full-text indexes add to an insert or a delete.
	UpkeepRU float64
}

// RU takes an update with no known changes to change one indexed value.
func (w ItemWork) RU(consistency cosmos.Consistency) float64 {
	if w.Lazy {
		w.Indexed, w.Unindexed = 0, 0
	}
	steps := max(1, w.Changes)
	changed := min(w.Indexed, steps-w.Unindexed)
	switch {
	case w.Inserts || w.Kind == scenario.Delete:
		return cosmos.CreateRU(w.Bytes, w.Indexed) + w.UpkeepRU
	case w.Kind == scenario.Read:
		return cosmos.ReadRU(w.Bytes, consistency)
	case w.Kind == scenario.Patch:
		return cosmos.PatchRU(w.Bytes, changed, steps)
	default:
		return cosmos.UpdateRU(w.Bytes, changed)
	}
}

// Charge is the RU of a point operation, or of one member of a batch: what the user measured, or else our estimate.
func Charge(s *scenario.Scenario, action *traffic.Action) float64 {
	if action.Kind == scenario.Read {
		return usualCharge(s, action)
	}
	return usualCharge(s, action) * (1 + s.Surcharge.Writes)
}

// usualCharge is without a what-if's surcharge, as an Action's RU must be: Charge adds that once.
func usualCharge(s *scenario.Scenario, action *traffic.Action) float64 {
	if action.RU > 0 {
		return action.RU
	}
	changes, itemType := s.Operations[action.Operation].Changes, &s.Items.Types[action.Item.Type()]
	work := ItemWork{
		Kind: action.Kind, Inserts: action.Inserts, Indexed: action.Indexed,
		Changes:   bits.OnesCount64(uint64(changes)),
		Unindexed: bits.OnesCount64(uint64(changes & s.Container.Indexing.Unindexed)),
		Lazy:      s.Container.Indexing.Lazy(), UpkeepRU: itemType.UpkeepRU * (1 + s.Surcharge.Guesses),
	}
	return itemType.MeanCharge(action.Bytes, func(bytes float64) float64 {
		work.Bytes = bytes
		return work.RU(s.Container.Consistency)
	})
}

// FeedCharge is the RU of reading an item of a size from the change feed.
func FeedCharge(s *scenario.Scenario, item *traffic.Item, bytes float64) float64 {
	return s.Items.Types[item.Type()].MeanCharge(bytes, cosmos.FeedRU)
}

// CopyCharge is the RU of writing a change to another container, to which the change feed gives the whole item. It is
// what the scenario measured for such a write of such an item, if it did. A stored procedure is no such write.
func CopyCharge(s *scenario.Scenario, change *traffic.Action) float64 {
	itemType := change.Item.Type()
	for offset := range s.Operations {
		op := &s.Operations[(change.Operation+offset)%len(s.Operations)]
		bytes, _ := op.Shape(&s.Items.Types[itemType])
		inserts := op.Kind == scenario.Create || op.New > 0
		replaces := op.Kind == scenario.Replace || op.Kind == scenario.Upsert && op.New < 1
		switch {
		case op.RU == 0 || op.Procedure || !op.Reaches(&s.Items, itemType) || bytes != change.Bytes && s.Trace == nil:
		case change.Inserts && inserts || !change.Inserts && replaces:
			return op.RU
		case change.Inserts && op.Batch.Most > 0:
			return op.RU / op.Inserts()
		}
	}
	whole := *change
	whole.Kind, whole.RU = scenario.Upsert, 0
	return usualCharge(s, &whole)
}

// expiryCharge is the RU of deleting an operation's new items once their time to live is up. Serverless bills that.
func (c *Container) expiryCharge(op *traffic.Op) float64 {
	s := c.Scenario
	ru := 0.0
	for i := range op.Actions {
		action := &op.Actions[i]
		if action.Inserts && s.Items.Types[action.Item.Type()].TTL > 0 && c.Holds(&action.Item) {
			expiry := *action
			expiry.Kind, expiry.RU = scenario.Delete, 0
			ru += Charge(s, &expiry)
		}
	}
	return ru
}

// indexSurcharge is what a replace or a delete costs more in a container that feeds a global secondary index.
// Microsoft gives 50 to 100% of the charge for the item's size, and we take the middle.
func indexSurcharge(s *scenario.Scenario, action *traffic.Action) float64 {
	const share = 0.75
	unindexed := traffic.Action{Operation: action.Operation, Kind: action.Kind, Item: action.Item, Bytes: action.Bytes}
	return share * usualCharge(s, &unindexed)
}
