package fuzz_test

import (
	"math"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// FuzzParse wants of any text either a short printable error, or a kernel that
// prints, reads back as itself, and is a covariance wherever it has a value.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"se(variance=0.27, length=140) + white(variance=0)",
		"matern12(length=~[1, 2]) * matern32(isotropic) + matern52(inputs=[2, 1])",
		"(rq(variance=1, length=[1, 1e-300], alpha=1e300) + constant(variance=2)) * linear(variance=3)",
		"periodic(variance=1, length=0.5, period=5e-324) + spherical(variance=1, length=2)",
		"sho(variance=1, period=2, quality=0.5, inputs=1) * polynomial(offset=0, degree=3)",
		"cycle(variance=1, period=3, decay=-1e300, harmonics=9, inputs=a) + nugget(variance=2)",
		"se(variance=1, length=[1e-300, 2], angle=-1e300) * rq(variance=1, length=9, alpha=2, sphere)",
		"matern32(rotated, inputs=['b (m)', a])",
		"category(variance=1, scale=[1, 1e-9, 3], correlation=[1, -1, -1]) * se(variance=1, length=1)",
		"category(scale=~[1, 2], correlation=-1:1, inputs=2)",
		"periodic(period=0.05:2",
	} {
		f.Add(text)
	}
	// The second column serves as a number, a latitude or a level.
	x := linalg.Matrix{Rows: 4, Cols: 2, Data: []float64{0, 0, 1, 2, 1 + 1e-9, 2, 1.7e9, 1}, Stride: 2}
	f.Fuzz(func(t *testing.T, text string) {
		k, err := kernels.ParseNamed(text, []string{"a", "b (m)"})
		if err != nil {
			checkMessage(t, err)
			return
		}
		if again := parse(t, k.String()); again != k {
			t.Fatalf("%v reads back as %v", k, again)
		}
		var decoded kernels.Text
		if encoded, err := k.MarshalText(); err != nil || decoded.UnmarshalText(encoded) != nil || decoded.Kernel != k {
			t.Fatalf("%v is decoded as %v, with the error %v", k, decoded.Kernel, err)
		}
		cov := linalg.NewMatrix(x.Rows, x.Rows)
		if err := kernels.Cov(cov, k, x, x); err != nil {
			checkMessage(t, err)
			return
		}
		roots := diagonalRoots(cov, x.Rows)
		for i := range x.Rows {
			for j, v := range cov.Row(i) {
				// Cauchy-Schwarz, but for rounding and for a diagonal that underflows.
				bound := (1 + 1e-9) * max(roots[i], 1e-100) * max(roots[j], 1e-100)
				if !finite(v) || !(math.Abs(v) <= bound) || math.Abs(v-cov.Row(j)[i]) > 1e-9*bound {
					t.Fatalf("%v is no covariance at (%d, %d): %v", k, i, j, cov.Data)
				}
			}
		}
	})
}

// checkMessage wants an error to fit a few lines of a terminal, and to pass on
// none of the input's control characters.
func checkMessage(t *testing.T, err error) {
	t.Helper()
	text := err.Error()
	if len(text) > 800 || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		t.Fatalf("the error is unfit to print: %q", text)
	}
}
