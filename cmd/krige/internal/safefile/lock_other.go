//go:build !windows && (!unix || aix || solaris)

package safefile

import "os"

// tryLock only opens the file, on systems where Go has no lock that ends with
// its process. There, of two updates at once, the slower fails when it finds
// that the file has changed.
func tryLock(path string) (f *os.File, unlock func(), err error) {
	f, err = os.Open(path)
	return f, func() { _ = f.Close() }, err
}
