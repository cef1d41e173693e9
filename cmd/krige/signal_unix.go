//go:build unix

package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// surviveClosedPipes turns SIGPIPE into an error from Write, which gives the
// command the chance to remove its unfinished files.
func surviveClosedPipes() { signal.Ignore(syscall.SIGPIPE) }

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// dieOf ends the process by the signal. A shell stops a loop or a script only
// for a child that died so, not for one that exited.
func dieOf(s os.Signal) {
	signal.Reset(s)
	if syscall.Kill(os.Getpid(), s.(syscall.Signal)) == nil {
		time.Sleep(time.Second) // delivery is asynchronous
	}
}
