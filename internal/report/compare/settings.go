package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
)

const mostSettingsNamed = 12

// settingsNote names the settings in which two scenarios differ, or is empty.
func settingsNote(old, fresh *result.Scenario) string {
	if old.Digest == fresh.Digest {
		return ""
	}
	before, _ := document.Read(old.Text)
	after, _ := document.Read(fresh.Text)
	if before == nil || after == nil || len(before.Entries) == 0 || len(after.Entries) == 0 {
		return "The scenario differs, and the results do not say in which settings."
	}
	// These have notes of their own, or change nothing.
	ignored := []string{"name", "description", "seed", "chosen"}
	changes := changedSettings("", before.Without(ignored...), after.Without(ignored...))
	switch more := len(changes) - mostSettingsNamed; {
	case len(changes) == 0:
		return ""
	case more > 0:
		changes = append(changes[:mostSettingsNamed], "and "+format.Count(more)+" more")
	}
	return "Settings that changed: " + strings.Join(changes, "; ") + "."
}

func changedSettings(path string, old, fresh *document.Node) (changes []string) {
	before, after := partsOf(old), partsOf(fresh)
	name := format.ShortName(strings.TrimPrefix(path, "."))
	switch {
	case before != nil && after != nil:
		names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
		slices.Sort(names)
		for _, part := range slices.Compact(names) {
			changes = append(changes, changedSettings(path+part, before[part], after[part])...)
		}
	case settingText(old) != settingText(fresh):
		changes = append(changes, fmt.Sprintf("%s was %s, and is %s", name, settingText(old), settingText(fresh)))
	}
	return changes
}

// partsOf holds a map's or a list's entries by their step in a path, and is nil for anything else.
func partsOf(n *document.Node) map[string]*document.Node {
	if n == nil || n.Kind == document.ScalarKind {
		return nil
	}
	parts := map[string]*document.Node{}
	for _, e := range n.Entries {
		parts["."+e.Key.ValueText()] = e.Value
	}
	for i, item := range n.Items {
		parts[fmt.Sprintf("[%d]", i)] = item
	}
	return parts
}

func settingText(n *document.Node) string {
	switch {
	case n.IsNull():
		return "absent"
	case n.Kind == document.MapKind:
		return "a map of " + format.Quantity(len(n.Entries), "setting")
	case n.Kind == document.ListKind:
		return "a list of " + format.Count(len(n.Items))
	}
	return format.ShortName(n.ValueText())
}
