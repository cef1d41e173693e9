package gp_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

func box(lo, hi int, height float64) func(int) float64 {
	return func(row int) float64 {
		if lo <= row && row < hi {
			return height
		}
		return 0
	}
}

func flare(row int) float64 { return box(150, 300, 4)(row) * math.Exp(-float64(row-150)/1.5) }

// events are signals that start after row 100 of 240, with rows at which they show.
var events = []struct {
	name  string
	shape func(int) float64
	shown []int
}{
	{"transit", box(140, 165, -2), []int{148, 152, 156}},
	{"transit of five rows", box(140, 145, -2), nil},
	{"change of level", box(140, 240, 3), []int{160, 200, 239}},
	{"change of slope", func(row int) float64 { return max(0, float64(row-140)/2) }, []int{170, 200, 230}},
	{"eclipse", func(row int) float64 { return min(0, math.Abs(float64(row-150))/3-2) }, nil},
	{"rounded eclipse", func(row int) float64 { return -2 * math.Exp(-math.Pow(float64(row-150)/3, 2)) }, nil},
}

func TestSignalSurvivesFit(t *testing.T) {
	for _, e := range events {
		for _, kernel := range []string{"se", "matern32"} {
			t.Run(e.name+"/"+kernel, func(t *testing.T) {
				m := fit(t, wave(2, 240, func(row int) float64 { return e.shape(row) + box(50, 51, 30)(row) }), gp.Config{Kernel: parse(t, kernel), Effort: 0.1})
				sameOutliers(t, m, 50)
				follows(t, m, e.shape, 0.3, e.shown...)
			})
		}
	}
}

// addRest adds the rows of d that m lacks, so many at a time.
func addRest(t *testing.T, m *gp.Model, d gp.Data, batch int) {
	t.Helper()
	for from := m.Data().X.Rows; from < d.X.Rows; from += batch {
		must(t, m.Add(span(d, from, from+batch)))
	}
}

func TestSignalSurvivesAStream(t *testing.T) {
	start := fit(t, wave(2, 100, calm), gp.Config{Kernel: parse(t, "matern32")})
	for _, e := range events {
		for _, batch := range []int{1, 3, 140} {
			t.Run(fmt.Sprint(e.name, "/", batch), func(t *testing.T) {
				m := start.Clone()
				addRest(t, m, wave(2, 240, func(row int) float64 { return e.shape(row) + box(110, 111, 30)(row) }), batch)
				sameOutliers(t, m, 110)
				follows(t, m, e.shape, 0.4, e.shown...)
			})
		}
	}
}

func TestFlareBendsNothing(t *testing.T) {
	d, cfg := wave(3, 240, flare), gp.Config{Kernel: parse(t, "matern32")}
	for _, batch := range []int{0, 1, 140} {
		m := fit(t, span(d, 0, 100), cfg)
		if batch == 0 {
			m = fit(t, d, cfg)
		}
		addRest(t, m, d, batch)
		// The fourth row of the flare is eleven times the noise, and the seventh is lost in it.
		if got := m.Outliers(); len(got) < 4 || got[0] != 150 || got[len(got)-1] > 156 {
			t.Errorf("in batches of %d, the outliers are %v", batch, got)
		}
		follows(t, m, calm, 3*scatter, 149, 150, 152, 155)
	}
}

func TestBriefTransitsThatRecurAreSignal(t *testing.T) {
	d := wave(4, 600, func(row int) float64 {
		if math.Mod(float64(row), 87.3) > 84.8 {
			return -1
		}
		return spikes(map[int]float64{40: -2, 300: 2, 375: -1})(row)
	})
	cfg := gp.Config{Kernel: parse(t, "matern32"), Effort: 0.1}
	sameOutliers(t, fit(t, d, cfg), 40, 300, 375)
	for _, batch := range []int{1, 50} {
		m := fit(t, span(d, 0, 80), cfg)
		addRest(t, m, d, batch)
		sameOutliers(t, m, 40, 300, 375)
	}
}

func TestEclipsesInASparseSurveyAreSignal(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 14))
	x, y, shuffled := make([]float64, 200), make([]float64, 200), make([]float64, 200)
	for i := range x {
		x[i], y[i] = 1500*rng.Float64(), 15+0.02*rng.NormFloat64()
		if math.Mod(x[i], 1.7371) < 0.11 {
			y[i] += 0.7
		}
	}
	cfg := gp.Config{Kernel: parse(t, "matern12"), Effort: 0.1}
	sameOutliers(t, fit(t, series(x, y), cfg))

	// The same readings at other times have no period.
	var want []int
	for i, j := range rng.Perm(len(y)) {
		if shuffled[i] = y[j]; y[j] > 15.5 {
			want = append(want, i)
		}
	}
	sameOutliers(t, fit(t, series(x, shuffled), cfg), want...)
}

func TestRunSurvivesASnapshot(t *testing.T) {
	d := wave(6, 110, box(100, 110, 3))
	m := fit(t, span(d, 0, 100), gp.Config{Kernel: parse(t, "matern32")})
	addRest(t, m, span(d, 0, 104), 1)
	sameOutliers(t, m, 100, 101, 102, 103)
	restored, err := gp.Restore(t.Context(), m.Snapshot())
	must(t, err)
	addRest(t, restored, span(d, 0, 105), 1)
	sameOutliers(t, restored)
	sameOutliers(t, m, 100, 101, 102, 103)
}

func TestRunInSeveralInputs(t *testing.T) {
	d := synthetic(rand.New(rand.NewPCG(7, 14)), 90, 2, true)
	d.Y[10] += 500
	for _, row := range []int{70, 80, 81, 82, 83, 84} {
		d.Y[row] += 20
	}
	start := fit(t, span(d, 0, 60), gp.Config{Kernel: parse(t, "se")})
	m := start.Clone()
	addRest(t, m, span(d, 0, 84), 1)
	sameOutliers(t, m, 10, 70, 80, 81, 82, 83)
	addRest(t, m, span(d, 0, 85), 1)
	sameOutliers(t, m, 10, 70)
	addRest(t, start, d, 30)
	sameOutliers(t, start, 10, 70)
}

// TestWildRowLeavesTheWeights compares a model of two forms, with and without a
// logarithm, before and after a wild row, which should tell nothing.
func TestWildRowLeavesTheWeights(t *testing.T) {
	d := wave(8, 100, calm)
	s := fit(t, d, gp.Config{Kernel: parse(t, "matern52")}).Snapshot()
	logged := fit(t, d, gp.Config{Kernel: parse(t, "matern52"), Transform: gp.Log}).Snapshot().Members[0]
	plain := s.Members[0]
	for _, weight := range []float64{0.3, 0.7} {
		for _, y := range []float64{1e-3, 9, 1e6} {
			plain.Weight, logged.Weight = weight, 1-weight
			s.Members, s.Reserve = []gp.Member{plain, logged}, &plain
			m, err := gp.Restore(t.Context(), s)
			must(t, err)
			must(t, m.Add(series([]float64{50.5}, []float64{y})))
			sameOutliers(t, m, 100)
			follows(t, m, calm, scatter, 50)
			after := m.Snapshot()
			near(t, "weight", after.Members[0].Weight, weight, 0.05)
			if got := after.Reserve.Outliers; len(got) != 1 || got[0].Row != 100 {
				t.Errorf("the reserve has the outliers %v", got)
			}
			must(t, m.Remove(100))
			near(t, "weight after Remove", m.Snapshot().Members[0].Weight, weight, 1e-6)

			must(t, m.Add(series([]float64{50.5}, []float64{-999})))
			sameOutliers(t, m, 100)
			follows(t, m, calm, scatter, 50)
		}
	}
}

func TestOutliersAmongBands(t *testing.T) {
	const rows = 180
	d := wave(9, rows, spikes(map[int]float64{20: 1.5, 61: -40, 100: 1.5, 160: -1.5, 171: 1.5}))
	x := linalg.NewMatrix(rows, 2)
	d.YErr = slices.Repeat([]float64{scatter}, rows)
	d.YErr[100], d.YErr[171] = 1, 1 // these two own up to their errors
	for i := range rows {
		x.Row(i)[0], x.Row(i)[1] = float64(i), float64(i%3)
		d.Y[i] += 10 * float64(i%3)
	}
	d.X = x
	cfg := gp.Config{Kernel: parse(t, "matern32"), Inputs: []gp.Input{{}, {Kind: gp.Category}}}
	sameOutliers(t, fit(t, d, cfg), 20, 61, 160)
	m := fit(t, span(d, 0, 150), cfg)
	addRest(t, m, d, 1)
	sameOutliers(t, m, 20, 61, 160)
}
