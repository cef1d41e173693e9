package optimize_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/gp/optimize"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

func costly(x []float64) float64 { return math.Sin(3*x[0]) + x[0]*x[0] - 0.7*x[0] }

func ExampleMinimize() {
	params := []optimize.Param{{Lo: -1, Hi: 2}}
	best, err := optimize.Minimize(context.Background(), costly, params, 15, optimize.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the least is %.2f, at %.2f\n", best.Y, best.X[0])
	// Output: the least is -0.50, at -0.36
}

// With a model of your own: try the point that is suggested, add the outcome to
// the model, and repeat.
func ExampleSuggest() {
	ctx := context.Background()
	data := gp.Data{X: linalg.Column([]float64{-0.9, 1.1}), Y: []float64{costly([]float64{-0.9}), costly([]float64{1.1})}}
	model, err := gp.Fit(ctx, data, gp.Config{
		Kernel:   kernels.Matern52{Variance: kernels.Fixed(1), Length: kernels.Fixed(0.7)},
		NoiseVar: kernels.Fixed(1e-6),
	})
	if err != nil {
		log.Fatal(err)
	}
	best := optimize.Trial{Y: math.Inf(1)}
	for range 10 {
		next, err := optimize.Suggest(ctx, model, optimize.Request{Space: []optimize.Param{{Lo: -1, Hi: 2}}})
		if err != nil {
			log.Fatal(err)
		}
		x := next[0].X
		y := costly(x)
		if err := model.Add(gp.Data{X: linalg.Column(x), Y: []float64{y}}); err != nil {
			log.Fatal(err)
		}
		if y < best.Y {
			best = optimize.Trial{X: x, Y: y}
		}
	}
	fmt.Printf("the least is %.2f, at %.2f\n", best.Y, best.X[0])
	// Output: the least is -0.50, at -0.36
}

// A synthetic service is tuned by load tests, four at a time. They are noisy, and
// some settings run out of memory.
func Example_service() {
	codecs := []string{"none", "snappy", "zstd"}
	params := []optimize.Param{
		{Lo: 1, Hi: 64, Integer: true}, // workers
		{Lo: 1e-4, Hi: 1, Log: true},   // seconds to gather a batch
		{Lo: 0, Hi: 8},                 // gigabytes of cache
		{Choices: len(codecs)},
	}
	// The latency is least, 10 ms, with 16 workers, 0.01 s, 4 GB and snappy.
	latency := func(x []float64) float64 {
		load, wait, cache, codec := x[0]/16, math.Log10(x[1]/0.01), x[2]-4, int(x[3])
		return 2*(load+1/load) + wait*wait + cache*cache/4 + []float64{9, 6, 8}[codec]
	}
	noise := rand.New(rand.NewPCG(1, 2))
	loadTest := func(x []float64) optimize.Trial {
		if x[0]/8+x[2] > 11 {
			return optimize.Trial{X: x, Failed: true}
		}
		return optimize.Trial{X: x, Y: latency(x) + 0.2*noise.NormFloat64()}
	}

	ctx := context.Background()
	tuner, err := optimize.New(params, optimize.Options{Seed: 1, Noisy: true})
	if err != nil {
		log.Fatal(err)
	}
	for range 15 {
		var batch [4][]float64
		for i := range batch {
			if batch[i], err = tuner.Ask(ctx); err != nil {
				log.Fatal(err)
			}
		}
		for _, x := range batch {
			if err := tuner.Tell(loadTest(x)); err != nil {
				log.Fatal(err)
			}
		}
	}
	best, err := tuner.Best(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f ms with %s\n", latency(best.X), codecs[int(best.X[3])])
	// Output: 10 ms with snappy
}
