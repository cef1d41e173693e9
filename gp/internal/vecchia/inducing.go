package vecchia

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/dense"
	"github.com/krige/krige/gp/internal/solver"
	"github.com/krige/krige/kernels/eval"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

const (
	mostInducing = 512
	// Inducing points are chosen from a sample with so many rows for each.
	samplePerInducing = 4
	// inducingWork bounds rows × points², and so the wait for a first prediction.
	inducingWork = 2e10

	// The loss of a row is the variance that the inducing points leave it, over its
	// noise. The sum of the losses is about how many degrees of freedom the fit is
	// short of. More points are taken until it is this much for each.
	wantedLoss = 0.005
)

// tolerance returns the loss for each inducing point up to which they beat cells
// on so many rows. Cells do worst where they see few of the rows, and in more than
// three dimensions, where blocks are wide. One row may lose five times this.
func (s *vecchia) tolerance(rows int) float64 {
	if len(s.graph.embedding.axes) > 3 && rows > 16*cellEntries(&s.Problem) {
		return 1
	}
	return 0.1
}

// inducing is the posterior given all rows, where a few hundred of them determine
// the function far more closely than the noise does. With LLᵀ the kernel matrix of
// those inducing points, and φ(x) = L⁻¹k(x),
//
//	f(x) = φ(x)ᵀw + a remainder,    w ~ N(0, I)
//
// The rows take the remainder for noise, which makes w a linear regression.
type inducing struct {
	// features is conditioned on the points, with zeros for Y and L for a basis. So
	// it predicts 0 and φ, with the variance of the remainder.
	features  exact
	count     int
	tolerance float64

	rows int           // the positions that are summed up
	loss float64       // their total
	sums linalg.Matrix // the weighted Gram matrix of [φ, columns, 1]

	// weights has a row for each element of w: its posterior covariances, and then
	// its posterior mean for each target.
	weights linalg.Matrix
}

// inducingLimit returns the most inducing points that so many rows can have.
func inducingLimit(rows int) int {
	return min(mostInducing, rows/samplePerInducing, int(math.Sqrt(inducingWork/float64(rows+1))))
}

// newInducing chooses inducing points, or returns nil if too many would be needed.
// It has seen no rows.
func (s *vecchia) newInducing(ctx context.Context) (*inducing, error) {
	_, rows := s.graph.tree.Span(0) // without those that Extend has added since
	limit := inducingLimit(rows)
	sample := solver.Problem{Kernel: s.Kernel, X: linalg.Matrix{Cols: s.X.Cols, Stride: s.X.Cols}}
	for position := range rows {
		if s.graph.tree.Rank(position) < samplePerInducing*limit {
			sample.X.Rows, sample.X.Data = sample.X.Rows+1, append(sample.X.Data, s.graph.x.Row(position)...)
			sample.RowNoise = append(sample.RowNoise, s.noise[position])
		}
	}
	pivots, l, loss := pivotedCholesky(ctx, &sample, limit, rows)
	count, tolerance := len(pivots), s.tolerance(rows)
	if count == 0 || !(loss <= tolerance*float64(count)) {
		return nil, ctx.Err()
	}
	p := solver.Problem{Kernel: s.Kernel, X: linalg.NewMatrix(count, s.X.Cols), Y: make([]float64, count)}
	for j, pivot := range pivots {
		copy(p.X.Row(j), sample.X.Row(pivot))
		column := make([]float64, count)
		for i := j; i < count; i++ {
			column[i] = l[pivots[i]/lanes][lanes*j+pivots[i]%lanes]
		}
		p.Basis = append(p.Basis, column)
	}
	width := count + len(s.columns) + 1
	u := &inducing{features: dense.Kind.New().(exact), count: count, tolerance: tolerance, sums: linalg.NewMatrix(width, width)}
	if u.features.Condition(ctx, p) != nil {
		return nil, ctx.Err()
	}
	return u, nil
}

// pivotedCholesky factorises the kernel matrix of a sample in part, each time
// taking the row with the greatest loss. It returns those rows, the factor, and
// an estimate of the loss that is left among all rows.
func pivotedCholesky(ctx context.Context, sample *solver.Problem, limit, rows int) (pivots []int, l packed.Panels, loss float64) {
	const leastPivot = 100 * solver.MinPivot
	var w eval.Workspace
	var points eval.Points
	n := sample.X.Rows
	prior, column, pivotRow := make([]float64, n), make([]float64, simd.Pad(n)), make([]float64, simd.Pad(limit))
	sample.Kernel.Prepare(&points, sample.X, 0)
	sample.Kernel.Diagonal(&w, prior, &points, 0)
	left := slices.Clone(prior)
	l = new(packed.Buffer).Panels(n, limit) // of zeros, since it is new
	for {
		j, pivot, worst, sum := len(pivots), -1, 0.0, 0.0
		for i, v := range left {
			if v > leastPivot*prior[i] && v/sample.RowNoise[i] > worst {
				pivot, worst = i, v/sample.RowNoise[i]
			}
			sum += max(v, 0) / sample.RowNoise[i]
		}
		loss = sum * float64(rows) / float64(n-j)
		if pivot < 0 || j == limit || loss <= wantedLoss*float64(j) || !(loss <= math.MaxFloat64) || ctx.Err() != nil {
			return pivots, l, loss
		}
		for k := range j {
			pivotRow[k] = -l[pivot/lanes][lanes*k+pivot%lanes]
		}
		sample.Kernel.Row(&w, column, &points, pivot, &points)
		root := math.Sqrt(left[pivot])
		for p, panel := range l {
			simd.MulVec(column[lanes*p:], panel, pivotRow[:simd.Pad(j)])
			for c, v := range column[lanes*p : min(lanes*(p+1), n)] {
				panel[lanes*j+c] = v / root
				left[lanes*p+c] -= v / root * (v / root)
			}
		}
		pivots, left[pivot] = append(pivots, pivot), 0
	}
}

// update takes in the rows that u has not seen, and works out the weights. It
// reports whether the inducing points suit all rows. After an error it can go on.
func (u *inducing) update(ctx context.Context, s *vecchia) (suits bool, err error) {
	const bandRows = 16 * packed.BandRows
	width := u.sums.Cols
	// A band has the 0 that features predicts, and then the columns of sums.
	storage, remainder := make([]float64, min(bandRows, s.X.Rows-u.rows)*(1+width)), make([]float64, bandRows)
	gram := linalg.NewMatrix(width, width)
	for u.rows < s.X.Rows {
		x := s.graph.x
		x.Rows, x.Data = min(bandRows, x.Rows-u.rows), x.Data[u.rows*x.Stride:]
		band := matrix(&storage, x.Rows, 1+width)
		if err := u.features.Predict(ctx, columns(band, 0, 1+u.count), remainder[:x.Rows], x); err != nil {
			return false, err
		}
		for i := range x.Rows {
			row, noise, left := band.Row(i)[1:], s.noise[u.rows+i], max(remainder[i], 0)
			if u.loss += left / noise; !(left/noise <= 5*u.tolerance && u.loss <= u.tolerance*float64(u.count)) {
				return false, nil
			}
			for j, column := range s.columns {
				row[u.count+j] = column[u.rows+i]
			}
			row[width-1] = 1
			weight := 1 / math.Sqrt(noise+left)
			for j := range row {
				row[j] *= weight
			}
		}
		if linalg.Gram(gram, columns(band, 1, width)) != nil {
			return false, nil
		}
		for i, v := range gram.Data {
			u.sums.Data[i] += v
		}
		u.rows += x.Rows
	}
	return u.regress(s) == nil, nil
}

// regress sets u.weights from u.sums.
func (u *inducing) regress(s *vecchia) error {
	count, basis := u.count, len(s.Basis)
	precision := linalg.NewMatrix(count, count)
	u.weights = linalg.NewMatrix(count, count+basis+1)
	for i := range count {
		sums, means := u.sums.Row(i), u.weights.Row(i)[count:]
		copy(precision.Row(i), sums)
		precision.Row(i)[i]++
		means[0] = sums[count+basis] + (s.origin-s.Offset)*sums[count+basis+1]
		copy(means[1:], sums[count:])
	}
	var factor linalg.Cholesky
	if err := factor.Factorize(precision); err != nil {
		return err
	}
	return errors.Join(factor.Inverse(columns(u.weights, 0, count)), factor.Solve(columns(u.weights, count, basis+1)))
}

// columns returns a view of so many columns of m, from the first given on.
func columns(m linalg.Matrix, first, count int) linalg.Matrix {
	m.Cols, m.Data = count, m.Data[first:]
	return m
}
