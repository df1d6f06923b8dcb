// Package junit writes a result as JUnit XML, for a CI system's list of tests.
package junit

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// Write writes a case for the run, one for the gate, and one for each key and limit. A comparison is meant to
// hold keys that fail, so a breach outside the gate is a skipped case, with its reason.
func Write(w io.Writer, r *result.Result) error {
	name := format.Printable(r.Name())
	run := junitCase{Class: name, Name: "the run is valid and complete"}
	gate := junitCase{Class: name, Name: "some " + prose.Noun(r) + " passes"}
	if r.Verdict.Chosen != nil {
		gate.Name = "the chosen " + prose.Noun(r) + " passes"
	}
	if result.Undecided(r) {
		gate.Skipped = &junitMessage{Message: prose.Headline(r)}
	} else if !r.Passed() {
		gate.Failure = &junitMessage{Message: prose.Headline(r)}
	}
	output := slices.Concat([]string{prose.Headline(r)}, prose.Brief(r), prose.NoteLines(r),
		prose.StandingNotes(r), []string{prose.Provenance(r)})
	if warning := prose.WarningOf(r); warning != nil {
		message := &junitMessage{warning.Title + ". " + warning.Meaning, strings.Join(warning.Problems, "\n")}
		if r.Valid && r.Complete {
			output = append(output, message.Message, message.Text)
		} else {
			run.Error = message
		}
	}
	suite := junitSuite{Cases: []junitCase{run, gate}, Output: strings.Join(output, "\n")}
	for i := range r.Keys {
		for _, code := range checkedLimits(r) {
			suite.Cases = append(suite.Cases, limitCase(r, &r.Keys[i], code))
		}
	}
	suite.junitCounts = junitCounts{Name: name, Tests: len(suite.Cases)}
	for _, c := range suite.Cases {
		switch {
		case c.Failure != nil:
			suite.Failures++
		case c.Error != nil:
			suite.Errors++
		case c.Skipped != nil:
			suite.Skipped++
		}
	}
	text, err := xml.MarshalIndent(junitFile{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	return err
}

// checkedLimits are the limits that the scenario sets, and any other that a key broke.
func checkedLimits(r *result.Result) []result.ReasonCode {
	codes := []result.ReasonCode{result.ReasonKeyChanges, result.ReasonIDsCollide, result.ReasonIDTwice,
		result.ReasonSplitBatch, result.ReasonThrottled, result.ReasonOverBudget, result.ReasonFailed}
	if r.Scenario.Limits.P99Millis != nil {
		codes = append(codes, result.ReasonLatency)
	}
	if r.Scenario.Limits.LagSeconds != nil {
		codes = append(codes, result.ReasonLag)
	}
	if r.Scenario.HorizonDays > 0 {
		codes = append(codes, result.ReasonStorage, result.ReasonNoThroughput)
	}
	for i := range r.Keys {
		for _, reason := range r.Keys[i].Reasons {
			codes = append(codes, reason.Code)
		}
	}
	return list.Distinct(codes)
}

func limitCase(r *result.Result, k *result.Key, code result.ReasonCode) junitCase {
	c := junitCase{Class: format.Printable(r.Name() + "." + k.Name), Name: prose.KindOf(code).Rule}
	reasons := slices.DeleteFunc(prose.SortedReasons(k), func(r result.Reason) bool { return r.Code != code })
	breaches := list.Map(reasons, prose.ReasonSentence)
	gated := result.NamedKey(r, r.Verdict.Chosen) == k || r.Verdict.Chosen == nil && !r.Passed()
	switch {
	case result.Undecided(r):
		c.Skipped = &junitMessage{Message: prose.Headline(r)}
	case len(breaches) > 0 && gated:
		c.Failure = &junitMessage{breaches[0], strings.Join(breaches, "\n")}
	case len(breaches) > 0:
		c.Skipped = &junitMessage{"Breached, outside the gate. " + breaches[0], strings.Join(breaches, "\n")}
	}
	return c
}
