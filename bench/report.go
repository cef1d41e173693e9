package bench

import (
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
)

// CPU names the processor as Linux does, and elsewhere by its architecture.
func CPU() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // no file has no fields
	return describeCPU(info)
}

func describeCPU(info []byte) string {
	field := func(name string) string {
		for line := range strings.Lines(string(info)) {
			if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
				return strings.TrimSpace(value)
			}
		}
		return ""
	}
	name := field("model name")
	if name == "" {
		name = runtime.GOARCH
	}
	// A virtual machine's name for its CPU is often vague.
	if family := field("cpu family"); family != "" {
		name += " (family " + family + ", model " + field("model") + ")"
	}
	return name
}

// FormatSeconds writes a time to three digits, with the unit that suits it.
func FormatSeconds(seconds float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if seconds >= 0.9995 {
			return FormatFigure(seconds) + " " + unit
		}
		seconds *= 1000
	}
	return FormatFigure(seconds) + " ns"
}

// FormatFigure writes a positive number to three digits, or all of its whole part.
func FormatFigure(v float64) string {
	decimals := 2 - math.Floor(math.Log10(v*1.0005)) // 9.999 rounds to 10.0
	return strconv.FormatFloat(v, 'f', int(min(max(decimals, 0), 6)), 64)
}
