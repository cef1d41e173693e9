package dense

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

func (s *dense) Covariance(ctx context.Context, dst, x linalg.Matrix) error {
	_, err := s.posterior(ctx, dst, x)
	return err
}

// posterior sets dst to K⁎⁎ − V·Vᵀ with V = K⁎L⁻ᵀ, and returns the diagonal of K⁎⁎.
func (s *dense) posterior(ctx context.Context, dst, x linalg.Matrix) (prior []float64, err error) {
	m, n := x.Rows, s.X.Rows
	v := new(packed.Buffer).Panels(m, n)
	if err := s.predict(ctx, &prediction{kernel: s.Kernel, x: x, solved: v}); err != nil {
		return nil, err
	}

	t := newTeam(packed.Workers(float64(m) * float64(m) * (float64(n) + s.Kernel.PairFlops())))
	defer t.release()
	points, prior := new(eval.Points), make([]float64, m)
	s.Kernel.Prepare(points, x, 0)
	s.Kernel.Diagonal(&t.workers[0].kernel, prior, points, 0)
	out := &symmetric{covariance{t, s.Kernel, points, prior}, dst}
	return prior, new(packed.Gram).Subtract(ctx, out, v, m, len(t.workers))
}

// symmetric is a [packed.Visitor] that writes both triangles of a matrix.
type symmetric struct {
	covariance
	dst linalg.Matrix
}

func (v *symmetric) Visit(_ int, piece []float64, i, j int) {
	data, stride := v.dst.Data, v.dst.Stride
	rows, cols := min(simd.Lanes, v.dst.Rows-i), len(piece)/simd.Lanes
	packed.Panels{piece}.Columns(data[j*stride+i:], stride, rows, cols)
	packed.Unpack(data[i*stride+j:], stride, rows, piece)
}

func (s *dense) Draw(ctx context.Context, dst, x linalg.Matrix, rng *rand.Rand) error {
	m := x.Rows
	cov := linalg.NewMatrix(m, m)
	prior, err := s.posterior(ctx, cov, x)
	if err != nil {
		return err
	}
	root, err := squareRoot(ctx, cov, prior)
	if err != nil {
		return err
	}
	var normals, draws packed.Buffer
	for first := 0; first < dst.Cols && m > 0; first += packed.BandRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		count := min(dst.Cols-first, packed.BandRows)
		z, out := normals.Panels(count, m), draws.Panels(count, m)
		for p := range z {
			clear(z[p])
			clear(out[p])
		}
		for draw := range count {
			for i := range m {
				z[draw/simd.Lanes][simd.Lanes*i+draw%simd.Lanes] = rng.NormFloat64()
			}
		}
		if root != nil {
			root.SubtractMul(out, z)
		}
		out.Columns(dst.Data[first:], dst.Stride, count, m)
	}
	return nil
}

// squareRoot factorises a posterior covariance, or returns nil if it is zero.
//
// Rounding, on the scale of the prior variance, leaves a singular covariance a
// little indefinite. The diagonal is raised by just enough to make up for that.
func squareRoot(ctx context.Context, cov linalg.Matrix, prior []float64) (*packed.Triangle, error) {
	m := cov.Rows
	if m == 0 || slices.Max(prior) == 0 {
		return nil, nil
	}
	least := slices.Max(prior) * 0x1p-200 // for a point whose prior variance is 0
	source := &packed.Rows{N: m, Stride: m, Data: cov.Data}
	root, diagonal := new(packed.Triangle), make([]float64, m)
	for share := 1e-15; share < 1e-4; share *= 10 {
		for i := range diagonal {
			cov.Row(i)[i] += share * max(prior[i], least)
			diagonal[i] = cov.Row(i)[i]
		}
		if root.Factorize(ctx, source, diagonal, 0, packed.Workers(packed.ExtendFlops(0, m))) == nil {
			return root, nil
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return nil, solver.ErrSingular
}
