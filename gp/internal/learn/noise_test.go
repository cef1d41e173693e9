package learn

import (
	"context"
	"math"
	"testing"

	"github.com/krige/krige/gp/internal/param"
	"github.com/krige/krige/kernels/eval"
)

// A parabola is an objective in one real value, whose top is at 3.
type parabola struct{}

func (parabola) Flops() float64 { return 1 }

func (parabola) Eval(_ context.Context, grad, values []float64) (float64, error) {
	grad[0] = 3 - values[0]
	return -grad[0] * grad[0] / 2, nil
}

func TestNoiseShapeIsAlwaysShrunk(t *testing.T) {
	x, y := synthetic(9, 1, 0.1, wave(5))
	p := newProblem(t, "se(variance=1, length=1)", x, y)
	p.Noise = []param.Request{{Name: "noise_var.shape[1]", Kind: param.NoiseShape, Width: 2}}
	p.Objective = func([]int) (Objective, error) { return parabola{}, nil }
	for _, p.Bayes = range []bool{false, true} {
		// The precisions are 1 and ¼.
		got, want := maximize(t, p), 3/1.25
		checkValues(t, []float64{got.Values[0], -got.Modes[0].LogLikelihood}, []float64{want, (3 - want) * (3 - want) / 2}, 0.01)
	}
}

func TestOwnPriorReplacesTheDefault(t *testing.T) {
	x, y := synthetic(9, 1, 0.1, wave(5))
	p := newProblem(t, "se(variance=1, length=1)", x, y)
	p.Noise = []param.Request{{Name: "yerr_scale", Kind: param.BarScale}}
	p.Objective = bowl{top: []float64{8}, curvature: 1, calls: new(int)}.objective
	p.Bayes, p.Priors = true, map[string]param.LogNormal{"yerr_scale": {Median: 2, Sigma: 1}}
	checkValues(t, maximize(t, p).Values, []float64{4}, 0.002)
}

func TestEachLevelsNoiseHasItsOwnScale(t *testing.T) {
	x, y := synthetic(40, 2, 1, wave(5))
	for i := 0; i < len(y); i += 2 {
		x.Row(i)[1], x.Row(i + 1)[1], y[i+1] = 0, 1, 1e6*y[i]
	}
	p := newProblemOn(t, "se(variance=1, length=1)", x, []eval.Column{{}, {Kind: eval.Category, Levels: 2}}, y)
	p.Noise = []param.Request{{Name: "noise_var[1]", Kind: param.NoiseVariance}, {Name: "noise_var[2]", Kind: param.NoiseVariance}}
	v := newSpace(p).vector
	if ratio := v.Value(1).Usual / v.Value(0).Usual; math.Abs(ratio/1e12-1) > 1e-9 {
		t.Errorf("the starts differ by a factor of %v", ratio)
	}
}
