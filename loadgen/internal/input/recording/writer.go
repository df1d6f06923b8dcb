package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// File is what a Writer needs of a file.
type File interface {
	io.WriteCloser
	Truncate(size int64) error
}

// Writer appends rows. It buffers nothing, so a kill loses nothing that was answered. It is safe for concurrent use.
type Writer struct {
	mutex         sync.Mutex
	file          File
	size          int64
	rows, batches int64
	stopped       bool
	// failure is the write that stopped the recording, if one did.
	failure error
}

// Create makes a file that only its owner can read. It never replaces one.
func Create(path string) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s exists; remove it, or record to another name", path)
	}
	if err != nil {
		return nil, err
	}
	return NewWriter(file), nil
}

// NewWriter records to an empty file.
func NewWriter(file File) *Writer { return &Writer{file: file} }

// Write appends the rows of one request, all or none. The first error stops the recording, and is the only one.
func (w *Writer) Write(rows []Row, batch bool) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.stopped {
		return nil
	}
	if batch {
		w.batches++
	}
	var lines bytes.Buffer
	for i, row := range rows {
		if batch {
			row.Request.Batch = w.batches
		}
		if w.size == 0 && i == 0 {
			row.Request.Notice = notice
		}
		appendLine(&lines, row)
	}
	if _, err := w.file.Write(lines.Bytes()); err != nil {
		w.stopped = true
		// Half a row would make the whole file unreadable.
		w.failure = errors.Join(err, w.file.Truncate(w.size))
		return w.failure
	}
	w.size += int64(lines.Len())
	w.rows += int64(len(rows))
	return nil
}

// appendLine puts the request first, where a reader sees it.
func appendLine(lines *bytes.Buffer, row Row) {
	encoder := json.NewEncoder(lines)
	encoder.SetEscapeHTML(false)
	for _, name := range cosmos.ServiceProperties {
		delete(row.Item, name)
	}
	delete(row.Item, requestProperty)
	_ = encoder.Encode(map[string]Request{requestProperty: row.Request}) // all of it came from JSON
	if len(row.Item) == 0 {
		return
	}
	// The two objects become one: the first loses its end, and the second's opening brace becomes a comma.
	joint := lines.Len() - len("}\n")
	lines.Truncate(joint)
	_ = encoder.Encode(row.Item) // as above
	lines.Bytes()[joint] = ','
}

// Close ends the recording, and returns how many rows it has. It fails if any row was lost.
func (w *Writer) Close() (rows int64, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.stopped = true
	return w.rows, errors.Join(w.failure, w.file.Close())
}
