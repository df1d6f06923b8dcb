package reference

import "math"

// The service's rules for burst capacity.
const (
	burstRU      = 3000
	burstSeconds = 300
)

// budget is one partition's balance, by the rules in docs/model.md.
type budget struct {
	perSecond, balance float64
	// bankLimit is 0 without burst capacity.
	bank, bankLimit float64
	// The bank is spent only while spentThisSecond is under burstCeiling.
	spentThisSecond, burstCeiling float64
}

func newBudget(perSecond float64, burst bool) budget {
	b := budget{perSecond: perSecond, balance: perSecond, burstCeiling: burstRU}
	if burst && perSecond < burstRU {
		b.bankLimit = burstSeconds * perSecond
		b.bank = b.bankLimit
	}
	return b
}

func (b *budget) nextSecond() {
	b.balance += b.perSecond
	unused := max(0, b.balance-2*b.perSecond)
	b.balance -= unused
	b.bank = min(b.bankLimit, b.bank+unused)
	b.spentThisSecond = 0
}

// follow carries over what the last few seconds of an even load have left unused.
func (b *budget) follow(ruPerSecond float64) {
	const seconds = 3
	for range seconds {
		b.admit(min(ruPerSecond, b.perSecond))
		b.nextSecond()
	}
}

// admit takes a request's whole charge, or refuses it.
func (b *budget) admit(ru float64) bool {
	switch {
	case b.balance > 0:
		b.balance -= ru
	case b.bank > 0 && b.spentThisSecond < b.burstCeiling:
		b.bank -= ru
	default:
		return false
	}
	b.spentThisSecond += ru
	return true
}

// wait is how many seconds on a refused request is told to come back.
func (b *budget) wait() int {
	if b.bank > 0 {
		return 1
	}
	return int(math.Floor(-b.balance/b.perSecond)) + 1
}
