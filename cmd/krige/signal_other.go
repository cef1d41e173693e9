//go:build !unix

package main

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

// surviveClosedPipes has nothing to do where there is no SIGPIPE.
func surviveClosedPipes() {}

func isClosedPipe(err error) bool {
	if runtime.GOOS == "windows" {
		const brokenPipe, noData syscall.Errno = 109, 232
		return errors.Is(err, brokenPipe) || errors.Is(err, noData)
	}
	return errors.Is(err, syscall.EPIPE)
}

// dieOf has nothing to do where the exit status alone tells of a signal.
func dieOf(os.Signal) {}
