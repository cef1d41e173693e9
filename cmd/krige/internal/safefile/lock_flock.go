//go:build unix && !aix && !solaris

package safefile

import (
	"errors"
	"os"
	"syscall"
)

// flock is a variable so that tests can act as a file system without locks.
var flock = syscall.Flock

// tryLock opens and locks the file itself, so that nothing is left behind.
func tryLock(path string) (f *os.File, unlock func(), err error) {
	f, err = os.OpenFile(path, os.O_RDWR, 0) // NFS locks only what is open for writing.
	if err != nil {
		return nil, nil, err
	}
	unlock = func() { _ = f.Close() }
	if err := lockCurrent(f); err != nil {
		unlock()
		return nil, nil, err
	}
	return f, unlock, nil
}

// lockCurrent locks f, and checks that its name still leads to it.
func lockCurrent(f *os.File) error {
	switch err := flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); {
	case errors.Is(err, syscall.EWOULDBLOCK), errors.Is(err, syscall.EINTR):
		return errBusy
	case errors.Is(err, errors.ErrUnsupported), errors.Is(err, syscall.ENOLCK), errors.Is(err, syscall.EINVAL):
		// This file system has no locks. The check before renaming must do.
	case err != nil:
		return err
	}
	// The last holder may have replaced the file since it was opened.
	locked, err := f.Stat()
	if err != nil {
		return err
	}
	current, err := os.Stat(f.Name())
	if err == nil && !os.SameFile(locked, current) {
		return errBusy
	}
	return err
}
