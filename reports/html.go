package reports

import (
	"html/template"
	"io"
	"path/filepath"
	"strings"
)

var plainPage = template.Must(template.New("").Parse(`<!doctype html><meta charset="utf-8"><title>loadgen</title><pre>{{.}}</pre>`))

func writeHTML(w io.Writer, r *Result) error {
	var text strings.Builder
	if err := WriteTerminal(&text, r); err != nil {
		return err
	}
	return plainPage.Execute(w, text.String())
}

// WriteIndex writes index.html over the result files in dir.
func WriteIndex(dir string) (path string, err error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil {
		return "", err
	}
	var lines []string
	for _, file := range files {
		if r, err := Read(file); err == nil {
			lines = append(lines, r.Name()+": "+Headline(r))
		}
	}
	path = filepath.Join(dir, "index.html")
	return path, WriteFile(path, func(w io.Writer) error { return plainPage.Execute(w, strings.Join(lines, "\n")) })
}
