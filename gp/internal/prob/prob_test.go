package prob

import (
	"math"
	"slices"
	"testing"
)

func TestNormal(t *testing.T) {
	for z, p := range map[float64]float64{0: 0.5, 1: 0.8413447460685429, -2: 0.022750131948179195, -10: 7.61985302416047e-24} {
		if got := NormalCDF(z); math.Abs(got/p-1) > 1e-13 {
			t.Errorf("NormalCDF(%v) = %v, want %v", z, got, p)
		}
		if got := NormalQuantile(p); math.Abs(got-z) > 1e-13 {
			t.Errorf("NormalQuantile(%v) = %v, want %v", p, got, z)
		}
	}
}

func TestNormalize(t *testing.T) {
	never := math.Inf(-1)
	for _, test := range []struct {
		logs, want []float64
		logSum     float64
	}{
		{nil, nil, never},
		{[]float64{1000, never, 1000}, []float64{0.5, 0, 0.5}, 1000 + math.Log(2)},
		{[]float64{never, never}, []float64{0.5, 0.5}, never},
	} {
		got := slices.Clone(test.logs)
		if logSum := Normalize(got); logSum != test.logSum || !slices.Equal(got, test.want) {
			t.Errorf("Normalize(%v) gives %v and %v, want %v and %v", test.logs, got, logSum, test.want, test.logSum)
		}
	}
}
