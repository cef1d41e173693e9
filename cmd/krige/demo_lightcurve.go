package main

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/plot"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

func lightCurveDemo(ctx context.Context, s *show) error {
	const noiseVar = 0.01
	kernel := kernels.SquaredExp{Variance: kernels.Fixed(0.27), Length: kernels.Fixed(140)}
	s.sayf("Kernel %v, noise variance %g, the median as mean.", kernel, noiseVar)
	m, err := s.fit(ctx, flareStar(math.Sqrt(noiseVar)),
		gp.Config{Kernel: kernel, Mean: gp.Median, NoiseVar: kernels.Fixed(noiseVar)})
	if err != nil {
		return err
	}
	err = s.draw(m, plot.Options{
		Title:    "A flare star (synthetic light curve)",
		X:        []plot.Axis{{Label: "modified Julian date"}},
		YLabel:   "magnitude",
		ReverseY: true,
	}, 24)
	s.sayf("The band widens between the seasons in which the star was seen.")
	s.sayf("Next: krige demo periodic, krige demo co2, krige help fit.")
	return err
}

// flareStar makes up five seasons of a survey's magnitudes for a star that
// drifts slowly near 18, and that flares on a few of the nights.
func flareStar(noiseSD float64) gp.Data {
	const (
		firstNight     = 55000
		seasons        = 5
		nights         = 14  // in a season
		seasonLength   = 130 // days
		exposures      = 3   // in a night
		exposureStep   = 0.007
		nightsPerFlare = 25
	)
	rng := rand.New(rand.NewPCG(18, 140))
	var times, magnitudes []float64
	for i := range seasons * nights {
		night := math.Floor(365.25*float64(i/nights) + seasonLength*(float64(i%nights)+rng.Float64())/nights)
		quiet := 18 + 0.42*math.Sin(night/108+2.4) + 0.2*math.Sin(night/260)
		flare := 0.0 // in units of the quiet star's light
		if i%nightsPerFlare == nights/2 {
			flare = 0.9 + 0.5*rng.Float64()
		}
		for e := range exposures {
			light := 1 + flare*math.Exp(-float64(e)) // a flare fades within the hour
			times = append(times, firstNight+night+exposureStep*float64(e))
			magnitudes = append(magnitudes, quiet-2.5*math.Log10(light)+noiseSD*rng.NormFloat64())
		}
	}
	return gp.Data{X: linalg.Column(times), Y: magnitudes}
}
