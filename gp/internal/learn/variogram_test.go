package learn

import (
	"math"
	"testing"
)

// The semivariogram of a wave is 1 − cos, which is half its variance at a sixth of
// the period. Lags double, so the answer is up to twice that.
func TestHalfSill(t *testing.T) {
	const period = 0.05
	x, y := synthetic(30_000, 2, 0.1, wave(period))
	s := newSearch(t.Context(), newProblem(t, "matern32", x, y))
	if got := s.halfSill(0); !(got > 0.9*period/6 && got < 2.2*period/6) {
		t.Errorf("the input of the wave gives %v", got)
	}
	if got := s.halfSill(1); !math.IsNaN(got) {
		t.Errorf("the idle input gives %v", got)
	}
}
