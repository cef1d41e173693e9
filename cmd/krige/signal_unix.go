//go:build unix

package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// stopSignals make the command remove its unfinished files and end.
var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// ignoreSIGPIPE turns SIGPIPE into an error from Write, which gives the
// command the chance to remove its unfinished files.
func ignoreSIGPIPE() { signal.Ignore(syscall.SIGPIPE) }

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// exitBySignal lets the signal kill the process. A shell stops a loop or a
// script only if its child was killed, not if it exited with a status.
func exitBySignal(s os.Signal) {
	signal.Reset(s)
	if syscall.Kill(os.Getpid(), s.(syscall.Signal)) == nil {
		time.Sleep(time.Second) // The signal may not arrive at once.
	}
}
