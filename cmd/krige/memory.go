package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/krige/krige/cmd/krige/internal/machine"
	"github.com/krige/krige/gp"
)

// runtimeBytes allows for the program's code and the Go runtime's own memory.
const runtimeBytes = 16 << 20

// memoryVar declares --max-memory. The flag also paces the garbage collector,
// since the library's check counts only the memory that is in use.
func memoryVar(flags *flag.FlagSet, p *int64) {
	set := func(limit int64) {
		*p = limit
		debug.SetMemoryLimit(min(max(limit, runtimeBytes), inheritedSoftLimit))
	}
	set(defaultMemory().Bytes)
	const usage = "refuse work that needs more than `SIZE` (default 8GiB,\nor less where Linux grants less)"
	flags.Func("max-memory", usage, func(text string) error {
		limit, err := parseSize(text)
		if err == nil {
			set(limit)
		}
		return err
	})
}

// inheritedSoftLimit is the collector's limit as GOMEMLIMIT has set it.
var inheritedSoftLimit = debug.SetMemoryLimit(-1)

// defaultMemory returns the limit that holds without --max-memory.
var defaultMemory = sync.OnceValue(func() machine.Limit {
	if runtime.GOOS != "linux" {
		return memoryWithin(nil)
	}
	return memoryWithin(machine.MemoryLimits(os.DirFS("/")))
})

// memoryWithin returns the library's default limit, lowered until the whole
// process fits within each of the system's bounds.
func memoryWithin(bounds []machine.Limit) machine.Limit {
	least := machine.Limit{Bytes: gp.DefaultMaxBytes}
	for _, bound := range bounds {
		// The process may pass its limit by 15%. A limit of 0 would mean 8 GiB.
		if usable := max((bound.Bytes-runtimeBytes)/5*4, 1<<20); usable < least.Bytes {
			least = machine.Limit{Bytes: usable, Source: bound.Source}
		}
	}
	return least
}

// memoryHint names the system's bound if that is why err refuses work, since a
// higher --max-memory alone would then end in a crash.
func memoryHint(err error, limit machine.Limit) string {
	var refusal *gp.SizeError
	if !errors.As(err, &refusal) || refusal.Limit != limit.Bytes || limit.Source == "" {
		return ""
	}
	return fmt.Sprintf(" (its default here follows from %s)", limit.Source)
}

// parseSize reads a count of bytes such as 500MB or 1.5GiB.
func parseSize(text string) (int64, error) {
	units := map[string]float64{
		"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12,
		"ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40,
	}
	text = strings.TrimSuffix(strings.ToLower(text), "b")
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	size := count * units[text[len(number):]]
	if err != nil || size < 1 {
		return 0, errors.New("want a size such as 500MB or 8GiB")
	}
	return int64(min(size, 1<<62)), nil
}
