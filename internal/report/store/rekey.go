package store

import (
	"io"
	"path/filepath"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/render/html"
	"cosmos-loadgen/internal/result"
)

func rekeyName(scenario, from, to string) string { return scenario + "-rekey-" + from + "-to-" + to }

func rekeyPath(dir, name string) string { return filepath.Join(dir, format.FileStem(name)+".html") }

// CheckRekeyPage proves that a plan's page can be written to dir, and would replace nothing but an earlier plan.
func CheckRekeyPage(dir, scenario, from, to string) error {
	if err := CheckDir(dir); err != nil {
		return err
	}
	return rekeyOutput.mayReplace(rekeyPath(dir, rekeyName(scenario, from, to)))
}

// WriteRekeyPage writes a plan's HTML page into dir and returns its path. It replaces nothing but an earlier plan.
func WriteRekeyPage(dir string, p *result.RekeyPlan) (string, error) {
	name := rekeyName(p.Scenario, p.Old.Key, p.New.Key)
	path := rekeyPath(dir, name)
	if err := rekeyOutput.mayReplace(path); err != nil {
		return "", err
	}
	return path, WriteFile(path, func(w io.Writer) error { return html.WriteRekey(w, name, p) })
}
