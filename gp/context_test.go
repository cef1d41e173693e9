package gp_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/krige/krige/gp"
)

// TestDeadlineIsNoticed matters on WebAssembly, where the timer of a deadline
// that has passed runs only once the call yields.
func TestDeadlineIsNoticed(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(1, 2)), 20, 2, false)
	cfg := gp.Config{Effort: gp.SingleStart, Estimate: gp.MaxLikelihood}
	m := fit(t, d, cfg)
	likelihood, err := gp.NewLikelihood(d, cfg)
	must(t, err)
	for name, call := range map[string]func(context.Context) error{
		"Fit":         func(ctx context.Context) error { return second(gp.Fit(ctx, d, cfg)) },
		"Relearn":     m.Relearn,
		"Restore":     func(ctx context.Context) error { return second(gp.Restore(ctx, m.Snapshot())) },
		"Predictions": func(ctx context.Context) error { return second(m.Predictions(ctx, d.X, nil)) },
		"HeldOut":     func(ctx context.Context) error { return second(m.HeldOut(ctx)) },
		"Eval":        func(ctx context.Context) error { return second(likelihood.Eval(ctx, nil, []float64{1, 1, 1, 1})) },
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		for start := time.Now(); runtime.GOARCH == "wasm" && time.Since(start) < 2*time.Millisecond; {
			continue // sleeping would let the timer run
		}
		if runtime.GOARCH != "wasm" {
			<-ctx.Done()
		}
		if err := call(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s returned %v after its deadline", name, err)
		}
		cancel()
	}
}
