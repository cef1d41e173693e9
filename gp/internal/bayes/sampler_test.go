package bayes

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func processPrior() axes { return axes{normalAxis(0, 0.6), normalAxis(-1.2, 1), normalAxis(-2, 1.2)} }

func banana(z []float64) float64 { return -square((z[1]-square(z[0])+1)/0.2) / 2 }

// Each step of tempering adds the variance of 115 independent points at effort 1.
// The tolerances are three standard errors after two steps.
func TestAgainstQuadrature(t *testing.T) {
	rng, truth := rand.New(rand.NewPCG(1, 2)), []float64{0, -1.5, -2}
	plane := axes{normalAxis(0, 1), normalAxis(0, 1)}
	for _, c := range []struct {
		name  string
		axes  axes
		f     func(z []float64) float64
		start []float64
		cells int
	}{
		{"banana", plane, banana, []float64{1, 0}, 400},
		{"a mode that was not found", plane, func(z []float64) float64 { return -square((square(z[0]) - 1) / 0.4) }, []float64{1, 0}, 400},
		{"in a corner", axes{{lo: 0, hi: 4}, {lo: 0, hi: 4}}, func(z []float64) float64 { return -2*z[0] - z[1] - z[0]*z[1] }, []float64{1, 1}, 400},
		{"failures", plane, func(z []float64) float64 { return math.Log(math.Sqrt(1 - z[0] - z[1])) }, []float64{0, 0}, 400},
		{"5 rows", processPrior(), process(5, truth, rng), truth, 44},
		{"15 rows", processPrior(), process(15, truth, rng), truth, 44},
	} {
		g := newGrid(c.axes, c.f, c.cells)
		for _, effort := range []float64{1, 16} {
			p := newProblem(t, c.axes, c.f, c.start)
			p.Effort = effort
			q, unit := fit(t, p, true), 3*math.Sqrt(2/(keptShare*mostParticles*effort))
			near(t, c.name+": log evidence", q.LogEvidence(), g.logEvidence, 1.5*unit) // the first step, from a start that misses mass, is the worst
			for i, v := range q.Intervals() {
				// The grid's cells blur a quantile by up to 0.5%.
				tolerance := unit*math.Sqrt(tail*(1-tail)) + 0.005
				if v.Lower > c.axes[i].lo {
					near(t, c.name+": share below", g.below(i, v.Lower), tail, tolerance)
				}
				near(t, c.name+": share above", 1-g.below(i, v.Upper), tail, tolerance)

				var shares []float64
				for _, draw := range q.Draws(16) {
					shares = append(shares, g.below(i, draw[i]))
				}
				slices.Sort(shares)
				scatter := 0.0
				for k, share := range shares {
					scatter += square(share-(float64(k)+0.5)/16) / 16
				}
				// The ranks of independent draws would scatter by √(1/(6·16)). These are to
				// do twice as well, but for the particles' own error.
				near(t, c.name+": scatter of the draws' ranks", math.Sqrt(scatter), 0, math.Sqrt((0.25/16+unit*unit)/6))
			}
		}
	}
}

// If the truth is drawn from the prior, then it is one more draw from the
// posterior (Talts and others, 2018).
func TestCalibrationBySimulation(t *testing.T) {
	const trials = 120
	v, rng := processPrior(), rand.New(rand.NewPCG(3, 4))
	var covered, central float64
	for range trials {
		truth := make([]float64, len(v))
		v.Draw(truth, rng)
		q := fit(t, newProblem(t, v, process(8, truth, rng), []float64{0, -1.2, -2}), true)
		draws := q.Draws(16)
		for i, interval := range q.Intervals() {
			if interval.Lower <= truth[i] && truth[i] <= interval.Upper {
				covered++
			}
			under := 0
			for _, draw := range draws {
				if draw[i] < truth[i] {
					under++
				}
			}
			if 5 <= under && under <= 12 {
				central++
			}
		}
	}
	count := float64(trials * len(v))
	near(t, "coverage", covered/count, 0.95, 3*math.Sqrt(0.95*0.05/count))
	near(t, "share in the middle half of the draws", central/count, 0.5, 3*math.Sqrt(0.25/count))
}

// Twelve independent skewed values have a posterior that one-dimensional quadrature gives.
func TestManySkewedValues(t *testing.T) {
	const n = 12
	one := func(z []float64) float64 { return -math.Exp(-3 * (z[0] + 1)) }
	all := func(z []float64) (sum float64) {
		for i := range z {
			sum += one(z[i:])
		}
		return sum
	}
	v := slices.Repeat(axes{normalAxis(0, 2)}, n)
	q, g := fit(t, newProblem(t, v, all, make([]float64, n)), true), newGrid(v[:1], one, 2000)
	near(t, "log evidence", q.LogEvidence(), n*g.logEvidence, 0.5)
	var inside, rank float64
	for i, interval := range q.Intervals() {
		inside += (g.below(0, interval.Upper) - g.below(0, interval.Lower)) / n
		for _, draw := range q.Draws(16) {
			rank += g.below(0, draw[i]) / (16 * n)
		}
	}
	// The values share their particles' ancestry, so averaging over them gains little.
	const effective = mostParticles
	near(t, "mass inside the intervals", inside, 0.95, 3*math.Sqrt(0.95*0.05/effective))
	near(t, "mean rank of the draws", rank, 0.5, 3*math.Sqrt(1.0/12/effective))
}

func TestRepeats(t *testing.T) {
	p := newProblem(t, axes{normalAxis(0, 1), normalAxis(0, 1)}, banana, []float64{1, 0})
	a, b := fit(t, p, true), fit(t, p, true)
	if a.LogEvidence() != b.LogEvidence() || !slices.Equal(a.Intervals(), b.Intervals()) ||
		!reflect.DeepEqual(a.Draws(16), b.Draws(16)) || !reflect.DeepEqual(a.Draws(500), a.Draws(500)) {
		t.Error("two fits differ")
	}
}

func TestRefineKeepsToTheBudget(t *testing.T) {
	for _, evaluations := range []float64{0, 50, 100, 300, 1000} {
		p := newProblem(t, axes{normalAxis(0, 1), normalAxis(0, 1)}, banana, []float64{1, 0})
		o := function{banana, 3, new(float64)}
		p.Objective = func([]int) (Objective, error) { return o, nil }
		const laplace = 3*3 + 1
		p.Effort, p.Budget = 0, laplace+evaluations
		if q := fit(t, p, true); *o.spent > p.Budget+1e-9 || q.Sampled() != (evaluations >= 100) {
			t.Errorf("spent %v of %v; sampled: %v", *o.spent, p.Budget, q.Sampled())
		}
	}
}

func TestCancellation(t *testing.T) {
	for _, after := range []int{1, 5, 100, 400} {
		ctx, cancel := context.WithCancel(t.Context())
		p, calls := newProblem(t, axes{normalAxis(0, 1), normalAxis(0, 1)}, banana, []float64{1, 0}), 0
		p.Objective = func([]int) (Objective, error) {
			return function{func(z []float64) float64 {
				if calls++; calls == after {
					cancel()
				}
				return banana(z)
			}, 1, new(float64)}, nil
		}
		q, err := Laplace(ctx, p)
		if err == nil {
			if err = q.Refine(ctx, p); q.Sampled() {
				t.Errorf("after %d calls: the posterior changed", after)
			}
		}
		if cancel(); !errors.Is(err, context.Canceled) || calls > after+20 {
			t.Errorf("after %d calls: error %v after %d", after, err, calls)
		}
	}
}

func TestOnlyTheModeCanBeEvaluated(t *testing.T) {
	p := newProblem(t, axes{normalAxis(0, 1)}, func([]float64) float64 { return 0 }, []float64{0})
	f := func(z []float64) float64 { return math.Sqrt(-square(z[0])) }
	p.Objective = func([]int) (Objective, error) { return function{f, 1, new(float64)}, nil }
	if q := fit(t, p, true); q.Sampled() || !finite(q.LogEvidence()+q.Intervals()[0].Lower+q.Intervals()[0].Upper) {
		t.Errorf("sampled: %v; evidence %v, intervals %v", q.Sampled(), q.LogEvidence(), q.Intervals())
	}
	p.Modes[0].Z[0] = 1
	if _, err := Laplace(t.Context(), p); !errors.Is(err, errRuledOut) {
		t.Errorf("a failure at the mode gives %v", err)
	}
}

func TestCopiesCountAsOnePoint(t *testing.T) {
	a, b := particle{z: []float64{1}, weight: 0.25}, particle{z: []float64{1}, weight: 0.5}
	if got := distinctPoints([]particle{a, b, a}); got != 2 {
		t.Errorf("two points of equal weight count as %v", got)
	}
}
