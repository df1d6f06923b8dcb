package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// lockName is a folder, since making one is atomic on every system and across containers that share a volume.
	lockName = ".loadgen.lock"
	// abandonedAfter is the age from which a lock is taken for that of a process that was killed.
	abandonedAfter = 30 * time.Second
)

// whileLocked calls change while no other loadgen changes the reports in dir.
func whileLocked(dir string, change func() error) error {
	lock := filepath.Join(dir, lockName)
	for {
		err := os.Mkdir(lock, 0o755)
		if err == nil {
			break
		}
		if errors.Is(err, fs.ErrExist) {
			err = awaitLock(lock)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot take the lock %s: %w", lock, cause(err))
		}
		if _, err := os.Stat(dir); err != nil {
			return fmt.Errorf("cannot write to the output folder %s: %w", dir, cause(err))
		}
	}
	defer func() { _ = os.Remove(lock) }() // one that stays is soon abandoned
	return change()
}

// awaitLock waits a moment for the lock's holder, or removes a lock that has none.
func awaitLock(lock string) error {
	info, err := os.Lstat(lock)
	if err != nil {
		return err
	}
	if time.Since(info.ModTime()).Abs() > abandonedAfter {
		return os.Remove(lock)
	}
	time.Sleep(5 * time.Millisecond)
	return nil
}
