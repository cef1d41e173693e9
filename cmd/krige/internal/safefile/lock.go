package safefile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"time"
)

// errBusy is tryLock's answer while another process holds the lock.
var errBusy = errors.New("busy")

// A Locked is a file that is to be read and then rewritten. Its Write fails if
// a program that took no lock has changed the file meanwhile.
type Locked struct {
	*Target

	// Content reads the file through the descriptor that holds the lock. On an
	// SMB share, the lock bars every other descriptor.
	Content io.Reader

	// Unlock lets the next process take its turn.
	Unlock func()
}

// Lock waits until no other process holds the file. A lock lasts until Unlock
// is called or the process ends, however it ends. Lock calls waiting once if it
// has to wait for long.
func Lock(ctx context.Context, path string, waiting func()) (*Locked, error) {
	f, unlock, err := awaitLock(ctx, path, waiting)
	if err != nil {
		return nil, err
	}
	t, err := New(path)
	if err == nil {
		// The path may already lead to a newer file than the one that is read.
		t.file, err = f.Stat()
	}
	if err != nil {
		unlock()
		return nil, err
	}
	t.mustBeUnchanged = true
	locked := &Locked{Target: t, Content: f, Unlock: unlock}
	if runtime.GOOS == "windows" {
		locked.Content = &closingReader{file: f} // The lock is on another file.
	}
	return locked, nil
}

// awaitLock returns the open file, and a function that closes and unlocks it.
func awaitLock(ctx context.Context, path string, waiting func()) (f *os.File, unlock func(), err error) {
	const pause, quietTries = 10 * time.Millisecond, 100
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, &fs.PathError{Op: "cannot update", Path: path, Err: errors.New("it is not a regular file")}
	}
	for try := 0; ; try++ {
		f, unlock, err := tryLock(path)
		switch {
		case err == nil:
			return f, unlock, nil
		case !errors.Is(err, errBusy):
			return nil, nil, &fs.PathError{Op: "cannot update", Path: path, Err: cause(err)}
		case try == quietTries:
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// unchanged reports whether the file is still as it was when it was locked.
func (t *Target) unchanged() bool {
	now, err := os.Stat(t.path)
	return err == nil && os.SameFile(now, t.file) && now.Size() == t.file.Size() && now.ModTime().Equal(t.file.ModTime())
}
