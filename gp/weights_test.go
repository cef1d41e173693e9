package gp_test

import (
	"math"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// evenMixture returns a model with a member of equal weight for each form. All
// have the noise 0.1, times the square of unit unless they model a logarithm.
func evenMixture(t *testing.T, d gp.Data, inputs []gp.Input, unit float64, forms ...gp.Form) *gp.Model {
	s := gp.Snapshot{Data: d, Config: gp.Config{Inputs: inputs, Outliers: gp.NoOutliers}}
	for _, form := range forms {
		variance := unit * unit
		if form.Transform == gp.Log {
			variance = 1
		}
		form.Kernel = kernels.SquaredExp{Variance: kernels.Fixed(variance), Length: kernels.Fixed(1)}
		noises := 1
		if inputs != nil {
			noises = inputs[1].Levels
		}
		s.Members = append(s.Members, gp.Member{Form: form, Weight: 1, Values: slices.Repeat([]float64{0.1 * variance}, noises)})
		s.Alternatives = append(s.Alternatives, gp.Alternative{Form: form, Weight: 0.5})
	}
	m, err := gp.Restore(t.Context(), s)
	must(t, err)
	return m
}

var (
	constantForm = gp.Form{Mean: gp.Constant, Transform: gp.NoTransform}
	linearForm   = gp.Form{Mean: gp.Linear, Transform: gp.NoTransform}
	loggedForm   = gp.Form{Mean: gp.Constant, Transform: gp.Log}
)

// The last row sets the scale of the linear mean, so removing it changes that.
func TestRemoveDividesWeightsByTheDensityOfTheRow(t *testing.T) {
	m := evenMixture(t, series([]float64{0, 1, 2, 3, 30}, []float64{1, 2, 1.5, 3, 4}), nil, 1, constantForm, linearForm)
	must(t, m.Remove(4))
	members, weights := m.Members()
	for k, member := range members {
		p, err := member.Predictions(t.Context(), linalg.Column([]float64{30}), nil)
		must(t, err)
		weights[k] *= math.Exp(p[0].Observation.LogDensity(4))
	}
	near(t, "the odds with the row", weights[0]/weights[1], 1, 1e-12)
}

func TestWeightsIgnoreUnitsWhenALevelGoes(t *testing.T) {
	x := linalg.Matrix{Rows: 5, Cols: 2, Stride: 2, Data: []float64{0, 0, 1, 0, 2, 0, 3, 0, 4, 1}}
	var weights [2][]float64
	for i, unit := range []float64{1, 1000} {
		d := gp.Data{X: x, Y: []float64{unit, 2 * unit, 1.5 * unit, 3 * unit, 4 * unit}}
		m := evenMixture(t, d, []gp.Input{{}, {Kind: gp.Category, Levels: 2}}, unit, constantForm, loggedForm)
		must(t, m.Remove(4))
		_, weights[i] = m.Members()
	}
	allNear(t, weights[1], weights[0], 1e-12)
}

func TestLogarithmThatGaveWayIsNoAlternative(t *testing.T) {
	m := evenMixture(t, series([]float64{0, 1, 2}, []float64{1, 2, 1.5}), nil, 1, constantForm, loggedForm)
	must(t, m.Add(series([]float64{3}, []float64{-1})))
	if left := m.Alternatives(); len(left) != 1 || left[0].Transform == gp.Log {
		t.Errorf("the alternatives are %v", left)
	}
}
