// Package studytest gives the tests beside a package the model's whole answer, with no command and no file.
package studytest

import (
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/writeup"
)

// Keys studies a scenario on an engine, and returns each key as the result file has it.
func Keys(t *testing.T, engine study.Engine, text string) []result.Key {
	t.Helper()
	s, source := scenariotest.Source(t, text)
	j := &job.Job{Scenario: s, Source: source, Designs: design.All(s, source), Load: 1, Engine: engine}
	j.NoWhatIfs = true
	ran := j.Model(t.Context(), nil)
	if ran.Err != nil {
		t.Fatal(ran.Err)
	}
	return writeup.Of(ran).Keys
}
