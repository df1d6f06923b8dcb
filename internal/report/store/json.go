package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/migrate"
	"cosmos-loadgen/internal/result"
)

// WriteJSON indents the result but keeps each list of numbers on one line, or a timeline would take thousands.
func WriteJSON(w io.Writer, r *result.Result) error {
	var indented bytes.Buffer
	encoder := json.NewEncoder(&indented)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r); err != nil {
		return err
	}
	var out []byte
	afterNumber := false
	for line := range bytes.Lines(indented.Bytes()) {
		bare := bytes.TrimLeft(line, " ")
		isNumber := bare[0] == '-' || '0' <= bare[0] && bare[0] <= '9'
		if isNumber || afterNumber {
			out = out[:len(out)-1] // the line break
			line = bare
		}
		out = append(out, line...)
		afterNumber = isNumber
	}
	_, err := w.Write(out)
	return err
}

var errNotAResult = errors.New("not a loadgen result file")

// Read reads a result file and checks that it hangs together.
func Read(path string) (*result.Result, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, cause(err))
	}
	r, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Decode is Read for a file's content.
func Decode(data []byte) (*result.Result, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, err
	}
	// The version comes first, since a later format may give the other fields other types.
	var head struct {
		Version  int       `json:"version"`
		Scenario *struct{} `json:"scenario"`
		Verdict  *struct{} `json:"verdict"`
	}
	err = json.Unmarshal(data, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, syntaxError(data, syntax)
	}
	switch {
	case head.Version < 1 || head.Scenario == nil || head.Verdict == nil:
		return nil, fmt.Errorf("%w: it lacks a version, a scenario or a verdict", errNotAResult)
	case head.Version > result.FormatVersion:
		return nil, fmt.Errorf("the file has format version %d and this loadgen reads up to %d: use a newer loadgen",
			head.Version, result.FormatVersion)
	}
	var r result.Result
	err = json.Unmarshal(data, &r)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("line %d: %s cannot be a JSON %s",
			lineAt(data, mismatch.Offset), mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return nil, err
	}
	if err := checkResult(&r); err != nil {
		return nil, err
	}
	migrate.Result(&r)
	return &r, nil
}

func syntaxError(data []byte, err *json.SyntaxError) error {
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0:
		return errors.New("the file is empty")
	case text[0] != '{':
		return fmt.Errorf("%w: it is not a JSON object (give the NAME.json that `loadgen run` wrote)", errNotAResult)
	case err.Offset >= int64(len(text)):
		return fmt.Errorf("line %d: the file is cut off", lineAt(data, err.Offset))
	}
	return fmt.Errorf("line %d: damaged JSON: %w", lineAt(data, err.Offset), err)
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n"))
}

// checkResult refuses a file whose report would mislead.
func checkResult(r *result.Result) error {
	names := slices.Concat(r.Verdict.Ranking, r.Verdict.Ties)
	for _, name := range []*string{r.Verdict.Best, r.Verdict.Chosen} {
		if name != nil {
			names = append(names, *name)
		}
	}
	for _, name := range names {
		// A run that was cut short may not have reached every key.
		if r.Key(name) == nil && r.Complete {
			return fmt.Errorf("the verdict names the key %q, which the file does not hold", name)
		}
	}
	for i := range r.Keys {
		for _, run := range result.Runs(r, &r.Keys[i]) {
			if err := checkFigures(run.Figures); err != nil {
				return fmt.Errorf("key %q, %s figures: %w", r.Keys[i].Name, run.Source, err)
			}
		}
	}
	return nil
}

func checkFigures(f *result.Figures) error {
	for partition, row := range f.Timeline.Demand {
		if want := len(f.Timeline.Demand[0]); len(row) != want {
			return fmt.Errorf("the timeline has %d columns for partition %d and %d for partition 0",
				len(row), partition, want)
		}
	}
	latencies := append(list.Map(f.ByPhase, func(p result.PhaseFigures) result.Latency { return p.Latency }), f.Latency)
	for _, latency := range latencies {
		if _, err := result.DecodeHistogram(latency); err != nil {
			return fmt.Errorf("damaged latency histogram: %w", err)
		}
	}
	return nil
}
