package recording

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/input/table"
)

var opening = regexp.MustCompile(`^\s*\{\s*"` + requestProperty + `"\s*:`)

// Is reports whether a file starts as a recording does. It leaves a pipe unread.
func Is(path string) bool {
	var start []byte
	// Whoever reads it next reports any fault.
	_ = table.WithText(path, func(text *bufio.Reader) (err error) {
		start, err = io.ReadAll(io.LimitReader(text, 2*cosmos.MaxItemBytes))
		return err
	})
	// A tool may have put the row's properties in another order.
	var first Row
	_ = json.NewDecoder(bytes.NewReader(start)).Decode(&first)
	return opening.Match(start) || first.Request.Container != ""
}

// Read sums up the requests to one container: the one that is named, or else the busiest.
func Read(ctx context.Context, path, container string) (*Summary, error) {
	counts := map[string]int{}
	err := eachRow(ctx, path, func(row *Row) {
		if row.Request.PassedOn != ChangeFeed {
			counts[row.Request.Container]++
		}
	})
	if err != nil {
		return nil, err
	}
	if len(counts) == 0 {
		return nil, fmt.Errorf("%s holds only %s, which no key changes", path, ChangeFeed)
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	chosen := slices.IndexFunc(names, func(name string) bool {
		return container == "" || name == container || strings.HasSuffix(name, "/"+container)
	})
	if chosen < 0 {
		return nil, fmt.Errorf("%s holds no request to %q; %s", path, container, scenario.Suggest(container, names))
	}
	s := &Summary{
		Path: path, Container: names[chosen],
		fields: map[string]*field{}, types: map[string]*itemType{}, passedOn: PassedOn{},
	}
	s.Others = slices.Delete(names, chosen, chosen+1)
	err = eachRow(ctx, path, func(row *Row) {
		if row.Request.Container == s.Container {
			s.add(row)
		}
	})
	s.endBatch()
	if err == nil && s.Rows == 0 {
		return nil, fmt.Errorf("%s holds no request to %s that a scenario could be made of. %s",
			path, s.Container, note.Join(s.Lacks()))
	}
	return s, err
}

var recordedKinds = []scenario.Kind{
	scenario.Create, scenario.Read, scenario.Upsert, scenario.Replace, scenario.Patch, scenario.Delete, scenario.Query,
}

func eachRow(ctx context.Context, path string, visit func(*Row)) error {
	return table.WithText(path, func(text *bufio.Reader) error { return eachLine(ctx, path, text, visit) })
}

func eachLine(ctx context.Context, path string, text io.Reader, visit func(*Row)) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 16*cosmos.MB)
	line := 1
	for ; lines.Scan() && ctx.Err() == nil; line++ {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		var row Row
		err := cmp.Or(json.Unmarshal(lines.Bytes(), &row.Item), json.Unmarshal(lines.Bytes(), &row))
		if err != nil {
			return fmt.Errorf("%s:%d: this is not a row of a recording: %w", path, line, err)
		}
		if !slices.Contains(recordedKinds, row.Request.Kind) && row.Request.PassedOn == "" {
			return fmt.Errorf("%s:%d: this row does not say what was done, under %s.kind", path, line, requestProperty)
		}
		delete(row.Item, requestProperty)
		visit(&row)
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return ctx.Err()
}
