package learn

import (
	"context"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/krige/krige/kernels"
	"github.com/krige/krige/kernels/eval"
)

func periodsOf(p *Problem, values []float64) (periods []float64) {
	for _, parameter := range p.Kernel.Free() {
		if parameter.Kind == eval.KindPeriod || parameter.Kind == eval.KindResonance {
			periods = append(periods, values[parameter.Index])
		}
	}
	slices.Sort(periods)
	return periods
}

// periodsToTry returns the periods of one input that a kernel with other terms would
// try: the highest peaks by Score less Handicap, in that order, and then those
// of most Contrast once slow changes are taken out. There are none if the input
// or y does not vary. The error is that of ctx.
func (d *Data) periodsToTry(ctx context.Context, input int, effort float64) ([]Period, error) {
	in := d.spreadOf([]int{input})
	b := band{input: input, longest: longestScanned * in.span, shortest: d.shortestPeriod(in, d.reach(effort, 1), effort)}
	return d.likelyPeriods(ctx, b, nil, true)
}

func TestFindsPeriods(t *testing.T) {
	for _, c := range []struct {
		name, kernel string
		f            func(x []float64) float64
		want         []float64
	}{
		{"far shorter than the usual gap", "periodic", wave(0.0731), []float64{0.0731}},
		{"not a multiple", "periodic(period=0.2:5)", wave(0.731), []float64{0.731}},
		{"two unequal dips", "periodic(period=0.1:5)",
			func(x []float64) float64 { return 2*wave(0.3)(x) + wave(0.6)(x)/2 }, []float64{0.6}},
		{"on a steep curve", "se + periodic(period=0.2:9)",
			func(x []float64) float64 { return 20*wave(17)(x) + wave(0.43)(x) }, []float64{0.43}},
		{"two at once", "periodic(period=0.2:2) + periodic(period=0.2:2)",
			func(x []float64) float64 { return 4*wave(0.97)(x) + wave(0.29)(x) }, []float64{0.29, 0.97}},
	} {
		t.Run(c.name, func(t *testing.T) {
			x, y := synthetic(56, 1, 0.05, c.f)
			p := newProblem(t, c.kernel, x, y)
			// The next fringe is a cycle in the span away: allow a tenth of that.
			checkValues(t, periodsOf(p, maximize(t, p).Values), c.want, c.want[0]/100)
		})
	}
}

func TestLongestAliasWins(t *testing.T) {
	x, y := synthetic(40, 1, 0.05, func([]float64) float64 { return 0 })
	for i := range y {
		x.Data[i] = float64(i)
		y[i] += wave(7.3)(x.Row(i))
	}
	p := newProblem(t, "periodic(period=0.3:12)", x, y)
	for _, p.Effort = range []float64{0, 1} {
		checkValues(t, periodsOf(p, maximize(t, p).Values), []float64{7.3}, 0.01)
	}
}

func TestErrorBarsGuideTheScan(t *testing.T) {
	x, y := synthetic(48, 1, 0.05, wave(0.37))
	yErr := slices.Repeat([]float64{0.05}, len(y))
	for i := range 16 {
		y[i], yErr[i] = 5*wave(0.9)(x.Row(i)), 9
	}
	p := newProblem(t, "periodic(period=0.1:5)", x, y)
	p.setErrorBars(yErr)
	checkValues(t, periodsOf(p, maximize(t, p).Values), []float64{0.37}, 0.004)
}

func TestFloorOnlyOnRegularTimes(t *testing.T) {
	for name, c := range map[string]struct {
		time  func(i int) float64
		floor float64 // or 0 for under a tenth of a gap
	}{
		"days":       {func(i int) float64 { return float64(i) }, 2},
		"weekdays":   {func(i int) float64 { return float64(i/5*7 + i%5) }, 2},
		"a few days": {func(i int) float64 { return float64(i * (i + 1) / 2) }, 2},
		"months": {func(i int) float64 {
			return float64(time.Date(2000, time.Month(i), 1, 0, 0, 0, 0, time.UTC).Unix()) / 86400
		}, 62},
		"some nights": {func(i int) float64 { return float64(3*i) + 0.2*math.Sin(float64(i*i)) }, 0},
	} {
		x, y := synthetic(60, 1, 1, wave(1))
		for i := range y {
			x.Data[i] = c.time(i)
		}
		if got := newSpace(newProblem(t, "periodic", x, y)).vector.Value(2).Lo; c.floor > 0 && got != c.floor || c.floor == 0 && got > 0.3 {
			t.Errorf("%s: the shortest period is %v", name, got)
		}
	}
}

func TestStartIsAlwaysTried(t *testing.T) {
	// The start is 2% off, which is many fringes, and beyond the usual scan.
	const period = 1.3e-5
	x, y := synthetic(40, 1, 0.05, wave(period))
	p := newProblem(t, "periodic(period=~1.325e-5)", x, y)
	checkValues(t, periodsOf(p, maximize(t, p).Values), []float64{period}, period/100)

	// On a grid too, though an alias is longer.
	for i := range y {
		x.Data[i] = float64(i)
		y[i] = wave(0.7)(x.Row(i))
	}
	p = newProblem(t, "periodic(period=~0.7)", x, y)
	p.Effort = 0
	checkValues(t, periodsOf(p, maximize(t, p).Values), []float64{0.7}, 0.002)
}

// renamed is a kernel under another name.
type renamed struct{ kernels.Kernel }

func (k renamed) Spec() *eval.Spec {
	spec := *k.Kernel.Spec()
	spec.Name = "renamed"
	return &spec
}

func TestNameChangesNothing(t *testing.T) {
	x, y := synthetic(30, 1, 0.1, wave(0.37))
	k := kernels.Periodic{Period: kernels.Range(0.1, 5)}
	want := maximize(t, newProblemOf(t, k, x, eval.Numbers(1), y)).Values
	if got := maximize(t, newProblemOf(t, renamed{k}, x, eval.Numbers(1), y)).Values; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLevelsShareAPeriod(t *testing.T) {
	const period = 0.0731
	for name, c := range map[string]struct {
		levels, each int
		sign         float64
	}{"opposite": {2, 30, -1}, "many of few rows": {12, 6, 1}} {
		x, y := synthetic(c.levels*c.each, 3, 0.1, wave(period))
		for i := range y {
			level := float64(i % c.levels)
			x.Row(i)[2], y[i] = level, 100*level+y[i]*math.Pow(2*c.sign, level)
		}
		columns := []eval.Column{{}, {Kind: eval.Drift}, {Kind: eval.Category, Levels: c.levels}}
		got, err := NewData(t.Context(), x, columns, y, nil, nil).periodsToTry(t.Context(), 0, 1)
		// The periodogram tells a period from its double only roughly.
		if err != nil || !slices.ContainsFunc(got[:2], func(p Period) bool { return math.Abs(p.Period/period-1) < period/100 }) {
			t.Errorf("%s: got %v and error %v", name, got, err)
		}
	}
}

// The periodogram's peaks are those of a wave that never fades, and a descent must
// go many of its fringes from there.
func TestFadingCycleLeavesItsPeak(t *testing.T) {
	const period, length = 0.2, 0.15
	x, y := synthetic(300, 1, 0, wave(1))
	slices.Sort(x.Data)
	random, state := rand.New(rand.NewPCG(1, 2)), 1i
	for i := 1; i < len(y); i++ {
		gap := x.Data[i] - x.Data[i-1]
		keep := math.Exp(-gap / length)
		state = state*cmplx.Rect(keep, 2*math.Pi*gap/period) + cmplx.Rect(math.Sqrt(1-keep*keep), 0)*complex(random.NormFloat64(), random.NormFloat64())
		y[i] = real(state)
	}
	p := newProblem(t, "cycle(harmonics=1, period=~0.3) * matern12", x, y)
	p.Effort, p.Tolerance = 0, 0.01
	checkReaches(t, p, 1, period, length, 1e-4)
}

func TestScansAreShared(t *testing.T) {
	x, y := synthetic(30, 1, 0.1, wave(0.37))
	p := newProblem(t, "cycle * se + matern12", x, y)
	if _, err := p.Data.periodsToTry(t.Context(), 0, p.Effort); err != nil {
		t.Fatal(err)
	}
	scans := len(p.Data.scans.results)
	checkValues(t, periodsOf(p, maximize(t, p).Values), []float64{0.37}, 0.004)
	if got := len(p.Data.scans.results); got != scans {
		t.Errorf("the fit made %d scans of its own", got-scans)
	}
}

func TestOutliersSetNoScale(t *testing.T) {
	x, y := synthetic(40, 1, 0.1, wave(0.37))
	y[7] = 1e6
	d := NewData(t.Context(), x, eval.Numbers(1), y, nil, []int{7})
	got, err := d.periodsToTry(t.Context(), 0, 1)
	if err != nil || d.variance > 1 || math.Abs(got[0].Period-0.37) > 0.002 {
		t.Errorf("got the variance %v, periods %v and error %v", d.variance, got, err)
	}
}

// Aliases have the same likelihood, so the prior alone sets their odds.
func TestAliasesAreRivalModes(t *testing.T) {
	x, y := synthetic(40, 1, 0.05, func([]float64) float64 { return 0 })
	for i := range y {
		x.Data[i] = float64(i)
		y[i] += wave(2.5)(x.Row(i))
	}
	p := newProblem(t, "periodic(period=1.5:3)", x, y)
	p.Bayes = true
	got := maximize(t, p)
	if len(got.Modes) < 2 {
		t.Fatalf("got the modes %v", got.Modes)
	}
	period, best, rival := got.Vector.Value(2), got.Modes[0], got.Modes[1]
	checkValues(t, []float64{period.At(best.Z[2]), period.At(rival.Z[2])}, []float64{2.5, 1 / 0.6}, 0.01)
	if odds := best.LogLikelihood + best.LogPrior - rival.LogLikelihood - rival.LogPrior; math.Abs(odds-math.Log(0.6/0.4)) > 0.01 {
		t.Errorf("the log odds are %v", odds)
	}
}
