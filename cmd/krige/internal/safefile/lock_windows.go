package safefile

import (
	"errors"
	"syscall"
)

// tryLock opens a file beside the given one, since Windows cannot replace a
// file that is open. The system deletes it when its only handle closes.
func tryLock(path string) (unlock func(), err error) {
	const (
		deleteOnClose                  = 0x04000000
		sharingViolation syscall.Errno = 32
	)
	if path, err = resolve(path); err != nil {
		return nil, err
	}
	name, err := syscall.UTF16PtrFromString(path + ".krige-lock")
	if err != nil {
		return nil, err
	}
	handle, err := syscall.CreateFile(name, syscall.GENERIC_WRITE, 0, nil, syscall.OPEN_ALWAYS, deleteOnClose, 0)
	if errors.Is(err, sharingViolation) {
		return nil, errBusy
	} else if err != nil {
		return nil, err
	}
	return func() { _ = syscall.CloseHandle(handle) }, nil
}
