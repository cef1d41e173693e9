package noise

import (
	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels"
)

// Even returns the scatter that is the same everywhere.
func Even(variance kernels.Param) Scatter {
	if variance.IsFixed() {
		return givenEven(variance.Values()[0])
	}
	return learnedEven{variance}
}

type givenEven float64

func (givenEven) Requests() []param.Request             { return nil }
func (e givenEven) At(_, _ []float64) float64           { return float64(e) }
func (givenEven) Contract(_, _, _ []float64, _ float64) {}
func (givenEven) AddSlope(_, _, _ []float64, _ float64) {}

type learnedEven struct{ asked kernels.Param }

func (e learnedEven) Requests() []param.Request {
	return []param.Request{{Name: "noise_var", Kind: param.NoiseVariance, Given: e.asked}}
}

func (learnedEven) At(values, _ []float64) float64 { return values[0] }

func (learnedEven) Contract(grad, values, _ []float64, weight float64) { grad[0] += weight * values[0] }

func (learnedEven) AddSlope(_, _, _ []float64, _ float64) {}
