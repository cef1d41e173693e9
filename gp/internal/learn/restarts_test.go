package learn

import (
	"math"
	"slices"
	"testing"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

// noChance is an effort at which small kernels get no random restarts. Those would
// often make up for a missing move, but only where evaluations are cheap.
const noChance = 0.3

// Without the heuristic that names it, each of these synthetic problems ends at an
// optimum that is worse than the given values.
func TestEachHeuristicIsNeeded(t *testing.T) {
	const periodic = "periodic(period=0.3:20)"
	for _, c := range []struct {
		heuristic, kernel string
		rows, inputs      int
		noise, effort     float64
		f                 func(x []float64) float64
		values            []float64
	}{
		{"lengthLadder", "se", 70, 1, 0.05, noChance, waves(0.35, 0.69, 2.8, 0.74), []float64{13.75, 0.2575, 0.002239}},
		{"shorten", "se", 40, 4, 0.3, 1, waves(0.93, 9.4, 2, 32, 1.8, 3.2), []float64{4.025, 12.34, 9.026, 0.6185, 2e4, 0.1447}},
		{"explainNoise", "se", 35, 3, 0.05, 1, waves(4.7, 4.6, 1.1, 8.7), []float64{58.51, 1.816, 5.209, 8e4, 0.002815}},
		{"smooth", "se", 60, 3, 0.1, noChance, func(x []float64) float64 { return -0.54*x[0]*x[1]*x[2]/100 + 0.7*math.Abs(x[0]-5.1) },
			[]float64{5.36, 3.905, 10.31, 13.52, 0.02088}},
		{"randomStarts", "se + matern32", 45, 2, 0.05, 1, waves(1.3, 6.5, 1, 4.3), []float64{2.569, 2.167, 3e5, 1.395, 4e5, 2.394, 0.00078}},
		{"swap", "se + matern32", 45, 2, 0.05, 1, waves(2.9, 3, 0.35, 4.3), []float64{29.76, 1.218, 6e5, 0.09685, 165.7, 1.34, 0.0009659}},
		{"stagger", "se + matern12", 40, 1, 0.05, noChance, waves(2, 0.21, 0.48, 22, 1.2, 8.1), []float64{1.913, 0.03303, 0.7446, 4.166, 1e-7}},
		{"reviveWeakest", "se + se", 70, 1, 0.1, noChance, waves(2.7, 24, 1.3, 0.77, 3.6, 7.4), []float64{2.177, 0.2257, 11.15, 2.003, 0.008721}},
		{"angleMoves", "se(rotated)", 40, 2, 0.1, noChance, func(x []float64) float64 { return 1.7 * math.Sin(2*math.Pi*(x[0]+1.4*x[1])/2.3) },
			[]float64{2.135, 5e4, 0.3427, -35.56, 0.01714}},
		{"lesser peaks", "se + " + periodic, 25, 1, 0.05, 1, waves(1.5, 29, 1.4, 0.66, 0.99, 19), []float64{10.3, 7.752, 65.59, 11.42, 0.66, 0.002567}},
		{"peaks of most contrast", "se + " + periodic, 30, 1, 0.05, 1, waves(0.88, 6, 1, 5.3, 0.7, 0.58), []float64{7.027, 1.957, 9.742, 8.297, 0.5797, 0.003262}},
		{"peaks beside the best point", "se + sho", 60, 1, 0.05, noChance, waves(1.3, 5.7, 1.4, 1), []float64{3.33, 2.083, 0.9775, 1, 2e5, 0.002383}},
		{"removal of known periods", periodic + " + " + periodic, 50, 1, 0.3, noChance, waves(1, 0.3, 5.5, 0.33, 1.4, 2.7),
			[]float64{33.73, 2.015, 0.3299, 1.286, 0.1354, 2.692, 0.05059}},
		{"multiplyPeriod", "se + " + periodic, 40, 1, 0.1, 1, waves(0.66, 1, 0.96, 3.3, 0.71, 16), []float64{1.193, 0.96, 1.928, 3.903, 1.003, 0.0103}},
		{"addCycles", periodic, 20, 1, 0.05, 1, waves(1.1, 4.1, 1.8, 4.7, 0.85, 3.3), []float64{5.895, 0.7779, 9.325, 0.00453}},
		{"longPeriod", periodic, 45, 1, 0.1, 1, waves(0.74, 0.63, 0.83, 0.72, 0.29, 2.7), []float64{0.691, 0.1498, 5.769, 0.02698}},
		{"sharpCycleMoves", "se + sho(period=1)", 60, 1, 0.3, noChance, waves(3.4, 2.3, 1.6, 1, 3.5, 2.4), []float64{59.99, 0.7766, 1.182, 5527, 0.09007}},
	} {
		t.Run(c.heuristic, func(t *testing.T) {
			x, y := synthetic(c.rows, c.inputs, c.noise, c.f)
			p := newProblem(t, c.kernel, x, y)
			p.Effort = c.effort
			checkReaches(t, p, c.values...)
		})
	}
}

// checkReaches checks that learning does as well as the given values.
func checkReaches(t *testing.T, p *Problem, values ...float64) {
	t.Helper()
	got := maximize(t, p)
	if have, want := got.Modes[0].LogLikelihood, logLikelihood(t, p, values...); have < want-distinct {
		t.Errorf("values %v give %v, but %v give %v", got.Values, have, values, want)
	}
}

func TestUsersParameterOfUnknownScale(t *testing.T) {
	x, y := synthetic(30, 1, 0.1, wave(3))
	for i := range x.Data {
		x.Data[i] *= 1000
	}
	// At a length of 1 the rows are independent, and the likelihood is flat.
	k := kernels.Func{Params: []kernels.Param{{}}, Cov: func(a, b, params []float64) float64 {
		r := (a[0] - b[0]) / params[0]
		return math.Exp(-r * r / 2)
	}}
	p := newProblemOf(t, k, x, eval.Numbers(1), y)
	p.Effort = noChance
	checkReaches(t, p, 2, 1000, 0.01)
}

func TestLevelsThatMoveAgainstEachOther(t *testing.T) {
	for levels, each := range map[int]int{2: 16, 3: 8, 6: 8} {
		x, y := synthetic(each*levels, 2, 0.05, wave(1.7))
		for i := range y {
			level := i % levels
			x.Row(i)[1] = float64(level)
			if level == 1 {
				y[i] *= -3
			}
		}
		p := newProblemOn(t, "se * category", x, []eval.Column{{}, {Kind: eval.Category, Levels: levels}}, y)
		p.Effort = noChance
		p.Kernel.Set(maximize(t, p).Values[:len(p.Kernel.Free())])
		if got := p.Kernel.Root().Children[1].Levels; got.Cov(1, 0) > -0.9*math.Sqrt(got.Cov(0, 0)*got.Cov(1, 1)) {
			t.Errorf("%d levels: got %v", levels, p.Kernel.Kernel())
		}
	}
}

func TestLineFarFromTheOrigin(t *testing.T) {
	for _, origin := range []float64{2000, 20_000} {
		x, y := synthetic(30, 1, 0.1, func(x []float64) float64 { return x[0] - 5 })
		for i := range x.Data {
			x.Data[i] += origin
		}
		checkReaches(t, newProblem(t, "linear + constant", x, y), 1, origin*origin, 0.01)
		checkReaches(t, newProblem(t, "polynomial(degree=1)", x, y), 1, origin*origin, 0.01)
	}
}

func TestFineDetailOnASteepLine(t *testing.T) {
	const slope = 300
	x, y := synthetic(60, 1, 0.01, func(x []float64) float64 { return slope*x[0] + wave(2)(x) })
	p := newProblem(t, "linear + se", x, y)
	for _, p.Bayes = range []bool{false, true} {
		// The noise variance is 10⁻¹⁰ of y's. Sixty rows settle it to a factor of 2.
		checkValues(t, maximize(t, p).Values[3:], []float64{1e-4}, math.Ln2)
	}
}

func TestNuggetTakesWhatRepeatsShare(t *testing.T) {
	x, y := synthetic(60, 1, 0.5, wave(8))
	_, scatter := synthetic(60, 2, 0.05, func([]float64) float64 { return 0 })
	for i := range y {
		x.Data[i], y[i] = x.Data[i/2*2], y[i/2*2]+scatter[i]
	}
	p := newProblem(t, "se + nugget", x, y)
	p.Effort = 0
	checkReaches(t, p, 1, 2, 0.25, 0.005)
}

func TestLengthOnTheSphere(t *testing.T) {
	// The places straddle the date line, so their longitudes span nearly 360°.
	x, y := synthetic(50, 2, 0.05, waves(1, 6, 1, 9))
	for i := range y {
		x.Row(i)[0] = math.Remainder(x.Row(i)[0]+175, 360)
	}
	p := newProblem(t, "se(sphere)", x, y)
	if span := newSpace(p).vector.Value(1).Unit; span < 1000 || span > 1120 {
		t.Errorf("ten degrees span %v km", span)
	}
	p.Effort = 0
	checkReaches(t, p, 2, 250, 0.0025)
}

// firstLengths returns the lengths, term by term, of each first start for a sum on a long series.
func firstLengths(t *testing.T, kernel string, effort float64) (lengths [][2]float64) {
	x, y := synthetic(2000, 1, 0.1, wave(3))
	p := newProblem(t, kernel, x, y)
	p.Effort = effort
	s := newSearch(t.Context(), p)
	starts, err := s.firstStarts()
	if err != nil {
		t.Fatal(err)
	}
	for _, z := range starts {
		lengths = append(lengths, [2]float64{s.space.axes[1].At(z[1]), s.space.axes[3].At(z[3])})
	}
	return lengths
}

func TestEachTermStartsOnceAtAFineScale(t *testing.T) {
	const gap = 10.0 / 2000
	starts := firstLengths(t, "matern32 + matern12", 1)
	for term := range 2 {
		if !slices.ContainsFunc(starts, func(l [2]float64) bool { return l[term] < 10*gap && l[1-term] > 100*gap }) {
			t.Errorf("term %d alone is never short: %v", term, starts)
		}
	}
}

func TestSingleDescentKeepsTheUsersStart(t *testing.T) {
	for _, lengths := range firstLengths(t, "matern32(length=~4) + matern12", 0) {
		if math.Abs(lengths[0]-4) > 1e-12 {
			t.Errorf("a start has the lengths %v, want 4 for the first", lengths)
		}
	}
}
