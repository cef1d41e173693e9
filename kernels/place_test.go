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

func TestEmbed(t *testing.T) {
	r := func(lengths ...float64) reference {
		return stationary(1, func(r float64) float64 { return r }, lengths...)
	}
	for text, want := range map[string]reference{
		"matern32(length=[2, 0.5])":                                     r(2, 0.5),
		"se(length=[2, 0.5], angle=30) + nugget + linear":               r(2, 0.5).turned(30),
		"se(length=300, sphere)":                                        r(300).onEarth(),
		"se(length=2, inputs=2) * rq(length=4, inputs=1)":               r(4, 2),
		"se(variance=3, length=1) + se(variance=1, length=0.2)":         r(1 / math.Sqrt(0.75+0.25*25)),
		"cycle(period=2, harmonics=1, inputs=1) + constant(variance=9)": func(a, b []float64) float64 { return 2 * math.Abs(math.Sin(math.Pi*(a[0]-b[0])/2)) },
		"linear": r(1),
	} {
		x := random(1, 70, 2)
		got := compile(t, parse(t, text), 2).Embed(x)
		for i := range x.Rows {
			checkValue(t, text, distance(got.Row(i), got.Row(3), 1), want(x.Row(i), x.Row(3)))
		}
	}
}

func TestEmbedSetsLevelsApart(t *testing.T) {
	x := places(1, 0, 1, 1, 3, 1)
	got := withLevels(t, "se(length=2) * category(correlation=-0.5)", 2).Embed(x)
	checkValue(t, "between levels", se(distance(got.Row(0), got.Row(1), 1)), 0.5)
	checkValue(t, "within a level", distance(got.Row(1), got.Row(2), 1), 1)
}
