package kernels_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

func places(coordinates ...float64) linalg.Matrix {
	return linalg.Matrix{Rows: len(coordinates) / 2, Cols: 2, Stride: 2, Data: coordinates}
}

func TestSphereSpansTheEarth(t *testing.T) {
	x := places(0, 0, 179.9, 10, -179.9, 10, 77, 90, -3, -89.5, 359, -35, -720, 1)
	checkCov(t, parse(t, "matern12(variance=2, length=5000, sphere)"), stationary(2, matern12, 5000).onEarth(), x, x)
}

func TestEverySpellingOfAPlaceIsTheSame(t *testing.T) {
	k := parse(t, "nugget(variance=1) + matern12(variance=2, length=500, sphere)")
	a := places(180, 10, 200.1, -35, 0.123456, 4, 77, 90, 359.7, 0)
	b := places(-180, 10, -159.9, -35, -719.876544, 4, -5, 90, -0.3, 0)
	got, want := cov(t, k, a, b), cov(t, k, b, b)
	if !slices.Equal(got.Data, want.Data) || got.Data[0] != 3 {
		t.Errorf("got %v, want %v", got.Data, want.Data)
	}
}

func TestLatitudePastAPole(t *testing.T) {
	x := places(10, 90, 20, 120)
	err := kernels.Cov(linalg.NewMatrix(2, 2), parse(t, "se(variance=1, length=1, sphere)"), x, x)
	if err == nil || !strings.Contains(err.Error(), "row 2, input 2: the latitude 120") {
		t.Errorf("got the error %v", err)
	}
}

func TestNuggetTellsAnyTwoNumbersApart(t *testing.T) {
	x := places(0, 1, 5e-324, 1, 0, math.Nextafter(1, 2), math.MaxFloat64, 1, -math.MaxFloat64, 1, math.Copysign(0, -1), 1)
	got := cov(t, parse(t, "nugget(variance=0.3)"), x, x)
	for i := range x.Rows {
		for j, v := range got.Row(i) {
			if same := slices.Equal(x.Row(i), x.Row(j)); same && v != 0.3 || !same && v != 0 {
				t.Errorf("k(%v, %v) = %v", x.Row(i), x.Row(j), v)
			}
		}
	}
	if k, grad, slope := atPair(t, parse(t, "nugget(variance=~2)"), 1, 1); k != 2 || grad[0] != 2 || slope != 0 {
		t.Errorf("k = %v, gradient %v, slope %v", k, grad, slope)
	}
}
