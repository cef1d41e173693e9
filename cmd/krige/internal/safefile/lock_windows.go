package safefile

import (
	"errors"
	"os"
	"syscall"
)

// tryLock opens the file. The lock is another file beside it, since Windows
// cannot replace a file that is open. The system deletes that one when its only
// handle closes.
func tryLock(path string) (f *os.File, unlock func(), err error) {
	const deleteOnClose = 0x04000000
	if path, err = resolve(path); err != nil {
		return nil, nil, err
	}
	name, err := syscall.UTF16PtrFromString(path + ".krige-lock")
	if err != nil {
		return nil, nil, err
	}
	lock, err := syscall.CreateFile(name, syscall.GENERIC_WRITE, 0, nil, syscall.OPEN_ALWAYS, deleteOnClose, 0)
	if errors.Is(err, sharingViolation) {
		return nil, nil, errBusy
	} else if err != nil {
		return nil, nil, err
	}
	if f, err = os.Open(path); err != nil {
		_ = syscall.CloseHandle(lock)
		return nil, nil, err
	}
	return f, func() {
		_ = f.Close()
		_ = syscall.CloseHandle(lock)
	}, nil
}
