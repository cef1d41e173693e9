package vecchia

import (
	"context"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// induced is the [predictor] of some inducing points, with the scratch of one goroutine.
type induced struct {
	*inducing
	phi, product []float64
}

// at returns φ for each row of x, and φᵀ times the last so many columns of the
// weights. Unless remainder is nil, it sets it to the variance that φ leaves at each row.
func (d *induced) at(ctx context.Context, x linalg.Matrix, last int, remainder []float64) (phi, product linalg.Matrix, err error) {
	phi, product = matrix(&d.phi, x.Rows, 1+d.count), matrix(&d.product, x.Rows, last)
	if err := d.features.Predict(ctx, phi, remainder, x); err != nil {
		return phi, product, err
	}
	phi = columns(phi, 1, d.count)
	return phi, product, multiply(product, phi, columns(d.weights, d.weights.Cols-last, last))
}

// multiply sets dst = a·b. The shapes agree, so only values that are not finite can fail it.
func multiply(dst, a, b linalg.Matrix) error {
	if linalg.Mul(dst, a, b) != nil {
		return solver.ErrSingular
	}
	return nil
}

func (d *induced) Predict(ctx context.Context, means linalg.Matrix, variance []float64, x linalg.Matrix) error {
	for first := 0; first < x.Rows; first += 4 * packed.BandRows {
		band, last, remainder := x, means.Cols, []float64(nil)
		band.Rows, band.Data = min(x.Rows-first, 4*packed.BandRows), x.Data[first*x.Stride:]
		if variance != nil {
			last, remainder = d.weights.Cols, variance[first:][:band.Rows]
		}
		phi, product, err := d.at(ctx, band, last, remainder)
		if err != nil {
			return err
		}
		for i := range band.Rows {
			copy(means.Row(first+i), product.Row(i)[last-means.Cols:])
		}
		for i := range remainder {
			remainder[i] += simd.Dot(phi.Row(i), product.Row(i))
		}
	}
	return nil
}

func (d *induced) Slopes(means linalg.Matrix, variance, x []float64) error {
	_, product, err := d.at(context.Background(), linalg.Matrix{Rows: 1, Cols: len(x), Stride: len(x), Data: x}, d.weights.Cols, nil)
	if err != nil {
		return err
	}
	slopes := matrix(&d.phi, 1+d.count, len(x))
	if err := d.features.Slopes(slopes, variance, x); err != nil {
		return err
	}
	for target := range means.Rows {
		clear(means.Row(target))
	}
	for j := range d.count {
		for input, slope := range slopes.Row(1 + j) {
			for target, weight := range d.weights.Row(j)[d.count:] {
				means.Row(target)[input] += weight * slope
			}
			if variance != nil {
				variance[input] += 2 * product.Data[j] * slope
			}
		}
	}
	return nil
}

// Terms splits φᵀw among the kernel's terms. The solver of the features splits the
// prediction of Y − basis·beta. Its Y is 0 and its basis L, so beta is −w.
func (d *induced) Terms(ctx context.Context, dst, x linalg.Matrix, beta []float64) error {
	negated := make([]float64, d.count)
	for j := range negated {
		means := d.weights.Row(j)[d.count:]
		negated[j] = simd.Dot(beta, means[1:]) - means[0]
	}
	return d.features.Terms(ctx, dst, x, negated)
}

// Covariance adds the covariance of φᵀw to that of the remainder.
func (d *induced) Covariance(ctx context.Context, dst, x linalg.Matrix) error {
	if err := d.features.Covariance(ctx, dst, x); err != nil {
		return err
	}
	phi, product, err := d.at(ctx, x, d.weights.Cols, nil)
	for i := 0; i < x.Rows && err == nil; i++ {
		row := product.Row(i)[:d.count]
		for j := range i + 1 {
			dst.Row(i)[j] += simd.Dot(row, phi.Row(j))
			dst.Row(j)[i] = dst.Row(i)[j]
		}
		err = ctx.Err()
	}
	return err
}
