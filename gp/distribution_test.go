package gp

import (
	"math"
	"testing"
)

// mixtures have parts of both kinds and of unlike widths.
var mixtures = map[string]Distribution{
	"normal":     {[]part{{1, 2, 0.5, false}}},
	"log-normal": {[]part{{1, 0.3, 0.4, true}}},
	"normals":    {[]part{{0.7, 1, 0.2, false}, {0.3, 4, 1, false}}},
	"logs":       {[]part{{0.5, 0, 0.5, true}, {0.5, 1, 0.1, true}}},
	"both":       {[]part{{0.4, 2, 0.3, false}, {0.35, 0.5, 0.4, true}, {0.25, 1, 0.05, true}}},
}

// integrate is the midpoint rule from −10 to 60. Its step of 2⁻¹⁰ leaves an error
// under 10⁻⁶ where f has a jump or a kink only at a whole number.
func integrate(f func(y float64) float64) (sum float64) {
	const step = 0x1p-10
	for y := -10 + step/2; y < 60; y += step {
		sum += f(y) * step
	}
	return sum
}

func TestDistributionAgainstItsDensity(t *testing.T) {
	for name, d := range mixtures {
		density := func(y float64) float64 { return math.Exp(d.LogDensity(y)) }
		below := func(y, limit float64) float64 { return 0.5 + math.Copysign(0.5, limit-y) }
		mean := integrate(func(y float64) float64 { return y * density(y) })
		for what, pair := range map[string][2]float64{
			"mass":     {1, integrate(density)},
			"mean":     {d.Mean(), mean},
			"variance": {d.Variance(), integrate(func(y float64) float64 { return (y - mean) * (y - mean) * density(y) })},
			"CDF":      {d.CDF(2), integrate(func(y float64) float64 { return below(y, 2) * density(y) })},
			"CRPS":     {d.CRPS(3), integrate(func(y float64) float64 { return math.Pow(d.CDF(y)-1+below(y, 3), 2) })},
			"far CRPS": {d.CRPS(-1), integrate(func(y float64) float64 { return math.Pow(d.CDF(y)-1+below(y, -1), 2) })},
		} {
			if !(math.Abs(pair[0]-pair[1]) < 1e-6) {
				t.Errorf("%s: the %s is %v, want %v", name, what, pair[0], pair[1])
			}
		}
		for _, p := range []float64{1e-6, 0.025, 0.5, 0.7, 0.975} {
			if got := d.CDF(d.Quantile(p)); !(math.Abs(got-p) < 1e-9*p) {
				t.Errorf("%s: %v lies under the quantile for %v", name, got, p)
			}
		}
	}
}

func TestCertainParts(t *testing.T) {
	d := Distribution{[]part{{0.5, 1, 0, false}, {0.5, math.Log(4), 0, true}}}
	if lo, hi := d.Quantile(0.025), d.Quantile(0.975); math.Abs(lo-1)+math.Abs(hi-4) > 1e-15 || d.CDF(1) != 0.5 || d.CRPS(1) != 0.75 {
		t.Errorf("the band is %v to %v, CDF(1) is %v and CRPS(1) %v; want 1 to 4, 0.5 and 0.75", lo, hi, d.CDF(1), d.CRPS(1))
	}
	if !math.IsNaN(d.Quantile(1)) || !math.IsNaN(Distribution{}.Quantile(0.5)) || !math.IsNaN(Distribution{}.Mean()) {
		t.Error("what has no answer must be NaN")
	}
}
