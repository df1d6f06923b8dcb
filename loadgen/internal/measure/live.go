package measure

// Recharge corrects the demand that Begin recorded at a partition, once a server has said what it charges.
func (t *Tally) Recharge(ticket Ticket, partition int, extraRU float64) {
	if t.detail != nil {
		t.detail.timeline.demand[partition][t.detail.timeline.column(ticket.scheduled)] += extraRU
	}
	if !ticket.Measured() {
		return
	}
	if t.Operations[ticket.operation].DemandRU += extraRU; !t.Scenario.Operations[ticket.operation].Exempt {
		ticket.window.Partitions[partition].DemandRU += extraRU
	}
}

// ErroredApart records the error of a request that is not counted among the operation's own.
func (t *Tally) ErroredApart(ticket Ticket, cause string) {
	if ticket.Measured() {
		t.Errors[cause]++
	}
}
