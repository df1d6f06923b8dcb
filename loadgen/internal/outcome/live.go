package outcome

// Recharge replaces a charge that Begin recorded at a partition, once a server has said what it charges.
func (t *Tally) Recharge(ticket Ticket, partition int, recorded, charged float64) {
	extraRU := charged - recorded
	if t.Detail != nil {
		t.Detail.Timeline.Demand[partition][t.Detail.Timeline.column(ticket.scheduled)] += extraRU
	}
	if !ticket.Measured() {
		return
	}
	t.Operations[ticket.operation].DemandRU += extraRU
	if load := &ticket.window.Partitions[partition]; t.Scenario.Operations[ticket.operation].Exempt {
		load.exemptRU += extraRU
	} else {
		load.DemandRU += extraRU
		load.SquaredRU = max(0, load.SquaredRU+charged*charged-recorded*recorded)
	}
}

// CountError records an error, but not the request that met it.
func (t *Tally) CountError(ticket Ticket, cause string) {
	if ticket.Measured() {
		t.Errors[cause]++
	}
}
