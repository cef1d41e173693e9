package fuzz_test

import (
	"math"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// A drafter makes the parts of a Config from a fuzzer's bytes.
type drafter struct {
	*source
	learns bool       // a value is not given
	tame   bool       // all values are, and none is 0
	inputs []gp.Input // if known, kernels that suit only some inputs are drafted too
}

func (d *drafter) value() float64 {
	v := math.Abs(d.float())
	d.tame = d.tame && v != 0 && tame(v)
	return v
}

func (d *drafter) param() kernels.Param {
	form := d.byte() % 8
	d.learns = d.learns || 3 <= form && form <= 5
	switch form {
	case 3:
		return kernels.Param{}
	case 4:
		return kernels.Start(d.value())
	case 5:
		a, b := d.value(), d.value()
		return kernels.Range(min(a, b), max(a, b))
	}
	return kernels.Fixed(d.value())
}

func (d *drafter) kernel() kernels.Kernel {
	switch d.byte() % 4 {
	case 1:
		return kernels.Sum(d.leaf(), d.leaf())
	case 2:
		return kernels.Product(d.leaf(), d.leaf())
	case 3:
		return kernels.Sum(d.leaf(), kernels.Product(d.leaf(), d.leaf()))
	}
	return d.leaf()
}

const leafKinds = 11

func (d *drafter) leaf() kernels.Kernel {
	if d.inputs != nil && d.byte()%2 == 1 {
		return d.specialLeaf()
	}
	switch kind, variance := d.byte()%leafKinds, d.param(); kind {
	case 0:
		return kernels.SquaredExp{Variance: variance, Length: d.param()}
	case 1:
		return kernels.Matern12{Variance: variance, Length: d.param()}
	case 2:
		return kernels.Matern32{Variance: variance, Length: d.param()}
	case 3:
		return kernels.Matern52{Variance: variance, Length: d.param()}
	case 4:
		return kernels.RationalQuadratic{Variance: variance, Length: d.param(), Alpha: d.param()}
	case 5:
		return kernels.Spherical{Variance: variance, Length: d.param()}
	case 6:
		return kernels.Periodic{Variance: variance, Length: d.param(), Period: d.param()}
	case 7:
		return kernels.Oscillator{Variance: variance, Period: d.param(), Quality: d.param(), Inputs: kernels.On(0)}
	case 8:
		return kernels.Linear{Variance: variance}
	case 9:
		return kernels.Polynomial{Variance: variance, Offset: d.param(), Degree: 2}
	default:
		return kernels.Constant{Variance: variance}
	}
}

func (d *drafter) specialLeaf() kernels.Kernel {
	switch kind, variance := d.byte()%6, d.param(); kind {
	case 0:
		return kernels.Cycle{Variance: variance, Period: d.param(), Decay: d.signed(), Harmonics: d.byte() % 8, Inputs: kernels.On(0)}
	case 1:
		return kernels.Nugget{Variance: variance}
	case 2:
		return kernels.Category{Variance: variance, Scale: d.param(), Correlation: d.signed()}
	case 3:
		return kernels.Matern32{Variance: variance, Length: kernels.Fixed(d.value(), d.value()), Angle: d.signed()}
	case 4:
		return kernels.SquaredExp{Variance: variance, Rotated: true}
	default:
		return kernels.Matern12{Variance: variance, Length: d.param(), Sphere: true}
	}
}

// signed is param for a value that may be negative.
func (d *drafter) signed() kernels.Param {
	if d.byte()%2 == 1 {
		return kernels.Param{}
	}
	return kernels.Fixed(d.float() / 4)
}

// oneOf returns the option that the next byte picks.
func oneOf[T any](s *source, options ...T) T { return options[s.byte()%len(options)] }

var (
	number   = gp.Input{}
	drift    = gp.Input{Kind: gp.Drift}
	category = gp.Input{Kind: gp.Category}
	lon, lat = gp.Input{Name: "lon"}, gp.Input{Name: "lat"}

	layouts = [][]gp.Input{
		{number}, {number, number}, {lon, lat}, {number, drift}, {number, category},
		{category}, {lat, category, lon, drift}, {category, number, category}, {lon, lat, number},
	}
)

// config drafts every field. Bytes of 0 give the defaults, with little effort.
func (d *drafter) config() gp.Config {
	d.inputs = oneOf(d.source, layouts...)
	cfg := gp.Config{
		Inputs:       d.inputs,
		Mean:         oneOf[gp.Mean](d.source, nil, gp.Constant, gp.Linear, gp.Average, gp.Median, gp.Zero, gp.Level(3)),
		Transform:    oneOf(d.source, "", gp.NoTransform, gp.Log),
		VaryingNoise: oneOf(d.source, false, false, false, true),
		Outliers:     oneOf(d.source, "", gp.FindOutliers, gp.NoOutliers),
		Estimate:     oneOf(d.source, gp.Bayes, gp.Bayes, gp.MaxLikelihood),
		Neighbours:   oneOf(d.source, 0, 0, 0, 0, 0, 1, 4, math.MaxInt),
		Effort:       oneOf(d.source, 0.01, gp.SingleStart),
	}
	given := d.byte()
	if given&1 != 0 {
		cfg.Kernel = d.kernel()
	}
	if given&2 != 0 {
		cfg.NoiseVar = d.param()
	}
	if given&12 == 12 {
		cfg.YErrScale = d.param()
	}
	if given&48 == 48 {
		cfg.Priors = map[string]gp.LogNormal{oneOf(d.source, "noise_var", "se.variance"): {Median: d.value(), Sigma: d.value()}}
	}
	return cfg
}

// A reader makes rows for some inputs from a fuzzer's bytes.
type reader struct {
	inputs []gp.Input
	x, y   *source
	shape  func(x, noise float64) float64 // gives y from the first input
	bars   bool
}

var shapes = []func(x, noise float64) float64{
	func(_, noise float64) float64 { return noise },
	func(x, noise float64) float64 { return math.Sin(2*x) + noise/16 },
	func(x, noise float64) float64 { return math.Exp(2*math.Sin(x) + noise/4) },
	func(_, noise float64) float64 { return math.Abs(noise) },
}

func (r *reader) points(rows int) linalg.Matrix {
	x := matrixOf(rows, len(r.inputs), r.x.float)
	for i, v := range x.Data {
		switch r.inputs[i%x.Cols] {
		case category:
			x.Data[i] = math.Mod(math.Floor(math.Abs(1.5*v)), 7)
		case lon:
			x.Data[i] = 180 + 4*v // astride the date line
		}
	}
	return x
}

func (r *reader) rows(count int) gp.Data {
	d := gp.Data{X: r.points(count), Y: make([]float64, count)}
	for i := range d.Y {
		d.Y[i] = r.shape(d.X.Row(i)[0], r.y.float())
	}
	if r.bars {
		d.YErr = matrixOf(count, 1, func() float64 { return math.Abs(r.y.float()) / 16 }).Data
	}
	return d
}
