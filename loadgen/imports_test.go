package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Package reports is the face for users' programs. A package that computed in it would tie the domain to that promise.
func TestNoStageImportsReports(t *testing.T) {
	var importers []string
	err := filepath.WalkDir("internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, imported := range file.Imports {
			if imported.Path.Value == `"cosmos-loadgen/reports"` {
				importers = append(importers, filepath.ToSlash(filepath.Dir(path)))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(importers) > 0 {
		t.Errorf("reports is imported by %v", slices.Compact(importers))
	}
}

// The model computes. What it takes to reach a server or draw on a terminal stays with the packages that do so.
func TestTheModelImportsNoSDKDockerOrProgressBar(t *testing.T) {
	arguments := []string{"list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../reports/..."}
	for _, model := range strings.Fields("cosmos input traffic design engine/governor engine/exact engine/demand " +
		"outcome observed judge study job writeup export") {
		arguments = append(arguments, "./internal/"+model+"/...")
	}
	listed, err := exec.CommandContext(t.Context(), "go", arguments...).Output()
	if err != nil {
		t.Fatal(err)
	}
	barred := regexp.MustCompile(`^github.com/(Azure|docker|moby|testcontainers|schollz)/`)
	for line := range strings.Lines(string(listed)) {
		importer, imports, _ := strings.Cut(line, " ")
		for imported := range strings.FieldsSeq(imports) {
			if barred.MatchString(imported) && !barred.MatchString(importer) {
				t.Errorf("the model depends on %s, which imports %s", importer, imported)
			}
		}
	}
}
