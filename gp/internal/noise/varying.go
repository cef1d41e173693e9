package noise

import (
	"fmt"
	"math"

	"github.com/krige/krige/gp/internal/param"
)

// A Span is the range of one input over which noise may vary.
type Span struct {
	Input  int
	Lo, Hi float64
}

// Varying returns base times exp g(x), where g is a sum of half-waves of cosine
// along each span:
//
//	g(x) = Σ Σ wᵢⱼ cos(π j (xᵢ − Loᵢ)/(Hiᵢ − Loᵢ))
//
// These level off at the ends, so g stays smooth when it is held constant beyond
// them. The priors of the weights shrink with j, which keeps g smooth within.
func Varying(base Scatter, spans []Span) Scatter {
	waves := 1
	if len(spans) <= 2 {
		waves = mostWaves / max(1, len(spans))
	}
	return &varying{base: base, first: len(base.Requests()), spans: spans, waves: waves}
}

// mostWaves is the number of weights for one input, which two inputs share.
const mostWaves = 6

type varying struct {
	base  Scatter
	first int // the place of the first weight, after the values of base
	spans []Span
	waves int // for each span
}

func (v *varying) Requests() []param.Request {
	const firstWidth = 1.5 // lets the sd of the noise change some twentyfold along an input
	requests := v.base.Requests()
	for k := range v.waves * len(v.spans) {
		requests = append(requests, param.Request{
			Name: fmt.Sprintf("noise_var.shape[%d]", k+1), Kind: param.NoiseShape,
			Width: firstWidth / float64(1+k%v.waves) / math.Sqrt(float64(len(v.spans))),
		})
	}
	return requests
}

// phase returns the angle of the first half-wave, from 0 to π.
func (s *Span) phase(x []float64) float64 {
	return math.Pi * min(max((x[s.Input]/2-s.Lo/2)/(s.Hi/2-s.Lo/2), 0), 1)
}

// eachWave calls visit with the place of each weight, and its cosine at x.
func (v *varying) eachWave(x []float64, visit func(place int, cos float64)) {
	for i := range v.spans {
		first := math.Cos(v.spans[i].phase(x))
		before, cos := 1.0, first
		for j := range v.waves {
			visit(v.first+i*v.waves+j, cos)
			before, cos = cos, 2*first*cos-before
		}
	}
}

// factor returns exp g(x).
func (v *varying) factor(values, x []float64) float64 {
	g := 0.0
	v.eachWave(x, func(place int, cos float64) { g += values[place] * cos })
	return math.Exp(g)
}

func (v *varying) At(values, x []float64) float64 { return v.base.At(values, x) * v.factor(values, x) }

func (v *varying) Contract(grad, values, x []float64, weight float64) {
	weight *= v.factor(values, x)
	v.base.Contract(grad, values, x, weight)
	weight *= v.base.At(values, x)
	v.eachWave(x, func(place int, cos float64) { grad[place] += weight * cos })
}

func (v *varying) AddSlope(dst, values, x []float64, weight float64) {
	weight *= v.factor(values, x)
	v.base.AddSlope(dst, values, x, weight)
	weight *= v.base.At(values, x)
	for i, s := range v.spans {
		phase := s.phase(x)
		for j, w := range values[v.first+i*v.waves:][:v.waves] {
			order := float64(j + 1)
			dst[s.Input] -= weight * w * order * math.Sin(order*phase) * math.Pi / (s.Hi - s.Lo)
		}
	}
}
