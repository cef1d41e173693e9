package mean

import (
	"cmp"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/linalg"
)

// Intercept is the function 1.
var Intercept Function = intercept{}

type intercept struct{}

func (intercept) At([]float64) float64               { return 1 }
func (intercept) AddSlope(_, _ []float64, _ float64) {}
func (intercept) Term() Term                         { return Term{Input: -1, Level: -1, Scale: 1} }

// Slope returns the function that rises with one input of x.
//
// Far from their origin, as Unix times are, inputs would be collinear with the
// intercept. With the middle value as the origin, an input that never varies
// comes out as exactly 0, and a far row does not take the digits of the others.
func Slope(x linalg.Matrix, input int) Function {
	if x.Rows == 0 {
		return &slope{input, 0, 1}
	}
	column, half := x.Col(input), x.Rows/2
	order.Select(column, half)
	origin := column[half]
	reach := max(origin-slices.Min(column[:half+1]), slices.Max(column[half:])-origin)
	return &slope{input, origin, cmp.Or(reach, 1)}
}

type slope struct {
	input         int
	origin, scale float64
}

func (s *slope) At(x []float64) float64                    { return (x[s.input] - s.origin) / s.scale }
func (s *slope) AddSlope(dst, _ []float64, weight float64) { dst[s.input] += weight / s.scale }
func (s *slope) Term() Term                                { return Term{s.input, -1, s.origin, s.scale} }

// Contrast returns the function that is 1 where an input has a level, and 0
// elsewhere.
func Contrast(input, level int) Function { return contrast{input, level} }

type contrast struct{ input, level int }

func (c contrast) At(x []float64) float64 {
	if x[c.input] == float64(c.level) {
		return 1
	}
	return 0
}

func (contrast) AddSlope(_, _ []float64, _ float64) {}
func (c contrast) Term() Term                       { return Term{Input: c.input, Level: c.level, Scale: 1} }
