package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"cosmos-loadgen/internal/result"
)

// ReadAll reads a result file, or those in a folder and below it. A folder's other JSON files, shards and
// anonymized copies are passed over.
func ReadAll(path string) ([]*result.Result, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return readFolder(path)
	}
	r, err := Read(path)
	if err == nil && r.Shard != nil {
		err = fmt.Errorf("%s: this is one shard of a run; merge the shards first", path)
	}
	return []*result.Result{r}, err
}

// Interrupted is the folder of runs that were cut short beside complete ones. It is read only when asked for.
const Interrupted = "interrupted"

func readFolder(path string) ([]*result.Result, error) {
	var results []*result.Result
	var errs []error
	walkErr := filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == Interrupted && filepath.Clean(file) != filepath.Clean(path) {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || filepath.Ext(file) != ".json" {
			return err
		}
		r, err := Read(file)
		switch {
		case err == nil && !r.Run.Anonymized && r.Shard == nil:
			results = append(results, r)
		case !errors.Is(err, errNotAResult):
			errs = append(errs, err)
		}
		return nil
	})
	if err := errors.Join(append(errs, walkErr)...); err != nil || len(results) > 0 {
		return results, err
	}
	return nil, fmt.Errorf("%s: the folder holds no loadgen result file", path)
}

// HasComplete reports whether dir holds a complete result of that name.
func HasComplete(dir, name string) bool {
	stored, err := Read(pathOf(dir, name, ".json"))
	return err == nil && stored.Complete
}
