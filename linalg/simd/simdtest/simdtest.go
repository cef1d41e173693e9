// Package simdtest runs a package's tests on every back end of the CPU.
package simdtest

import (
	"os"
	"os/exec"
	"testing"

	"github.com/krige/krige/linalg/simd"
)

// Rerun runs the calling test binary again on each of the CPU's other back
// ends, as a subtest. A process keeps its back end for life, so each gets its
// own. They run with -short, under which Rerun itself does nothing.
func Rerun(t *testing.T) {
	if testing.Short() {
		t.Skip("-short tests one back end")
	}
	t.Parallel()
	for _, other := range simd.Alternatives() {
		t.Run(other.Name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.short")
			cmd.Env = append(os.Environ(), "GODEBUG="+other.GODEBUG)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
