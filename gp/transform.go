package gp

import (
	"math"

	"github.com/krige/krige/linalg/packed"
)

// A Transform says whether the process models y or its logarithm. Left out, it
// is chosen along with the kernel, and is otherwise [NoTransform].
type Transform string

// The transforms.
const (
	NoTransform Transform = "none"

	// Log models ln y. The kernel, the mean and the noise are in those units, and
	// an error bar becomes bar/y. Predictions and the log likelihood are of y.
	// With f the process and n the noise variance, the function is exp(f + n/2),
	// which is what observations average to.
	Log Transform = "log"
)

// transform sets Y and YErr of t, for the rows of d from a given one on.
func (t *table) transform(d *Data, from int) error {
	if !t.log {
		t.Data = *d
		return nil
	}
	t.X, t.Y = d.X, packed.Lengthen(t.Y, d.X.Rows)
	if d.YErr != nil {
		if t.YErr = packed.Lengthen(t.YErr, d.X.Rows); t.YErr == nil {
			t.YErr = []float64{}
		}
	}
	for i := from; i < d.X.Rows; i++ {
		if d.Y[i] <= 0 {
			return rowError(i-from, "y is %v, but must be positive under a logarithm", d.Y[i])
		}
		t.Y[i] = math.Log(d.Y[i])
		t.logJacobian -= t.Y[i]
		if d.YErr != nil {
			t.YErr[i] = d.YErr[i] / d.Y[i]
			if err := checkBar(i-from, t.YErr[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// logNormalMoments returns the mean and variance of exp(z), given those of a normal z.
func logNormalMoments(m, v float64) (mean, variance float64) {
	mean = math.Exp(m + v/2)
	return mean, mean * mean * math.Expm1(v)
}
