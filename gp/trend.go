package gp

import (
	"cmp"
	"math"
	"slices"

	"github.com/krige/krige/gp/internal/order"
	"github.com/krige/krige/gp/internal/qr"
	"github.com/krige/krige/linalg"
	"github.com/krige/krige/linalg/message"
	"github.com/krige/krige/linalg/packed"
	"github.com/krige/krige/linalg/simd"
)

// A Trend is a mean whose coefficients are estimated by generalised least
// squares. Predictions include the uncertainty of these.
type Trend string

// The trends.
const (
	Constant Trend = "constant" // ordinary kriging
	Linear   Trend = "linear"   // with an intercept: universal kriging
)

// String returns the name.
func (tr Trend) String() string { return string(tr) }

func (tr Trend) checked() (Mean, error) {
	if tr != Constant && tr != Linear {
		return nil, configError("unknown Trend: use Constant or Linear")
	}
	return tr, nil
}

// estimated is what a Trend adds to a Mean: section 2.7 of Rasmussen and
// Williams, with basis functions H and coefficients β. Since it is reached only
// through this interface, the linker drops it from a program without a Trend.
type estimated interface {
	coefficients(inputs int) int

	// predict is p.predict with work of its own.
	predict(mean, variance []float64, p *posterior, x linalg.Matrix)

	// addTo completes a prediction at the rows of x, given the solver's for each
	// target in work. It leaves R⁻ᵀu in the columns after the first. The products
	// of these rows are the covariance that the uncertainty of β adds.
	addTo(mean, variance []float64, p *posterior, x, work linalg.Matrix)

	// detrend takes the ordinary least-squares fit out of r. It returns the mean
	// to fit to a subset of what is left, whose own inputs may be collinear.
	detrend(r []float64, t *table) Mean
}

func (tr Trend) coefficients(inputs int) int {
	if tr == Linear {
		return 1 + inputs
	}
	return 1
}

// predict bounds the memory by blocks. None is shorter than the table, since a
// solver may pass over that in each call.
func (Trend) predict(mean, variance []float64, p *posterior, x linalg.Matrix) {
	work := linalg.NewMatrix(min(x.Rows, max(p.X.Rows, 64*packed.BandRows)), 1+len(p.basis))
	for from := 0; from < x.Rows; from += work.Rows {
		block := rowsOf(x, from, work.Rows)
		var v []float64
		if variance != nil {
			v = variance[from:][:block.Rows]
		}
		p.predict(mean[from:][:block.Rows], v, block, rowsOf(work, 0, block.Rows))
	}
}

func (Trend) addTo(mean, variance []float64, p *posterior, x, work linalg.Matrix) {
	for i := range mean {
		u, point := work.Row(i)[1:], x.Row(i)
		for j := range u {
			u[j] = p.basisAt(j, point) - u[j] // u = h(x) − HᵀC⁻¹k⁎
		}
		mean[i] += simd.Dot(u, p.beta)
		p.trend.SolveTransposed(u)
		if variance != nil {
			variance[i] += simd.Dot(u, u)
		}
	}
}

func (Trend) detrend(r []float64, t *table) Mean {
	var q qr.Triangle
	q.Reset(len(t.basis) + 1)
	q.Absorb(append(slices.Clone(t.basis), r), 0)
	beta := make([]float64, len(t.basis))
	q.LeastSquares(beta)
	for j, column := range t.basis {
		for i, h := range column {
			r[i] -= beta[j] * h
		}
	}
	return Constant
}

func (tr Trend) derive(t *table, from int) error {
	n, terms := t.X.Rows, tr.coefficients(t.X.Cols)
	if n < terms {
		return message.Error("gp: the %v mean needs at least %v row(s) of data, not %v", string(tr), terms, n)
	}
	if t.target = t.Y; from == 0 {
		t.offset = median(t.Y) // the average would follow a wild row that carries no weight
		if tr == Linear {
			t.chooseScales()
		}
	}
	basis := make([][]float64, terms) // the shorter table keeps its own
	copy(basis, t.basis)
	for j := range basis {
		column := packed.Lengthen(basis[j], n)
		for i := from; i < n; i++ {
			column[i] = t.basisAt(j, t.X.Row(i))
		}
		basis[j] = column
	}
	if t.basis = basis; from == 0 && tr == Linear {
		return t.checkIndependent()
	}
	return nil
}

// basisAt returns basis function j at x.
func (t *table) basisAt(j int, x []float64) float64 {
	if j == 0 {
		return 1
	}
	return (x[j-1] - t.origin[j-1]) / t.scale[j-1]
}

// chooseScales brings the basis functions within ±1. With its middle value as the
// origin, an input that never varies comes out as exactly 0, and a far row does
// not take the digits of the others.
func (t *table) chooseScales() {
	t.origin, t.scale = make([]float64, t.X.Cols), make([]float64, t.X.Cols)
	for j := range t.X.Cols {
		column, half := t.X.Col(j), t.X.Rows/2
		order.Select(column, half)
		t.origin[j] = column[half]
		t.scale[j] = cmp.Or(max(column[half]-slices.Min(column[:half+1]), slices.Max(column[half:])-column[half]), 1)
	}
}

// checkIndependent refuses inputs that are collinear, to within their rounding.
func (t *table) checkIndependent() error {
	var q qr.Triangle
	q.Reset(len(t.basis))
	q.Absorb(t.basis, 0)
	rounding := 1e-11
	for j := range t.X.Cols {
		rounding += 0x1p-52 * math.Abs(t.origin[j]) / t.scale[j]
		unexplained := q.Row(j + 1)[j+1] / math.Sqrt(float64(t.X.Rows))
		if !finite(unexplained) {
			return errOverflow
		}
		if unexplained <= rounding {
			return message.Error("gp: the linear mean cannot be estimated: input %v of %v is constant, or collinear with those before it",
				j+1, t.X.Cols)
		}
	}
	return nil
}
