package learn

import (
	"slices"
	"testing"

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
