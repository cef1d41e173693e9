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

func (s *dense) Covariance(dst, x linalg.Matrix) { s.posterior(dst, x) }

// posterior sets dst to K⁎⁎ − V·Vᵀ with V = K⁎L⁻ᵀ, and returns the diagonal of K⁎⁎.
func (s *dense) posterior(dst, x linalg.Matrix) (prior []float64) {
	m, n := x.Rows, s.X.Rows
	v := new(packed.Buffer).Panels(m, n)
	s.predict(&prediction{kernel: s.Kernel, x: x, solved: v})

	t := newTeam(packed.Workers(float64(m) * float64(m) * (float64(n) + s.Kernel.PairFlops())))
	defer t.release()
	points, prior := new(eval.Points), make([]float64, m)
	s.Kernel.Prepare(points, x, 0)
	s.Kernel.Diagonal(&t.workers[0].kernel, prior, points, 0)
	out := &symmetric{covariance{t, s.Kernel, points, prior}, dst}
	_ = new(packed.Gram).Subtract(context.Background(), out, v, m, len(t.workers)) // only ctx can fail it
	return prior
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

func (s *dense) Draw(dst, x linalg.Matrix, rng *rand.Rand) error {
	m := x.Rows
	cov := linalg.NewMatrix(m, m)
	root, err := squareRoot(cov, s.posterior(cov, x))
	if err != nil {
		return err
	}
	var normals, draws packed.Buffer
	for first := 0; first < dst.Cols && m > 0; first += packed.BandRows {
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
func squareRoot(cov linalg.Matrix, prior []float64) (*packed.Triangle, error) {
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
		if root.Factorize(context.Background(), source, diagonal, 0, packed.Workers(packed.ExtendFlops(0, m))) == nil {
			return root, nil
		}
	}
	return nil, solver.ErrSingular
}
