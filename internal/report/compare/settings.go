package compare

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

const (
	mostSettingsNamed = 12
	// mostSettingsRead bounds the walk, because YAML's aliases let a few lines hold billions.
	mostSettingsRead = 200_000
)

// settingsNote names the settings in which two scenarios differ, or is empty.
func settingsNote(old, fresh *result.Scenario) string {
	if old.Digest == fresh.Digest {
		return ""
	}
	var before, after map[string]any
	if yaml.Unmarshal([]byte(old.Text), &before) != nil || yaml.Unmarshal([]byte(fresh.Text), &after) != nil ||
		len(before) == 0 || len(after) == 0 {
		return "The scenario differs, and the results do not say in which settings."
	}
	// These have notes of their own, or change nothing.
	for _, name := range []string{"name", "description", "seed", "chosen"} {
		delete(before, name)
		delete(after, name)
	}
	var d settingsDiff
	d.walk("", before, after)
	switch more := len(d.changes) - mostSettingsNamed; {
	case len(d.changes) == 0:
		return ""
	case more > 0:
		d.changes = append(d.changes[:mostSettingsNamed], "and "+format.Count(more)+" more")
	}
	return "Settings that changed: " + strings.Join(d.changes, "; ") + "."
}

type settingsDiff struct {
	changes []string
	read    int
}

func (d *settingsDiff) walk(path string, old, fresh any) {
	d.read++
	if d.read > mostSettingsRead {
		return
	}
	before, after := partsOf(old), partsOf(fresh)
	name := format.ShortName(strings.TrimPrefix(path, "."))
	switch {
	case before != nil && after != nil:
		names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
		slices.Sort(names)
		for _, part := range slices.Compact(names) {
			d.walk(path+part, before[part], after[part])
		}
	case settingText(old) != settingText(fresh):
		d.changes = append(d.changes, fmt.Sprintf("%s was %s, and is %s", name, settingText(old), settingText(fresh)))
	}
}

// partsOf holds a map's or a list's entries by their step in a path, and is nil for anything else.
func partsOf(node any) map[string]any {
	parts := map[string]any{}
	switch node := node.(type) {
	case map[string]any:
		for name, value := range node {
			parts["."+name] = value
		}
	case []any:
		for i, value := range node {
			parts[fmt.Sprintf("[%d]", i+1)] = value
		}
	default:
		return nil
	}
	return parts
}

func settingText(node any) string {
	switch node := node.(type) {
	case nil:
		return "absent"
	case map[string]any:
		return "a map of " + format.Quantity(len(node), "setting")
	case []any:
		return "a list of " + format.Count(len(node))
	case float64:
		return strconv.FormatFloat(node, 'f', -1, 64)
	}
	return format.ShortName(fmt.Sprint(node))
}
