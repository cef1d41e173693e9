// Package kerneltest checks kernels that users write with [kernels.Radial] or
// [kernels.Func].
package kerneltest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/simd"
)

// Check returns an error unless k behaves as a covariance on the rows of x: its
// matrix is finite, symmetric and positive semidefinite, and its derivatives
// agree with differences. A few dozen typical rows are enough.
//
// Only the derivatives that learning would use are checked, so give each
// parameter as a [kernels.Start] that suits x.
func Check(k kernels.Kernel, x linalg.Matrix) error {
	if err := check(k, x); err != nil {
		return fmt.Errorf("kerneltest: %w", err)
	}
	return nil
}

func check(k kernels.Kernel, x linalg.Matrix) error {
	if err := x.CheckFinite(); err != nil {
		return err
	}
	if x.Rows < 2 || x.Rows > maxRows {
		return fmt.Errorf("x needs 2 to %d rows, not %d", maxRows, x.Rows)
	}
	e, err := eval.Compile(k, eval.Infer(k, x))
	if err != nil {
		return err
	}
	cov := linalg.NewMatrix(x.Rows, x.Rows)
	if err := kernels.Cov(cov, e.Kernel(), x, x); err != nil {
		return err
	}
	scale := max(slices.Max(cov.Data), -slices.Min(cov.Data))
	return errors.Join(checkMatrix(cov, scale), checkGradient(e, x, scale))
}

const (
	maxRows = 2000

	// Shares of the largest covariance.
	rounding        = 1e-9 // allowed in the values
	differenceError = 1e-6 // allowed in a derivative, for each pair

	step = 1e-6 // in a parameter's coordinate, as a rule its logarithm
)

// checkMatrix overwrites cov.
func checkMatrix(cov linalg.Matrix, scale float64) error {
	for i := range cov.Rows {
		for j, v := range cov.Row(i)[:i] {
			if mirror := cov.Row(j)[i]; math.Abs(v-mirror) > rounding*scale {
				return fmt.Errorf("not symmetric: rows %d and %d give %g one way and %g the other", i, j, v, mirror)
			}
		}
		cov.Row(i)[i] += rounding * scale
	}
	var c linalg.Cholesky
	if err := c.Factorize(cov); err != nil && scale > 0 {
		return fmt.Errorf("not positive semidefinite: %w", err)
	}
	return nil
}

// checkGradient differentiates the sum of the first row of the matrix, then of
// the second, and so on.
func checkGradient(e *eval.Evaluator, x linalg.Matrix, scale float64) error {
	var p eval.Points
	var w eval.Workspace
	values := make([]float64, len(e.Free()))
	for f, param := range e.Free() {
		values[f] = param.Value
	}
	e.Prepare(&p, x, 0)
	grads := linalg.NewMatrix(x.Rows, len(values))
	for i := range x.Rows {
		for j := 0; j < x.Rows; j += simd.Lanes {
			var weights [simd.Lanes]float64
			for c := range min(simd.Lanes, x.Rows-j) {
				weights[c] = 1
			}
			e.Contract(&w, grads.Row(i), weights[:], &p, i, &p, j)
		}
	}
	for f, param := range e.Free() {
		up, down := rowSums(e, x, values, f, step), rowSums(e, x, values, f, -step)
		for i := range x.Rows {
			got, want := grads.Row(i)[f], (up[i]-down[i])/(2*step)
			if !(math.Abs(got-want) <= differenceError*(float64(x.Rows)*scale+math.Abs(want))) {
				if param.Domain == eval.Positive { // as the user's own gradient has it
					got, want = got/values[f], want/values[f]
				}
				return fmt.Errorf("wrong derivative by free parameter %d (%s of %s): row %d sums to %.6g, but differences give %.6g",
					f, param.Role, param.Node.Name, i, got, want)
			}
		}
	}
	return nil
}

// rowSums adds up each row of the matrix, with the coordinate of value f moved.
func rowSums(e *eval.Evaluator, x linalg.Matrix, values []float64, f int, by float64) []float64 {
	moved := slices.Clone(values)
	domain := e.Free()[f].Domain
	moved[f] = domain.Value(domain.Coordinate(values[f]) + by)
	e.Set(moved)
	var p eval.Points
	var w eval.Workspace
	e.Prepare(&p, x, 0)
	sums, row := make([]float64, x.Rows), make([]float64, simd.Pad(x.Rows))
	for i := range sums {
		e.Row(&w, row, &p, i, &p)
		for _, v := range row[:x.Rows] {
			sums[i] += v
		}
	}
	return sums
}
