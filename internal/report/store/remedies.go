package store

import (
	"io"
	"path/filepath"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/render/html"
	"cosmos-loadgen/internal/result"
)

// WriteRemediesPage writes the fixes' HTML page into dir and returns its path. It replaces nothing but an earlier one.
func WriteRemediesPage(dir string, r *result.Remedies) (string, error) {
	name := r.Today.Scenario.Name + "-fixes"
	path := filepath.Join(dir, format.FileStem(name)+".html")
	if err := CheckDir(dir); err != nil {
		return "", err
	}
	if err := remediesOutput.mayReplace(path); err != nil {
		return "", err
	}
	return path, WriteFile(path, func(w io.Writer) error { return html.WriteRemedies(w, name, r) })
}
