//go:build go1.25

package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

// The build lists only the settings that differ from the toolchain's defaults
// or that a directive names.
func TestCPUQuotaIsNotSwitchedOff(t *testing.T) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		t.Skip("needs the build's settings")
	}
	for _, s := range info.Settings {
		if s.Key == "DefaultGODEBUG" && strings.Contains(s.Value, "containermaxprocs=0") {
			t.Errorf("the build has %s", s.Value)
		}
	}
}
