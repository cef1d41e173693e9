package linalg_test

import (
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/linalg"
)

func ExampleCholesky() {
	a := linalg.Matrix{Rows: 2, Cols: 2, Stride: 2, Data: []float64{
		4, 2,
		2, 5,
	}}
	var c linalg.Cholesky
	if err := c.Factorize(a); err != nil {
		log.Fatal(err)
	}
	x := []float64{8, 12}
	if err := c.Solve(linalg.Column(x)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("x = %.3g, det = %.3g\n", x, math.Exp(c.LogDet()))
	// Output: x = [1 2], det = 16
}

// Ridge regression solves (XᵀX + λI)w = Xᵀy. A row that comes later costs an
// update, not a new factorisation. The data are synthetic, with w = (3, −2, 0.5).
func Example_ridgeRegression() {
	const n, inputs, lambda = 200, 3, 0.1
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := linalg.NewMatrix(n, inputs), linalg.NewMatrix(1, n)
	for i := range n {
		row := x.Row(i)
		row[0], row[1], row[2] = rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()
		y.Data[i] = 3*row[0] - 2*row[1] + 0.5*row[2] + 0.1*rng.NormFloat64()
	}

	a, b := linalg.NewMatrix(inputs, inputs), linalg.NewMatrix(1, inputs)
	if err := errors.Join(linalg.Gram(a, x), linalg.Mul(b, y, x)); err != nil { // b is yᵀX
		log.Fatal(err)
	}
	for i := range inputs {
		a.Row(i)[i] += lambda
	}
	var c linalg.Cholesky
	if err := c.Factorize(a); err != nil {
		log.Fatal(err)
	}
	report := func() {
		w := slices.Clone(b.Data)
		if err := c.Solve(linalg.Column(w)); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("w = %.2f, condition %.1f\n", w, c.Cond())
	}
	report()

	row, value := []float64{20, 0, 0}, 60.0
	if err := c.Update(row); err != nil {
		log.Fatal(err)
	}
	for j, v := range row {
		b.Data[j] += v * value
	}
	report()
	// Output:
	// w = [2.99 -2.01 0.49], condition 1.5
	// w = [3.00 -2.01 0.49], condition 3.8
}
