package linalg_test

import (
	"fmt"
	"log"
	"math"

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
