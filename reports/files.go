package reports

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

// forms are the files written for a result. The result file is first, since the others can be made again from it.
var forms = []struct {
	extension string
	write     func(io.Writer, *Result) error
}{
	{".json", writeJSON},
	{".html", writeHTML},
	{".md", writeMarkdown},
	{".xml", writeJUnit},
	{".hlog", writeHistogramLog},
}

// Write writes every form of the result into dir and returns the path of the HTML report.
// A form that cannot be written does not stop the others.
func Write(dir string, r *Result) (htmlPath string, err error) {
	if err := CheckDir(dir); err != nil {
		return "", err
	}
	stem := filepath.Join(dir, FileStem(r.Name()))
	for _, form := range forms {
		err = errors.Join(err, WriteFile(stem+form.extension, func(w io.Writer) error { return form.write(w, r) }))
	}
	if err != nil {
		return "", err
	}
	return stem + ".html", nil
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

const temporaryName = ".loadgen-*.tmp"

// WriteFile gives path what write produces. If anything fails, path stays as it was.
func WriteFile(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), temporaryName)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	defer func() { _ = os.Remove(file.Name()) }() // gone already after the rename
	buffered := bufio.NewWriter(file)
	if err = write(buffered); err == nil {
		err = errors.Join(buffered.Flush(), file.Chmod(0o644), file.Sync())
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

// cause drops the path from a file error, where the message names a better one.
func cause(err error) error {
	if pathError, ok := errors.AsType[*os.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// reservedStem matches the folder's own index and the devices of Windows, which stay devices under any extension.
var reservedStem = regexp.MustCompile(`(?i)^(index$|(con|prn|aux|nul|com\pN|lpt\pN)(\.|$))`)

// FileStem turns a name into a file name, without extension, that is safe on Linux, macOS and Windows.
// Letters and digits of every script are kept.
func FileStem(name string) string {
	words := strings.FieldsFunc(name, func(c rune) bool {
		return !unicode.In(c, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("-_.", c)
	})
	stem := strings.Trim(strings.Join(words, "-"), "-.")
	if reservedStem.MatchString(stem) {
		stem = "report-" + stem
	}
	// Where little or none of the name is left, a hash keeps different names apart.
	const mostBytes = 120
	sum := sha256.Sum256([]byte(name))
	switch {
	case stem == "":
		return fmt.Sprintf("report-%x", sum[:4])
	case len(stem) > mostBytes:
		return fmt.Sprintf("%s-%x", strings.ToValidUTF8(stem[:mostBytes], ""), sum[:4])
	}
	return stem
}
