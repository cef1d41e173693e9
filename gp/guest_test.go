package gp_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
)

func TestImports(t *testing.T) {
	needGo(t)
	dependencies := func(tags string) []string {
		out, err := exec.Command("go", "list", "-deps", "-tags", tags, ".").Output()
		must(t, err)
		return strings.Fields(string(out))
	}
	plain, pure := dependencies(""), dependencies("purego")
	for _, large := range []string{"regexp", "encoding/json", "net"} {
		if slices.Contains(plain, large) || slices.Contains(pure, large) {
			t.Errorf("gp depends on %s, which adds hundreds of kilobytes to a program", large)
		}
	}
	for _, path := range pure {
		if host, _, _ := strings.Cut(path, "/"); strings.Contains(host, ".") && !strings.Contains(path, "/krige/") {
			t.Errorf("with the tag purego, gp depends on %s", path)
		}
	}
}

// A worker that outlived the call would go on calling the kernel.
func TestWorkersEndWithTheCall(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var running, calls atomic.Int64
	own := kernels.Radial{Variance: kernels.Fixed(1), Length: kernels.Fixed(1), Profile: func(k, slope, _ []float64) {
		running.Add(1)
		defer running.Add(-1)
		if calls.Add(1) == 200 {
			cancel()
		}
		runtime.Gosched()
		clear(k)
		clear(slope)
	}}
	before := runtime.NumGoroutine()
	_, err := gp.Fit(ctx, stream(900), gp.Config{Kernel: own, NoiseVar: kernels.Fixed(1)})
	atReturn := calls.Load()
	if !errors.Is(err, context.Canceled) || running.Load() != 0 {
		t.Fatalf("got the error %v, with %d calls of the kernel under way", err, running.Load())
	}
	for runtime.NumGoroutine() > before { // a worker that has signed off takes a moment to exit
		runtime.Gosched()
	}
	if late := calls.Load() - atReturn; late != 0 {
		t.Errorf("the kernel was called %d times after Fit returned", late)
	}
}

func largeFit(b *testing.B) (gp.Data, gp.Config) {
	return synthetic(rand.New(rand.NewPCG(1, 2)), 8000, 4, false), given(b, "se(variance=1, length=1)", noise, nil)
}

// BenchmarkCollectorWait runs the garbage collector again and again during a
// large fit, and reports how long it waited for the world to stop.
func BenchmarkCollectorWait(b *testing.B) {
	data, cfg := largeFit(b)
	waits := func() *metrics.Float64Histogram {
		sample := []metrics.Sample{{Name: "/sched/pauses/stopping/gc:seconds"}}
		metrics.Read(sample)
		return sample[0].Value.Float64Histogram()
	}
	before := waits()
	for b.Loop() {
		done := make(chan error, 1)
		go func() {
			_, err := gp.Fit(b.Context(), data, cfg)
			done <- err
		}()
		for len(done) == 0 {
			time.Sleep(time.Millisecond)
			runtime.GC()
		}
		must(b, <-done)
	}
	after := waits()
	var bounds []float64 // above each wait, ascending
	for i, count := range after.Counts {
		bounds = append(bounds, slices.Repeat(after.Buckets[i+1:i+2], int(count-before.Counts[i]))...)
	}
	b.ReportMetric(float64(len(bounds)), "waits")
	b.ReportMetric(1e6*bounds[len(bounds)*99/100], "µs-99%")
	b.ReportMetric(1e6*bounds[len(bounds)-1], "µs-longest")
}

// BenchmarkCancel reports the longest that a large fit took to return once its
// context had ended.
func BenchmarkCancel(b *testing.B) {
	data, cfg := largeFit(b)
	var longest, after time.Duration
	for b.Loop() {
		after = after%(500*time.Millisecond) + 70*time.Millisecond
		ctx, cancel := context.WithTimeout(b.Context(), after)
		if _, err := gp.Fit(ctx, data, cfg); err != nil {
			deadline, _ := ctx.Deadline()
			longest = max(longest, time.Since(deadline))
		}
		cancel()
	}
	b.ReportMetric(1e3*longest.Seconds(), "ms-longest")
}
