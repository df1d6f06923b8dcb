package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/fit"
	"cosmos-loadgen/loadgen/internal/input/recording"
	columns "cosmos-loadgen/loadgen/internal/input/table"
)

// sortFiles finds the file of rows among those given. With several it reads the others, and reports all their faults.
func (f *initFlags) sortFiles() error {
	if len(f.files) == 1 {
		f.from = f.files[0]
	}
	if len(f.files) < 2 {
		return nil
	}
	f.own = &fit.Own{}
	switch err := errors.Join(list.Map(f.files, f.addFile)...); {
	case err != nil:
		return err
	case f.from == "":
		return errors.New("none of the files holds items; export some as JSON, and give them with another --from")
	case f.Anonymize && len(f.own.Queries) > 0:
		return errors.New("queries are kept as they are typed, with their values; leave out --anonymize, " +
			"and share a report made with loadgen report --anonymize")
	}
	if f.own.Container.File != "" {
		f.table.Container = "" // it has chosen among the definitions
	}
	return nil
}

func (f *initFlags) addFile(path string) error {
	if recording.Is(path) {
		return fmt.Errorf("%s is a recording, which has its own queries and container; give it alone", path)
	}
	kind, err := columns.Identify(path)
	switch {
	// A slip in its first word must not hide what a file is.
	case kind == columns.SQL || strings.EqualFold(filepath.Ext(path), ".sql"):
		queries, err := fit.ReadQueries(path)
		f.own.Queries = append(f.own.Queries, queries...)
		return err
	case kind == columns.ARMTemplate || kind == columns.ContainerDefinition || kind == columns.IndexingPolicy:
		return f.own.Container.Read(path, f.table.Container)
	case f.table.Rows != "" && (kind == "" || kind == columns.OneObject):
	case err != nil:
		return err
	case kind != "":
		return columns.NotRows{File: path, Kind: kind}
	}
	if f.from != "" {
		return fmt.Errorf("%s and %s both look like rows; give one file of them", f.from, path)
	}
	f.from = path
	return nil
}
