package setting

import (
	"slices"
	"testing"
)

func TestASettingLeadsToItsSection(t *testing.T) {
	for _, c := range [][3]string{
		{Top, "container", "container"}, {Top, "operations", "operation"}, {Top, "load", "phase"},
		{Top, "keys", "level"}, {"operation", "then", "step"}, {"container", "indexing", ""},
	} {
		if got := In(c[0]).Get(c[1]).Section; got != c[2] {
			t.Errorf("%s.%s leads to %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestWhatIsTakenIsASetting(t *testing.T) {
	for name, section := range Sections() {
		for taker, taken := range section.Takes {
			for _, setting := range taken {
				if !slices.Contains(section.Names(), setting) {
					t.Errorf("%s takes %s, which %s lacks", taker, setting, name)
				}
			}
		}
	}
}
