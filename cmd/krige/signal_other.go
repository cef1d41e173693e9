//go:build !unix

package main

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

// stopSignals make the command remove its unfinished files and end. On Windows,
// closing the console arrives as SIGTERM.
var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// ignoreSIGPIPE has nothing to do where there is no SIGPIPE.
func ignoreSIGPIPE() {}

func isClosedPipe(err error) bool {
	if runtime.GOOS == "windows" {
		const brokenPipe, noData syscall.Errno = 109, 232
		return errors.Is(err, brokenPipe) || errors.Is(err, noData)
	}
	return errors.Is(err, syscall.EPIPE)
}

// exitBySignal has nothing to do where the exit status alone tells of a signal.
func exitBySignal(os.Signal) {}
