package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const temporaryName = ".loadgen-*.tmp"

// WriteFile gives path what write produces. If anything fails, path stays as it was.
func WriteFile(path string, write func(io.Writer) error) error {
	d := newDraft(path, write)
	defer d.discard()
	return d.publish()
}

// draft is a file that is written in full under a temporary name, unless err says why not.
type draft struct {
	path, temporary string
	err             error
}

func newDraft(path string, write func(io.Writer) error) *draft {
	d := &draft{path: path}
	file, err := os.CreateTemp(filepath.Dir(path), temporaryName)
	if err != nil {
		d.fail(err)
		return d
	}
	d.temporary = file.Name()
	buffered := bufio.NewWriter(file)
	err = write(buffered)
	if err == nil {
		err = errors.Join(buffered.Flush(), file.Chmod(0o644), file.Sync())
	}
	if err := errors.Join(err, file.Close()); err != nil {
		d.fail(err)
	}
	return d
}

// fail frees the draft's room at once, since on a full disk a smaller file may still fit.
func (d *draft) fail(err error) {
	d.err = fmt.Errorf("cannot write %s: %w", d.path, cause(err))
	d.discard()
}

func (d *draft) publish() error {
	if d.err != nil {
		return d.err
	}
	if err := os.Rename(d.temporary, d.path); err != nil {
		d.fail(err)
	}
	return d.err
}

func (d *draft) discard() { _ = os.Remove(d.temporary) } // gone already once it is published

// cause drops the path from a file error, where the message names a better one.
func cause(err error) error {
	if pathError, ok := errors.AsType[*os.PathError](err); ok {
		return pathError.Err
	}
	return err
}
