package report

import (
	"encoding/xml"
	"html"
	"strings"
	"testing"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/render/terminal"
	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

// outputs is every form of the result, by extension.
func outputs(t testing.TB, r *result.Result) map[string]string {
	t.Helper()
	all := map[string]string{"terminal": sample.Render(t, terminal.WriteSummary, r)}
	for _, form := range store.Forms {
		all[form.Extension] = sample.Render(t, form.Write, r)
	}
	return all
}

func TestUsersTextStaysText(t *testing.T) {
	all := outputs(t, sample.Hostile())
	for _, form := range []string{".html", ".md", ".xml", ".hlog", "terminal"} {
		if strings.ContainsFunc(all[form], func(c rune) bool { return c != '\n' && format.IsControl(c) }) {
			t.Errorf("%s holds a control character", form)
		}
	}
	for form, markup := range map[string][]string{
		".html": {"<script", "ZgotmplZ", `]]>`}, ".xml": {"<script", "]]>"},
		".md": {"<script", "*a*", "[b](c)", "@d", " `e`", "J|"},
	} {
		for _, mark := range markup {
			if strings.Contains(all[form], mark) {
				t.Errorf("%s holds %q", form, mark)
			}
		}
	}
	sample.WantParts(t, html.UnescapeString(all[".html"]), format.Printable(sample.HostileText))
	var file struct {
		Name string `xml:"name,attr"`
	}
	sample.Must(0, xml.Unmarshal([]byte(all[".xml"]), &file))
	if file.Name != format.Printable(sample.HostileText) {
		t.Errorf("JUnit names the suite %q", file.Name)
	}
}
