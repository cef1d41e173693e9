package noise

import (
	"fmt"

	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels"
)

// ByLevel returns the scatter that learns a variance for each level of an input.
// A start or a range in asked holds for all of them.
func ByLevel(input, levels int, asked kernels.Param) Scatter { return &byLevel{input, levels, asked} }

type byLevel struct {
	input, levels int
	asked         kernels.Param
}

func (b *byLevel) Requests() []param.Request {
	requests := make([]param.Request, b.levels)
	for i := range requests {
		requests[i] = param.Request{Name: fmt.Sprintf("noise_var[%d]", i+1), Kind: param.NoiseVariance, Given: b.asked}
	}
	return requests
}

func (b *byLevel) At(values, x []float64) float64 { return values[int(x[b.input])] }

func (b *byLevel) Contract(grad, values, x []float64, weight float64) {
	grad[int(x[b.input])] += weight * b.At(values, x)
}

func (*byLevel) AddSlope(_, _, _ []float64, _ float64) {}
