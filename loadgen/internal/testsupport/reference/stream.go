package reference

import (
	"encoding/csv"
	"io"
	"math/rand/v2"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// WriteStream writes the operations of a scenario's first phase as a trace, with their names in the column op. Time
// fields are left out. Each operation must be about one item.
func WriteStream(out io.Writer, s *scenario.Scenario) error {
	w, err := newWorld(s, s.Designs[0])
	if err != nil {
		return err
	}
	var fields []scenario.FieldID
	header := []string{"op"}
	for f, field := range s.Items.Fields {
		if field.Name != "" && field.Kind != scenario.FieldIsTime {
			fields = append(fields, scenario.FieldID(f))
			header = append(header, field.Name)
		}
	}
	records := [][]string{header}
	phase, c := &s.Phases[0], &caller{world: w}
	for i := range w.operations {
		op := &w.operations[i]
		for range w.round(op.Share * phase.ExpectedOperations()) {
			it := c.touchOf(phase, op, 0, nil).item
			record := []string{op.Name}
			for _, f := range fields {
				record = append(record, string(it.values[f].AppendText(nil)))
			}
			records = append(records, record)
		}
	}
	rows := records[1:]
	rand.New(rand.NewPCG(s.Seed, 3)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return csv.NewWriter(out).WriteAll(records)
}
