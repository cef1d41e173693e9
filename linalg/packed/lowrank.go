package packed

import (
	"context"
	"math"

	"github.com/krige/krige/linalg/simd"
)

// A LowRank is a symmetric matrix A written as U·Uᵀ + D, where U has few columns
// and D is diagonal. Its Cholesky factor takes n²·rank flops in place of n³/3.
// The zero value is ready to use, and keeps its storage from one matrix to the next.
type LowRank struct {
	n, rank  int
	u        Panels
	diagonal []float64 // D
	left     []float64 // the diagonal of K − U·Uᵀ
	weight   []float64 // the reciprocals of A's diagonal
	column   []float64

	// The state of a factorisation. Below its diagonal blocks, L is −U·Vᵀ.
	l, cov, gain Panels
	band         int
	v            Panels // the rows of that band
	buffers      [3]Buffer
}

// A ColumnSource makes a positive semidefinite matrix K.
type ColumnSource interface {
	// Diagonal sets dst to the diagonal of K.
	Diagonal(dst []float64)
	// Column sets dst, which is padded, to column j of K. The padding may get any finite value.
	Column(dst []float64, j int)
}

// rankTolerance is the most that U·Uᵀ may leave of an element of K, as a share of
// A's diagonal. It is 64 roundings, where the bound for a dense factorisation is n.
const rankTolerance = 0x1p-47

// leastRidge is the share of A's diagonal that must not come from K. Nearer to
// singular, a dense factorisation is worth its cost: its errors are smaller, and
// tend to cancel.
const leastRidge = 1e-6

// maxRank lets U fit in the storage that serves to solve a band of rows.
const maxRank = BandRows

// mostRank returns the largest rank that pays for a matrix of order n, or 0 if none does.
func mostRank(n int) int {
	if n < 256 {
		return 0
	}
	return min(simd.Pad(n/7), maxRank)
}

// LowRankBytes returns the most memory that a LowRank of order n holds, beside U.
func LowRankBytes(n int) float64 {
	if mostRank(n) == 0 {
		return 0
	}
	rows, rank := float64(simd.Pad(n)), float64(mostRank(n))
	return 8 * ((BandRows+rank+lanes)*(rank+1) + 6*rows)
}

// Approximate makes r the matrix that has the given diagonal, and is K elsewhere.
// It reports whether few columns give that to within rounding. It is a Cholesky
// factorisation with pivoting, which stops early. U is kept in storage.
func (r *LowRank) Approximate(k ColumnSource, diagonal []float64, storage *Buffer) bool {
	n, most := len(diagonal), mostRank(len(diagonal))
	if most == 0 {
		return false
	}
	r.n, r.rank, r.u = n, 0, storage.Panels(n, most)
	r.left, r.weight, r.column = Resize(r.left, n), Resize(r.weight, n), Resize(r.column, simd.Pad(n))
	r.diagonal = Resize(r.diagonal, n)
	k.Diagonal(r.left)
	for i, d := range diagonal {
		r.weight[i], r.diagonal[i] = 1/d, d-r.left[i]
		if !(r.diagonal[i] > leastRidge*d) {
			return false
		}
	}
	whole := simd.Dot(r.left, r.weight)
	for {
		pivot, largest := r.worstRow()
		// What a smooth kernel leaves falls like a Gaussian of the rank. A matrix that
		// lags behind the one which just arrives in time is given up. The deadline
		// starts early, and moves back as columns are spent.
		share := 3 * float64(r.rank) / float64(2*most+r.rank)
		if !(simd.Dot(r.left, r.weight) <= whole*math.Pow(rankTolerance, share*share)) {
			return false
		}
		if largest <= rankTolerance {
			break
		}
		if r.rank == most || r.left[pivot] < 0 {
			return false
		}
		r.addColumn(k, pivot)
	}
	for i, left := range r.left {
		r.diagonal[i] += left
	}
	return r.rank > 0
}

// worstRow returns the row whose diagonal U·Uᵀ misses by the largest share, and that share.
func (r *LowRank) worstRow() (row int, largest float64) {
	weight := r.weight[:len(r.left)]
	for i, left := range r.left {
		if share := math.Abs(left * weight[i]); share > largest {
			row, largest = i, share
		}
	}
	return row, largest
}

// addColumn appends to U the column that makes U·Uᵀ exact in the given row.
func (r *LowRank) addColumn(k ColumnSource, pivot int) {
	var negated [maxRank]float64
	row := negated[:simd.Pad(r.rank)]
	for c := range r.rank {
		row[c] = -r.u[pivot/lanes][lanes*c+pivot%lanes]
	}
	k.Column(r.column, pivot)
	clear(r.column[r.n:])
	for p, panel := range r.u {
		simd.MulVec(r.column[lanes*p:], panel, row)
	}
	simd.Affine(r.column, r.column, 1/math.Sqrt(r.left[pivot]), 0)
	for p, panel := range r.u {
		if r.rank%lanes == 0 {
			clear(panel[lanes*r.rank:][:block])
		}
		copyLine(panel[lanes*r.rank:], r.column[lanes*p:])
	}
	for i, u := range r.column[:len(r.left)] {
		r.left[i] -= u * u
	}
	r.rank++
}

// Flops returns the cost of [Triangle.FactorizeLowRank].
func (r *LowRank) Flops() float64 { return float64(r.n) * float64(r.n) * float64(r.rank) }

// FactorizeLowRank is [Triangle.Factorize] for a matrix that r approximates.
//
// It is the Kalman filter of a regression on the columns of U. With P the covariance
// of the coefficients given the rows so far, what is left to factorise is U·P·Uᵀ + D.
func (t *Triangle) FactorizeLowRank(ctx context.Context, r *LowRank, minPivot float64, workers int) (err error) {
	t.Reset()
	t.resize(r.n)
	r.l, r.cov = t.panels, r.buffers[0].zeros(r.rank, r.rank)
	r.gain, r.v = r.buffers[1].Panels(r.rank, lanes), r.buffers[2].Panels(BandRows, r.rank)
	for c := range r.rank {
		r.cov[c/lanes][lanes*c+c%lanes] = 1
	}
	for r.band = 0; r.band < Bands(r.n) && err == nil; r.band++ {
		for j := r.band * bandPanels; j < min((r.band+1)*bandPanels, len(r.l)) && err == nil; j++ {
			err = r.factorDiagonal(j, minPivot)
		}
		if err == nil {
			err = Run(ctx, (*expandJob)(r), Bands(r.n)-r.band, workers)
		}
	}
	if r.l = nil; err != nil {
		t.Reset()
	}
	return err
}

// factorDiagonal sets diagonal block j of L and that panel of V, and takes its rows into P.
func (r *LowRank) factorDiagonal(j int, minPivot float64) error {
	v, diagonal := r.v[j%bandPanels], r.l[j][block*j:]
	for _, panel := range r.gain {
		clear(panel)
	}
	simd.Tile(r.gain, 0, r.cov, 0, r.u[j][:len(v)], nil, nil, 0)
	r.transposeGain(v)

	clear(diagonal)
	for i := range lanes {
		if diagonal[(lanes+1)*i] = 1; lanes*j+i < r.n {
			diagonal[(lanes+1)*i] = r.diagonal[lanes*j+i]
		}
	}
	simd.Tile(r.l[j:j+1], block*j, r.u[j:j+1], 0, v, nil, nil, 0)
	simd.Factor(diagonal, 0)
	for i := lanes * j; i < min(lanes*(j+1), r.n); i++ {
		if pivot := diagonal[(lanes+1)*(i%lanes)]; !(pivot > 0) || pivot*pivot*r.weight[i] < minPivot {
			return PivotError(i)
		}
	}

	simd.Tile(r.gain, 0, r.gain, 0, nil, diagonal, nil, Grain(1))
	r.transposeGain(v)
	for c, panel := range r.gain {
		simd.Tile(r.cov, block*c, r.gain, 0, panel, nil, nil, 0)
	}
	return nil
}

func (r *LowRank) transposeGain(dst []float64) {
	for c, panel := range r.gain {
		simd.Transpose(dst[block*c:], lanes, panel, lanes, 1)
	}
}

// An expandJob sets the blocks of L below the diagonal ones of a band. It has a
// task for that band, and for each after it.
type expandJob LowRank

func (r *expandJob) Do(_, task int) error {
	l, u := bandOf(r.l, r.n, r.band+task, false), bandOf(r.u, r.n, r.band+task, false)
	first := r.band * bandPanels
	for p, panel := range l.panels {
		clear(panel[block*first : block*min(first+bandPanels, l.first+p)])
	}
	for j := first; j < min(first+bandPanels, l.first+len(l.panels)-1); j++ {
		below := max(0, j+1-l.first)
		simd.Tile(l.panels[below:], block*j, u.panels[below:], 0, r.v[j-first], nil, nil, 0)
	}
	return nil
}
