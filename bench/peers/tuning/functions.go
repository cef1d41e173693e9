package main

import (
	"math"

	"github.com/krige/krige/gp/optimize"
)

// A function is a test problem whose least value is known.
type function struct {
	name    string
	space   []optimize.Param
	value   func(x []float64) float64
	least   float64
	budgets []int // the numbers of trials after which regret is reported, ascending
}

// functions are the usual tests of global optimisation, and a synthetic service.
// No box is centred on its minimum, which would reward a first trial in the middle.
var functions = []function{
	{"Branin", []optimize.Param{{Lo: -5, Hi: 10}, {Lo: 0, Hi: 15}}, branin, 5 / (4 * math.Pi), []int{30}},
	hartmann6,
	{"Hartmann-3", cube(3, 0, 1), hartmann(
		[4][]float64{{3, 10, 30}, {0.1, 10, 35}, {3, 10, 30}, {0.1, 10, 35}},
		[4][]float64{{3689, 1170, 2673}, {4699, 4387, 7470}, {1091, 8732, 5547}, {381, 5743, 8828}},
	), -3.8627797873327, []int{30}},
	{"Goldstein-Price", cube(2, -2, 2), goldsteinPrice, 3, []int{30}},
	{"Levy-3", cube(3, -6, 14), levy, 0, []int{30}},
	{"Rosenbrock-4", cube(4, -2, 2), rosenbrock, 0, []int{40}},
	{"Ackley-4", cube(4, -5, 10), ackley, 0, []int{40}},
	{"Service", []optimize.Param{
		{Lo: 1, Hi: 64, Integer: true}, {Lo: 1e-4, Hi: 1, Log: true}, {Lo: 0, Hi: 1}, {Choices: 3},
	}, service, 10, []int{30}},
}

var hartmann6 = function{"Hartmann-6", cube(6, 0, 1), hartmann(
	[4][]float64{{10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}},
	[4][]float64{
		{1312, 1696, 5569, 124, 8283, 5886}, {2329, 4135, 8307, 3736, 1004, 9991},
		{2348, 1451, 3522, 2883, 3047, 6650}, {4047, 8828, 8732, 5743, 1091, 381},
	},
), -3.3223680114156, []int{30, 60}}

func cube(inputs int, lo, hi float64) []optimize.Param {
	space := make([]optimize.Param, inputs)
	for i := range space {
		space[i] = optimize.Param{Lo: lo, Hi: hi}
	}
	return space
}

func square(v float64) float64 { return v * v }

func branin(x []float64) float64 {
	u := x[0] / math.Pi
	return square(x[1]-5.1/4*u*u+5*u-6) + 10*(1-1/(8*math.Pi))*math.Cos(x[0]) + 10
}

// hartmann returns a sum of four Gaussian wells. Their centres are in units of 10⁻⁴.
func hartmann(sharpness, centres [4][]float64) func([]float64) float64 {
	return func(x []float64) (sum float64) {
		for i, depth := range [4]float64{1, 1.2, 3, 3.2} {
			distance := 0.0
			for j, v := range x {
				distance += sharpness[i][j] * square(v-centres[i][j]/1e4)
			}
			sum -= depth * math.Exp(-distance)
		}
		return sum
	}
}

func goldsteinPrice(x []float64) float64 {
	s, d := x[0]+x[1], 2*x[0]-3*x[1]
	return (1 + square(s+1)*(19-14*s+3*s*s)) * (30 + d*d*(18-16*d+3*d*d))
}

func levy(x []float64) float64 {
	sum := square(math.Sin(math.Pi * (x[0] + 3) / 4))
	for i, v := range x {
		w := (v + 3) / 4
		ripple := 10 * square(math.Sin(math.Pi*w+1))
		if i == len(x)-1 {
			ripple = square(math.Sin(2 * math.Pi * w))
		}
		sum += square(w-1) * (1 + ripple)
	}
	return sum
}

func rosenbrock(x []float64) (sum float64) {
	for i, v := range x[:len(x)-1] {
		sum += 100*square(x[i+1]-v*v) + square(v-1)
	}
	return sum
}

func ackley(x []float64) float64 {
	var squares, waves float64
	for _, v := range x {
		squares += v * v / float64(len(x))
		waves += math.Cos(2*math.Pi*v) / float64(len(x))
	}
	return 20 + math.E - 20*math.Exp(-0.2*math.Sqrt(squares)) - math.Exp(waves)
}

// service is the latency of a synthetic server, by its workers, the time for which
// it gathers a batch, the share of memory that is cache, and its codec.
func service(x []float64) float64 {
	workers, wait, cache, codec := x[0], x[1], x[2], int(x[3])
	load := workers / [3]float64{12, 20, 40}[codec]
	return 4*(load+1/load) + [3]float64{3.5, 2, 3}[codec] + square(math.Log10(wait/0.003)) + 12*square(cache-0.7)/(1.3-cache)
}
