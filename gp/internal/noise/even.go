package noise

import (
	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels"
)

// Even returns the scatter that is the same everywhere.
func Even(variance kernels.Param) Scatter { return even{newNumber(variance)} }

type even struct{ variance number }

func (e even) Requests() []param.Request {
	return e.variance.request(nil, "noise_var", param.NoiseVariance)
}

func (e even) At(values, _ []float64) float64 { return e.variance.at(values, 0) }

func (e even) Contract(grad, values, _ []float64, weight float64) {
	if e.variance.learned {
		grad[0] += weight * values[0]
	}
}

func (even) AddSlope(_, _, _ []float64, _ float64) {}
