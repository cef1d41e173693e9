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

func periodicDemo(ctx context.Context, s *show) error {
	const span, noiseSD = 10, 0.3
	truth := func(x float64) float64 { return math.Sin(x) + math.Cos(x)*math.Cos(x) }
	rng := rand.New(rand.NewPCG(1, 1))
	observe := func(n int) gp.Data {
		x, y := make([]float64, n), make([]float64, n)
		for i := range x {
			x[i] = span * (float64(i) + rng.Float64()) / float64(n) // one in each nth of the span
			y[i] = truth(x[i]) + noiseSD*rng.NormFloat64()
		}
		return gp.Data{X: linalg.Column(x), Y: y}
	}
	draw := func(m *gp.Model, title string) error {
		return s.draw(m, plot.Options{Title: title, X: []plot.Axis{{Hi: span}}, Reference: truth}, 20)
	}

	s.sayf("Synthetic data: the reference curve sin x + cos² x, with noise of sd %g.", noiseSD)
	s.sayf("Kernel periodic(variance=1.21, length=1, period=2π), zero as mean.")
	m, err := gp.Fit(ctx, observe(0), gp.Config{
		Kernel:   kernels.Periodic{Variance: kernels.Fixed(1.21), Length: kernels.Fixed(1), Period: kernels.Fixed(2 * math.Pi)},
		Mean:     gp.Zero,
		NoiseVar: kernels.Fixed(noiseSD * noiseSD),
	})
	if err != nil {
		return err
	}
	if err := draw(m, "1. The prior, beside the true curve sin x + cos² x"); err != nil {
		return err
	}
	for _, title := range []string{"2. The posterior after 10 synthetic points", "3. After 10 more are added"} {
		if err := m.Add(observe(10)); err != nil {
			return err
		}
		if err := draw(m, title); err != nil {
			return err
		}
	}

	s.sayf("With the given values the log likelihood is %.1f. Now none is given.", m.LogLikelihood())
	if m, err = s.fit(ctx, m.Data(), gp.Config{Kernel: kernels.Periodic{}, Mean: gp.Zero}); err != nil {
		return err
	}
	if err := draw(m, "4. The same 20 points, with kernel and noise learned"); err != nil {
		return err
	}
	s.sayf("The true period is 2π = %.3f, and the true noise sd %g. Learned:", 2*math.Pi, noiseSD)
	return s.sayLearned(m, "x", "y", false)
}
