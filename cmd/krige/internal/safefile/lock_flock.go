//go:build unix && !aix && !solaris

package safefile

import (
	"errors"
	"os"
	"syscall"
)

// tryLock locks the file itself, so that nothing is left behind.
func tryLock(path string) (unlock func(), err error) {
	f, err := os.OpenFile(path, os.O_RDWR, 0) // NFS locks only what is open for writing
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = f.Close() }
	if err := flock(f); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func flock(f *os.File) error {
	err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return errBusy
	} else if err != nil {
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
