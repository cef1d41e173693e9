// Linalg factorises and solves, and so shows what package linalg adds to a program.
package main

import (
	"fmt"

	"github.com/krige/krige/linalg"
)

func main() {
	var c linalg.Cholesky
	b := []float64{1, 2}
	err := c.Factorize(linalg.Matrix{Rows: 2, Cols: 2, Stride: 2, Data: []float64{2, 0, 1, 2}})
	fmt.Println(err, c.Solve(linalg.Column(b)), b)
}
