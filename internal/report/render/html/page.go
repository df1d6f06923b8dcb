package html

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/render/chart"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"text":      format.Printable,
	"paragraph": format.Paragraph,
	"lines":     format.PrintableLines,
	"join":      strings.Join,
	"percent":   format.Percent,
}).ParseFS(templateFiles, "templates/*.html"))

// writePage puts the named template inside the shell that every page shares: one file, no scripts, no network.
func writePage(w io.Writer, title, name string, data any, moreSheets ...string) error {
	var body, style strings.Builder
	if err := templates.ExecuteTemplate(&body, name, data); err != nil {
		return err
	}
	for _, sheet := range append([]string{"page.css", "chart.css", "report.css"}, moreSheets...) {
		text, err := templateFiles.ReadFile("templates/" + sheet)
		if err != nil {
			return err
		}
		style.Write(text)
	}
	return templates.ExecuteTemplate(w, "shell.html", struct {
		Title string
		Style template.CSS
		Body  template.HTML
	}{title, template.CSS(style.String()), template.HTML(body.String())})
}

// keyLabel is a key's name with the colour that it has throughout a page.
type keyLabel struct{ Name, Class string }

// seriesClass gives the first eight series a colour each, and later ones the same colours in other dashes.
func seriesClass(i int) string {
	const colours, dashes = 8, 4
	return fmt.Sprintf("c%d d%d", i%colours, i/colours%dashes)
}

// plot is a chart with its words.
type plot struct {
	Title string
	// Source is "measured" or "modelled", and may say more.
	Source string
	chart.Line
	Legend  []legendEntry
	Caption string
}

// add draws a key's series in its colour, with a figure beside its name in the legend.
func (p *plot) add(key keyLabel, series chart.Series, figure string) {
	series.Label, series.Class = format.ShortName(key.Name), key.Class
	p.Series = append(p.Series, series)
	p.Legend = append(p.Legend, legendEntry{key, figure})
}

type legendEntry struct {
	keyLabel
	Figure string
}
