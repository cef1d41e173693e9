package main

import (
	"math"
	"strings"
	"testing"
)

func TestScore(t *testing.T) {
	// Far from its row the model expects N(0, 2), so these lie 0 and 3 sd out.
	saveUnit(t, "t,v\n0,2\n")
	const rows = "t,v\n50,0\n60,4.242640687119285\n"
	sd := math.Sqrt2
	crps := func(z float64) float64 { // Gneiting and Raftery (2007), for a normal distribution
		return sd * (z*math.Erf(z/math.Sqrt2) + 2*math.Exp(-z*z/2)/math.Sqrt(2*math.Pi) - 1/math.SqrtPi)
	}
	got := decodeLines(t, krigeWith(t.Context(), rows, "score", "m", "-", "--json").stdout)[0]
	for name, want := range map[string]float64{
		"n": 2, "rmse": 3, "mae": 1.5 * sd, "covered": 0.5,
		"crps": (crps(0) + crps(3)) / 2, "log_density": -math.Log(4*math.Pi)/2 - 9.0/4,
	} {
		if v, _ := got[name].(float64); math.Abs(v-want) > 1e-14 {
			t.Errorf("%s is %v, want %v", name, got[name], want)
		}
	}
	wantText(t, krigeWith(t.Context(), rows, "score", "m", "-").stdout, "rmse         3\n", "covered      0.5\n")
	if r := krigeWith(t.Context(), "t,v\n", "score", "m", "-"); r.status != 1 || !strings.Contains(r.stderr, "no rows") {
		t.Errorf("an empty table gave %+v", r)
	}
}

func TestScoreOfAnImpossibleRowIsNull(t *testing.T) {
	saveUnit(t, "t,v\n0,2\n", "--transform", "log")
	wantText(t, krigeWith(t.Context(), "t,v\n1,-1\n", "score", "m", "-", "--json").stdout, `"log_density":null,"covered":0`)
}

func TestBands(t *testing.T) {
	const z = 1.959963984540054 // the 97.5% quantile of the standard normal
	saveUnit(t, "t,v\n0,1\n", "--transform", "log")
	// Far from the row, ln y's function is N(0, 1) and its noise has variance 1.
	text := mustRun(t, "predict", "m", "--grid", "99", "--with", "bands")
	wantNumbers(t, text, "mean", math.E)
	wantNumbers(t, text, "lower", math.Exp(0.5-z))
	wantNumbers(t, text, "upper", math.Exp(0.5+z))
	wantNumbers(t, text, "lower_obs", math.Exp(-z*math.Sqrt2))
	wantNumbers(t, mustRun(t, "predict", "m", "--loo", "--with", "bands"), "upper_obs", math.Exp(z*math.Sqrt2))
}
