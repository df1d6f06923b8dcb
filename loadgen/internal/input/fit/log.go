package fit

import (
	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/azurelog"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// weighByCharge draws a log's sample anew, so that every entry stands for the same RU and all shares are of the RU.
func (p *Profile) weighByCharge() {
	const fewest = 20_000
	total := 0.0
	for _, charge := range p.RU.sample {
		total += max(0, charge.Num)
	}
	if total == 0 {
		return
	}
	size := max(p.Sampled, fewest)
	var picks []int
	sum := 0.0
	for i, charge := range p.RU.sample {
		sum += max(0, charge.Num)
		for (float64(len(picks))+0.5)*total < sum*float64(size) {
			picks = append(picks, i)
		}
	}
	for _, f := range p.Fields {
		weighed := make([]cosmos.Value, len(picks))
		for i, pick := range picks {
			weighed[i] = f.sample[pick]
		}
		f.sample = weighed
	}
	p.Sampled = len(picks)
	p.ByCharge = true
}

func (p *Profile) readLog() (err error) {
	column := scenario.NoColumn
	if p.Time != nil {
		column = p.Time.column
	}
	p.log, err = azurelog.Read(p.File, column)
	if err != nil {
		return err
	}
	p.note("This is Azure's log of the RU served, so shares are of the RU.")
	p.note(throughputUnknown)
	if p.log.Sums {
		p.note("Its rows are taken for sums, not single requests.")
	}
	if hot := p.log.Hottest; hot != nil && hot.RU > 0 && hot.Range != azurelog.NoRange {
		p.note("The hottest value draws %s of the RU, on Azure's range %d.", format.Percent(hot.RU/p.log.RU), hot.Range)
	}
	if p.log.Refused > 0 {
		p.note("The container was throttled: it refused %s.", format.Quantity(p.log.Refused, "request"))
	}
	return nil
}

const throughputUnknown = "The log does not say what throughput the container has: put yours in the scenario, " +
	"or a partition at its budget cannot be told from a busy one."

// showsStrain reports whether a log is that of an incident, whose report must lead with the container's own key.
func (p *Profile) showsStrain() bool {
	return p.AzureLog && (p.log.Refused > 0 || !p.log.CountsRefusals && p.log.Level() != nil)
}

// loggedCharge is what each operation of a fitted scenario is charged, since its shares are of the log's RU.
func (p *Profile) loggedCharge() float64 {
	const usualRU, mostOperations = 10, scenario.MaxRate / 10
	charge := p.log.RU / float64(p.File.Rows)
	if p.log.Sums {
		charge = min(charge, usualRU)
	}
	if p.Pace != nil {
		charge = max(charge, p.Pace.Rate*p.log.RU/float64(p.File.Rows)/mostOperations)
	}
	return max(roughly(charge), 0.01)
}

// addLoggedCharge charges a fitted operation. A query gets there by its matches, which no partition charges again.
func (p *Profile) addLoggedCharge(operation *document.Node, kind scenario.Kind) {
	const some = 100
	if kind != scenario.Query {
		operation.Add("ru", document.Plainf("%.2f", p.loggedCharge()))
		return
	}
	_, base := (&cosmos.Query{ItemBytes: cosmos.KB}).At(1)
	_, more := (&cosmos.Query{ItemBytes: cosmos.KB, Matches: some}).At(1)
	operation.Add("matches", document.Plainf("%.0f", max(1, some*(p.loggedCharge()-base)/(more-base))))
}

// fittedRate is the operations a second that draw the RU of the rows.
func (p *Profile) fittedRate() float64 {
	if !p.ByCharge {
		return p.Pace.Rate
	}
	return p.Pace.Rate * p.log.RU / float64(p.File.Rows) / p.loggedCharge()
}
