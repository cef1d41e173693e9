package gp_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// With nothing given, Fit chooses the kernel and learns the noise. The readings
// are synthetic: 20 + 5 sin(hour), with noise of sd 0.5.
func ExampleFit() {
	rng := rand.New(rand.NewPCG(1, 2))
	hour, reading := make([]float64, 60), make([]float64, 60)
	for i := range hour {
		hour[i] = float64(i) / 10
		reading[i] = 20 + 5*math.Sin(hour[i]) + 0.5*rng.NormFloat64()
	}
	ctx := context.Background()
	model, err := gp.Fit(ctx, gp.Data{X: linalg.Column(hour), Y: reading}, gp.Config{})
	if err != nil {
		log.Fatal(err)
	}
	when := []float64{1.5, 4.5}
	predictions, err := model.Predictions(ctx, linalg.Column(when), nil)
	if err != nil {
		log.Fatal(err)
	}
	for i, p := range predictions {
		lower, upper := p.Observation.Quantile(0.025), p.Observation.Quantile(0.975)
		fmt.Printf("hour %.1f: 95%% of new readings lie from %.0f to %.0f\n", when[i], lower, upper)
	}
	// Output:
	// hour 1.5: 95% of new readings lie from 24 to 26
	// hour 4.5: 95% of new readings lie from 14 to 16
}

// A synthetic light curve with a gap between seasons, and every value given.
func Example_lightCurve() {
	day := []float64{0, 21, 48, 75, 110, 370, 395, 431, 460}
	mag := []float64{18.1, 18.0, 17.8, 17.7, 17.75, 18.4, 18.5, 18.45, 18.3}
	model, err := gp.Fit(context.Background(), gp.Data{X: linalg.Column(day), Y: mag}, gp.Config{
		Kernel:   kernels.SquaredExp{Variance: kernels.Fixed(0.27), Length: kernels.Fixed(140)},
		Mean:     gp.Median,
		NoiseVar: kernels.Fixed(0.01),
	})
	if err != nil {
		log.Fatal(err)
	}
	when := []float64{60, 240, 1000}
	mean, variance := make([]float64, len(when)), make([]float64, len(when))
	if err := model.Predict(mean, variance, linalg.Column(when)); err != nil {
		log.Fatal(err)
	}
	for i, t := range when {
		fmt.Printf("day %4.0f: %.2f ± %.2f\n", t, mean[i], math.Sqrt(variance[i]))
	}
	// Output:
	// day   60: 17.81 ± 0.05
	// day  240: 18.03 ± 0.21
	// day 1000: 18.10 ± 0.52
}

// Williams and Rasmussen's kernel learns a length for each input, and so finds
// out which matter. In these synthetic data the first bends y, the second tilts
// it, and the third does nothing.
func Example_severalInputs() {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := linalg.NewMatrix(80, 3), make([]float64, 80)
	for i := range y {
		row := x.Row(i)
		row[0], row[1], row[2] = 4*rng.Float64(), 4*rng.Float64(), 4*rng.Float64()
		y[i] = math.Sin(2*row[0]) + row[1]/2 + 0.1*rng.NormFloat64()
	}
	model, err := gp.Fit(context.Background(), gp.Data{X: x, Y: y}, gp.Config{
		Kernel: kernels.Sum(kernels.SquaredExp{}, kernels.Constant{}, kernels.Linear{}, kernels.White{}),
		Effort: gp.SingleStart,
	})
	if err != nil {
		log.Fatal(err)
	}
	for input, length := range model.Terms()[0].(kernels.SquaredExp).Length.Values() {
		fmt.Printf("input %d bends y within its range: %v\n", input, length < 4)
	}
	fmt.Printf("noise sd %.1f\n", math.Sqrt(model.NoiseVar()))
	// Output:
	// input 0 bends y within its range: true
	// input 1 bends y within its range: false
	// input 2 bends y within its range: false
	// noise sd 0.1
}

// The Cauchy kernel 1/(1 + r²), as a kernel of your own. Its variance and length
// are learned like any other's.
func Example_ownKernel() {
	cauchy := kernels.Radial{Profile: func(k, slope, r2 []float64) {
		for i, r := range r2 {
			k[i] = 1 / (1 + r)
			slope[i] = -k[i] * k[i]
		}
	}}
	x := []float64{0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4}
	y := make([]float64, len(x))
	for i := range x {
		y[i] = math.Sin(x[i])
	}
	model, err := gp.Fit(context.Background(), gp.Data{X: linalg.Column(x), Y: y}, gp.Config{
		Kernel: cauchy, NoiseVar: kernels.Fixed(1e-6),
	})
	if err != nil {
		log.Fatal(err)
	}
	mean, _, err := model.At(1.25)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("predicted %.2f, true %.2f\n", mean, math.Sin(1.25))
	// Output: predicted 0.95, true 0.95
}

// A service predicts from one model on any number of goroutines. To take in a
// reading, its one writer changes a clone and then swaps the pointer.
func ExampleModel_Clone() {
	model, err := gp.Fit(context.Background(), gp.Data{X: linalg.Column([]float64{0, 1}), Y: []float64{1, 2}}, gp.Config{
		Kernel:   kernels.Matern32{Variance: kernels.Fixed(4), Length: kernels.Fixed(1)},
		NoiseVar: kernels.Fixed(1e-4),
	})
	if err != nil {
		log.Fatal(err)
	}
	var current atomic.Pointer[gp.Model]
	current.Store(model)
	inUse := current.Load() // by a request that is under way

	next := current.Load().Clone()
	if err := next.Add(gp.Data{X: linalg.Column([]float64{20}), Y: []float64{5}}); err != nil {
		log.Fatal(err)
	}
	current.Store(next)

	for _, m := range []*gp.Model{inUse, current.Load()} {
		mean, _, err := m.At(20)
		if err != nil {
			log.Fatal(err)
		}
		rows, _ := m.Dims()
		fmt.Printf("%d rows: %.1f\n", rows, mean)
	}
	// Output:
	// 2 rows: 1.5
	// 3 rows: 5.0
}
