package demand

import (
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
)

// company is the calls of one operation. They come within milliseconds of each other, so a partition that gets
// several meets one large jump, and not many small ones.
type company []companion

type companion struct {
	// value is the hash of the call's first level, or everywhere.
	value uint64
	// ru is its charge at one partition, and times how many calls it stands for.
	ru, times float64
}

const everywhere = ^uint64(0)

func (c *company) gather(calls []design.Call) {
	*c = (*c)[:0]
	for i := 0; i < len(calls) && (len(calls) > 1 || calls[0].Times() > 1); i++ {
		call := &calls[i]
		own := companion{value: everywhere, ru: call.RU, times: call.Times()}
		share := 0.0
		if len(call.Targets) > 0 {
			own.value, share = call.Targets[0][0], 1/float64(len(call.Targets))
		}
		if call.Scope != cosmos.ScopeItem {
			pages, each := call.Query.At(share)
			own.ru = float64(pages) * each
		}
		*c = append(*c, own)
	}
}

// of returns the RU of the other calls that are sure to meet the partition of one, and that of those which may.
func (c company) of(index int) (beside, elsewhere float64) {
	if len(c) == 0 {
		return 0, 0
	}
	own, repeated := c[index], c[index].value == everywhere
	for i, other := range c {
		switch {
		case i == index:
		case other.value == own.value || other.value == everywhere:
			beside += other.ru * other.times
			repeated = repeated || other.value == own.value && other.times == own.times
		default:
			elsewhere += other.ru * other.times
		}
	}
	// The repeats that a call stands for go where those that were made do.
	if repeated {
		return beside + own.ru*(own.times-1), elsewhere
	}
	return beside, elsewhere + own.ru*(own.times-1)
}
