package bayes

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/lbfgs"
	"github.com/krige/krige/gp/internal/learn"
	"github.com/krige/krige/linalg"
)

// An axis is a value that is its own coordinate. Its prior is uniform between
// the bounds if sd is 0, and otherwise normal, with bounds too far out to matter.
type axis struct {
	lo, hi, sd     float64
	cyclic, period bool
}

func normalAxis(mean, sd float64) axis { return axis{lo: mean - 7*sd, hi: mean + 7*sd, sd: sd} }

type axes []axis

func (v axes) Len() int                { return len(v) }
func (v axes) Values(dst, z []float64) { copy(dst, z) }
func (v axes) IsPeriod(i int) bool     { return v[i].period }
func (v axes) Widths(dst, z []float64) { v.Slopes(dst, z) }

func (v axes) Slopes(dst, _ []float64) {
	for i := range dst {
		dst[i] = 1
	}
}

func (v axes) Bounds() (lo, hi []float64) {
	for _, a := range v {
		lo, hi = append(lo, a.lo), append(hi, a.hi)
	}
	return lo, hi
}

func (v axes) Cyclic(i int) float64 {
	if v[i].cyclic {
		return v[i].hi - v[i].lo
	}
	return 0
}

func (v axes) LogPrior(grad, z []float64) (sum float64) {
	for i, a := range v {
		if a.sd == 0 {
			sum -= math.Log(a.hi - a.lo)
			continue
		}
		u := (z[i] - (a.lo+a.hi)/2) / a.sd
		if sum -= u*u/2 + math.Log(a.sd*math.Sqrt(2*math.Pi)); grad != nil {
			grad[i] -= u / a.sd
		}
	}
	return sum
}

func (v axes) Draw(z []float64, rng *rand.Rand) {
	for i, a := range v {
		if z[i] = a.lo + rng.Float64()*(a.hi-a.lo); a.sd > 0 {
			z[i] = (a.lo+a.hi)/2 + a.sd*rng.NormFloat64()
		}
	}
}

// A function is a log likelihood that fails where it is NaN. It counts what is spent on it.
type function struct {
	f     func(z []float64) float64
	flops float64
	spent *float64
}

var errRuledOut = errors.New("ruled out")

func (o function) Flops() float64 { return o.flops }

func (o function) Marginal(ctx context.Context, z []float64) (float64, error) {
	*o.spent += marginalCost * o.flops
	if v := o.f(z); !math.IsNaN(v) {
		return v, ctx.Err()
	}
	return 0, errRuledOut
}

func (o function) Eval(ctx context.Context, grad, z []float64) (float64, error) {
	*o.spent += (1 - marginalCost) * o.flops
	const h = 1e-5
	for i := range grad {
		up, down := slices.Clone(z), slices.Clone(z)
		up[i], down[i] = z[i]+h, z[i]-h
		grad[i] = (o.f(up) - o.f(down)) / (2 * h)
	}
	return o.Marginal(ctx, z)
}

// newProblem returns a problem of 20 rows, whose modes are found from the given starts.
func newProblem(t testing.TB, v axes, f func(z []float64) float64, starts ...[]float64) *Problem {
	t.Helper()
	o := function{f, 1e4, new(float64)}
	p := &Problem{Vector: v, Rows: 20, Effort: 1, Objective: func([]int) (Objective, error) { return o, nil }}
	for _, start := range starts {
		z := climb(t, v, o, start)
		p.Modes = append(p.Modes, learn.Mode{Z: z, LogLikelihood: f(z), LogPrior: v.LogPrior(nil, z)})
	}
	return p
}

func fit(t testing.TB, p *Problem, refine bool) *Posterior {
	t.Helper()
	q, err := Laplace(t.Context(), p)
	if err == nil && refine {
		err = q.Refine(t.Context(), p)
	}
	if err != nil {
		t.Fatal(err)
	}
	return q
}

// covariance returns that of a Matérn 3/2 process with noise at x. z holds the
// logarithms of its sd, its length and the noise's sd.
func covariance(x, z []float64) linalg.Matrix {
	c := linalg.NewMatrix(len(x), len(x))
	variance, rate := math.Exp(2*z[0]), math.Sqrt(3)*math.Exp(-z[1])
	for i := range x {
		for j := range i + 1 {
			r := rate * math.Abs(x[i]-x[j])
			c.Row(i)[j] = variance * (1 + r) * math.Exp(-r)
			c.Row(j)[i] = c.Row(i)[j]
		}
		c.Row(i)[i] += math.Exp(2 * z[2])
	}
	return c
}

// process draws rows from that process at truth, and returns their log likelihood.
func process(rows int, truth []float64, rng *rand.Rand) func(z []float64) float64 {
	x, y := make([]float64, rows), make([]float64, rows)
	for i := range x {
		x[i], y[i] = rng.Float64(), rng.NormFloat64()
	}
	root, _, _ := asMatrix(covariance(x, truth)).cholesky()
	white := slices.Clone(y)
	for i := range y {
		y[i] = dot(root[i], white)
	}
	var factor linalg.Cholesky
	return func(z []float64) float64 {
		copy(white, y)
		if factor.Factorize(covariance(x, z)) != nil || factor.SolveL(linalg.Column(white)) != nil {
			return math.NaN()
		}
		return -(dot(white, white) + factor.LogDet()) / 2
	}
}

func asMatrix(a linalg.Matrix) (m matrix) {
	for i := range a.Rows {
		m = append(m, a.Row(i))
	}
	return m
}

// A grid is a posterior by the midpoint rule.
type grid struct {
	axes        axes
	marginals   [][]float64 // the mass in each cell along each axis
	logEvidence float64
}

func newGrid(v axes, f func(z []float64) float64, cells int) grid {
	g := grid{axes: v}
	for range v {
		g.marginals = append(g.marginals, make([]float64, cells))
	}
	z, place, total := make([]float64, len(v)), make([]int, len(v)), 0.0
	for index := range int(math.Pow(float64(cells), float64(len(v)))) {
		volume := 1.0
		for i, a := range v {
			width := (a.hi - a.lo) / float64(cells)
			place[i], index = index%cells, index/cells
			z[i], volume = a.lo+(float64(place[i])+0.5)*width, volume*width
		}
		if mass := volume * math.Exp(f(z)+v.LogPrior(nil, z)); mass > 0 {
			total += mass
			for i := range v {
				g.marginals[i][place[i]] += mass
			}
		}
	}
	for _, masses := range g.marginals {
		for j := range masses {
			masses[j] /= total
		}
	}
	g.logEvidence = math.Log(total)
	return g
}

// below returns the share of the posterior in which value i is under z.
func (g grid) below(i int, z float64) (share float64) {
	cells := (z - g.axes[i].lo) / (g.axes[i].hi - g.axes[i].lo) * float64(len(g.marginals[i]))
	for j, mass := range g.marginals[i] {
		share += mass * min(max(cells-float64(j), 0), 1)
	}
	return share
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.5g, want %.5g ± %.2g", what, got, want, tolerance)
	}
}

func square(v float64) float64 { return v * v }

// climb returns the mode that a descent from start finds.
func climb(t testing.TB, v axes, o Objective, start []float64) []float64 {
	t.Helper()
	p := &lbfgs.Problem{Func: func(grad, z []float64) (float64, error) {
		height, err := o.Eval(t.Context(), grad, z)
		height += v.LogPrior(grad, z)
		for i := range grad {
			grad[i] = -grad[i]
		}
		if err != nil {
			return math.Inf(1), nil
		}
		return -height, nil
	}}
	p.Lo, p.Hi = v.Bounds()
	d, err := lbfgs.Start(p, start)
	for err == nil && !d.Done(1e-10) {
		err = d.Step(1e-10)
	}
	if err != nil {
		t.Fatal(err)
	}
	return slices.Clone(d.X())
}
