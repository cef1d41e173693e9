package safefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"
)

// errBusy is tryLock's answer while another holds the lock.
var errBusy = errors.New("busy")

// Lock returns the target for a file that is to be read and then rewritten.
// Processes take turns at this: one's turn lasts until it calls unlock or ends,
// however it ends. Lock calls waiting once if it has to wait for long.
func Lock(ctx context.Context, path string, waiting func()) (t *Target, unlock func(), err error) {
	if unlock, err = awaitLock(ctx, path, waiting); err != nil {
		return nil, nil, err
	}
	if t, err = New(path); err == nil && t.dir == nil {
		err = t.explain(errors.New("it is not a regular file"))
	}
	if err != nil {
		unlock()
		return nil, nil, err
	}
	t.guarded = true
	return t, unlock, nil
}

func awaitLock(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	const pause, patience = 10 * time.Millisecond, 100
	for try := 0; ; try++ {
		unlock, err := tryLock(path)
		switch {
		case err == nil:
			return unlock, nil
		case !errors.Is(err, errBusy):
			return nil, &fs.PathError{Op: "cannot update", Path: path, Err: cause(err)}
		case try == patience:
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// unchanged reports whether the file is still as New found it.
func (t *Target) unchanged() bool {
	now, err := os.Stat(t.path)
	return err == nil && os.SameFile(now, t.file) && now.Size() == t.file.Size() && now.ModTime().Equal(t.file.ModTime())
}
