// Krige fits Gaussian process models to tables, and predicts, samples and
// plots from them.
//
// Usage:
//
//	krige COMMAND [arguments]
//
// Run "krige help" for the commands, and "krige help COMMAND" for the flags
// and an example of one.
package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"time"
)

// Exit statuses. The last two are those a shell gives for SIGINT and SIGPIPE.
const (
	statusFailed      = 1
	statusUsage       = 2
	statusInterrupted = 130
	statusClosedPipe  = 141
)

func main() { os.Exit(runProcess()) }

// runProcess runs the process's command line until it ends or is interrupted.
func runProcess() int {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	env, signals := processEnv(), make(chan os.Signal, 1)
	env.catchSignals = sync.OnceFunc(func() {
		for _, s := range stopSignals {
			if !signal.Ignored(s) {
				signal.Notify(signals, s)
			}
		}
	})
	// Catching signals starts two threads, which a short run that writes no file can do without.
	time.AfterFunc(10*time.Millisecond, env.catchSignals)
	ignoreSIGPIPE()
	releaseAfterCollections()

	done := make(chan int, 1)
	go func() { done <- run(ctx, env, os.Args[1:]) }()
	select {
	case status := <-done:
		return status
	case s := <-signals:
		cancel()
		// Unfinished files are removed as soon as ctx ends. A command that is
		// blocked, as on reading a terminal, is not waited for.
		select {
		case <-done:
		case <-time.After(150 * time.Millisecond):
		}
		exitBySignal(s)
		return statusInterrupted
	}
}

// run carries out a command line and returns its exit status.
func run(ctx context.Context, env *env, args []string) int {
	stop := env.progress.start(ctx)
	err := dispatch(ctx, env, args)
	stop()
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return statusInterrupted
	case isClosedPipe(err):
		return statusClosedPipe
	}
	env.notef("%s%s", explain(err), memoryHint(err, defaultMemory()))
	if isUsage(err) {
		return statusUsage
	}
	return statusFailed
}
