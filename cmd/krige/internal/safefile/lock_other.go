//go:build !windows && (!unix || aix || solaris)

package safefile

// tryLock takes no lock on systems where Go has none that ends with its
// process. There, of two updates at once, the slower fails when it finds that
// the file has changed.
func tryLock(string) (unlock func(), err error) { return func() {}, nil }
