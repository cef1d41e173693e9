package main

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/krige/krige/cmd/krige/internal/machine"
	"github.com/krige/krige/gp"
)

func TestDefaultMemoryFitsTheTightestBound(t *testing.T) {
	ample := machine.Limit{Bytes: 1<<63 - 1, Source: "ample"}
	if got := memoryWithin([]machine.Limit{ample}); got != (machine.Limit{Bytes: gp.DefaultMaxBytes}) {
		t.Errorf("an ample bound gave %v", got)
	}
	if got := memoryWithin([]machine.Limit{{Source: "spent"}}); got.Bytes <= 0 {
		t.Errorf("a bound of 0 gave %v, which the library takes for its default", got)
	}
	const bound = 1e9
	tight := memoryWithin([]machine.Limit{{Bytes: 2 * bound, Source: "loose"}, {Bytes: bound, Source: "tight"}, ample})
	if peak := 1.15 * float64(tight.Bytes); peak > bound || peak < 0.8*bound {
		t.Errorf("a bound of 1 GB gave %v", tight)
	}
	if hint := memoryHint(fmt.Errorf("m: %w", &gp.SizeError{Limit: tight.Bytes}), tight); !strings.Contains(hint, "tight") {
		t.Errorf("the hint is %q", hint)
	}
	if hint := memoryHint(&gp.SizeError{Limit: 1e6}, tight); hint != "" {
		t.Errorf("the user's own limit got the hint %q", hint)
	}
}

func TestMaxMemoryPacesTheCollector(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	inFolder(t, map[string]string{"d.csv": "0,1\n"})
	mustRun(t, unit("fit", "d.csv", "--max-memory", "300MB")...)
	if got, want := debug.SetMemoryLimit(-1), min(300e6, inheritedSoftLimit); got != want {
		t.Errorf("the collector's limit is %d, want %d", got, want)
	}
}

func TestOverSoftLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	held := make([]byte, 8<<20)
	if overSoftLimit() {
		t.Error("the process is over no limit")
	}
	debug.SetMemoryLimit(int64(len(held) / 2))
	if !overSoftLimit() {
		t.Error("the process is within half of what it holds")
	}
	runtime.KeepAlive(held)
}
