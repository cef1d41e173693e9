// Fit is the least program that parses a kernel, fits and predicts. The checks of
// size and of vendoring build it. It fails unless it recovers a sine between the samples.
package main

import (
	"context"
	"fmt"
	"math"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

func main() {
	x, y := make([]float64, 40), make([]float64, 40)
	for i := range x {
		x[i] = float64(i) / 4
		y[i] = math.Sin(x[i])
	}
	kernel, err := kernels.Parse("matern52")
	if err != nil {
		panic(err)
	}
	model, err := gp.Fit(context.Background(), gp.Data{X: linalg.Column(x), Y: y}, gp.Config{Kernel: kernel})
	if err != nil {
		panic(err)
	}
	mean, variance := make([]float64, 1), make([]float64, 1)
	if err := model.Predict(mean, variance, linalg.Column([]float64{3.1})); err != nil {
		panic(err)
	}
	if !(math.Abs(mean[0]-math.Sin(3.1)) < 0.01) {
		panic("the prediction is off")
	}
	fmt.Println("the guest fits and predicts")
}
