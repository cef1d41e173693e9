package gp

import (
	"context"
	"runtime"
)

// heeded wraps ctx so that its end is noticed during a long computation.
// WebAssembly has one thread and no preemption, so there the timer of a deadline,
// or a goroutine that would cancel, runs only when the work yields.
func heeded(ctx context.Context) context.Context {
	if runtime.GOARCH != "wasm" || ctx == nil || ctx.Done() == nil {
		return ctx
	}
	return yielding{ctx}
}

// A yielding context lets other goroutines run whenever it is looked at.
type yielding struct{ context.Context }

func (c yielding) Err() error {
	runtime.Gosched()
	return c.Context.Err()
}
