// Package store reads result files, and writes reports into a folder without losing what is there.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/render/hlog"
	"cosmos-loadgen/internal/report/render/html"
	"cosmos-loadgen/internal/report/render/junit"
	"cosmos-loadgen/internal/report/render/markdown"
	"cosmos-loadgen/internal/result"
)

// Form is one of the files written for a result.
type Form struct {
	Extension string
	Write     func(io.Writer, *result.Result) error
	output
}

// Forms has the result file first, since the others can be made again from it.
var Forms = []Form{
	{".json", WriteJSON, resultOutput},
	{".html", html.WriteReport, htmlOutput},
	{".md", markdown.WriteReport, markdownOutput},
	{".xml", junit.Write, junitOutput},
	{".hlog", hlog.Write, histogramOutput},
}

// Write writes every form of the result into dir and returns the path of the HTML report. It replaces only files that
// loadgen wrote, and never leaves those of two runs under one name: if the result file cannot be written, the earlier
// report stays whole, and if another form cannot, that form is absent.
func Write(dir string, r *result.Result) (htmlPath string, err error) {
	return writeForms(dir, r, Forms)
}

func writeForms(dir string, r *result.Result, forms []Form) (htmlPath string, err error) {
	if err := CheckDir(dir); err != nil {
		return "", err
	}
	drafts := make([]*draft, len(forms))
	for i, form := range forms {
		drafts[i] = newDraft(pathOf(dir, r.Name(), form.Extension), func(w io.Writer) error { return form.Write(w, r) })
		defer drafts[i].discard()
	}
	if err := whileLocked(dir, func() error { return publishForms(forms, drafts) }); err != nil {
		return "", err
	}
	return pathOf(dir, r.Name(), ".html"), nil
}

// publishForms removes the earlier run's other forms first, so that even a process that is killed leaves no mixture.
func publishForms(forms []Form, drafts []*draft) error {
	first, others := drafts[0], drafts[1:]
	if err := cmp.Or(first.err, resultOutput.mayReplace(first.path)); err != nil {
		return err
	}
	for i, other := range others {
		if err := forms[i+1].mayReplace(other.path); err != nil {
			other.err = err
		} else if err := os.Remove(other.path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return fmt.Errorf("cannot replace %s: %w", other.path, cause(err))
		}
	}
	if err := first.publish(); err != nil {
		return err
	}
	return errors.Join(list.Map(others, (*draft).publish)...)
}

// CheckDir creates the output folder and proves that it can be written.
func CheckDir(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("cannot create the output folder %s: %w", dir, cause(err))
	}
	probe, err := os.CreateTemp(dir, temporaryName)
	if err == nil {
		_, err = probe.WriteString("\n")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return fmt.Errorf("cannot write to the output folder %s: %w", dir, cause(err))
	}
	return nil
}
