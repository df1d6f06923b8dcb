package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// Documents returns the rows of a JSON file whole, with their arrays. It holds the file in memory.
func (f *File) Documents() (documents []json.RawMessage, err error) {
	if !f.format.json {
		return nil, fmt.Errorf("%s: this is a table, and documents must be JSON", f.Path)
	}
	rows, err := f.Open()
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	rows.in.text = io.TeeReader(rows.in.text, &text)
	for rows.Next() {
		// A row is no whole document if it is an array of cells, or stands under its id.
		row := text.Bytes()[rows.json.objectStart:rows.json.decoder.InputOffset()]
		if bytes.HasSuffix(row, []byte("}")) && !strings.HasSuffix(f.format.envelope, eachMember) {
			documents = append(documents, bytes.Clone(row))
		}
	}
	return documents, rows.Close()
}

// NeedsRowsOption reports whether other rows would be read without Options.Rows.
func (f *File) NeedsRowsOption() bool {
	if f.options.Rows == "" {
		return false
	}
	form, err := sniff(f.Path, Options{})
	return err != nil || form.envelope != f.format.envelope || form.bulk || form.prefaced
}
