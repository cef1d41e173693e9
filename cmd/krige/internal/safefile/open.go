package safefile

import (
	"errors"
	"io"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Errors of Windows that package syscall does not name on every system.
const accessDenied, sharingViolation syscall.Errno = 5, 32

// Open opens a file for reading, and closes it as soon as its end is read.
// Windows cannot replace a file that is open, so a reader that held it through
// the work that follows would make another process's Write fail.
func Open(path string) (io.ReadCloser, error) {
	var f *os.File
	err := retryWhileInUse(sharingViolation, func() (err error) {
		f, err = os.Open(path)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &closingReader{file: f}, nil
}

// A closingReader closes its file when it reaches the end.
type closingReader struct {
	file  *os.File
	ended bool
}

func (r *closingReader) Read(p []byte) (int, error) {
	if r.ended {
		return 0, io.EOF
	}
	n, err := r.file.Read(p)
	if r.ended = errors.Is(err, io.EOF); r.ended {
		_ = r.Close()
	}
	return n, err
}

// Close never fails: the file was only read, and may be closed already.
func (r *closingReader) Close() error {
	_ = r.file.Close()
	return nil
}

// retryWhileInUse repeats an operation for a few seconds while Windows reports
// a sharing violation or the given error, which is how that operation learns
// that another process has the file open. Elsewhere it tries once.
func retryWhileInUse(inUse syscall.Errno, operation func() error) error {
	const pause, retries = 10 * time.Millisecond, 500
	for try := 0; ; try++ {
		err := operation()
		if runtime.GOOS != "windows" || try == retries || !errors.Is(err, inUse) && !errors.Is(err, sharingViolation) {
			return err
		}
		time.Sleep(pause)
	}
}
