package outlier

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/krige/krige/gp/internal/noise"
)

func normals(rng *rand.Rand, n int) []float64 {
	y := make([]float64, n)
	for i := range y {
		y[i] = rng.NormFloat64()
	}
	return y
}

func ticks(n int) []float64 {
	times := make([]float64, n)
	for i := range times {
		times[i] = float64(i)
	}
	return times
}

func newSeries(t *testing.T, times []float64, groups []int) *Series {
	t.Helper()
	s, err := NewSeries(t.Context(), times, groups)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func rowsOf(outliers []noise.Outlier) (rows []int) {
	for _, o := range outliers {
		rows = append(rows, o.Row)
	}
	return rows
}

func at(rows ...int) (outliers []noise.Outlier) {
	for _, row := range rows {
		outliers = append(outliers, noise.Outlier{Row: row, Variance: 1})
	}
	return outliers
}

func sameRows(t *testing.T, what string, got []int, want ...int) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got the rows %v, want %v", what, got, want)
	}
}

// A row at the limit gains just its charge, by the normal density itself.
func TestLimitPaysTheCharge(t *testing.T) {
	logDensity := func(miss, variance float64) float64 { return -(miss*miss/variance + math.Log(variance)) / 2 }
	for _, rows := range []int{3, 50, 1e6} {
		z := Limit(rows)
		// Each of the four steps cuts an error of under 4 by a factor over 9.
		if gain := logDensity(z, 1+New(0, z, z).Variance) - logDensity(z, 1); math.Abs(gain-Charge(rows)) > 1e-3 {
			t.Errorf("among %d rows the gain is %v, and the charge %v", rows, gain, Charge(rows))
		}
	}
}

// levelSearch returns a search for the model of an unknown level plus noise of a
// given variance, and counts its passes.
func levelSearch(y []float64, noiseVar float64, passes *int) *Search {
	return &Search{Rows: len(y), LeaveOneOut: func(outliers []noise.Outlier) (miss, variance []float64, _ error) {
		*passes++
		weights := slices.Repeat([]float64{1 / noiseVar}, len(y))
		for _, o := range outliers {
			weights[o.Row] = 1 / (noiseVar + o.Variance)
		}
		var sum, total float64
		for i, w := range weights {
			sum, total = sum+w*y[i], total+w
		}
		for i, w := range weights {
			miss, variance = append(miss, y[i]-(sum-w*y[i])/(total-w)), append(variance, noiseVar+1/(total-w))
		}
		return miss, variance, nil
	}}
}

func TestRevise(t *testing.T) {
	clean := normals(rand.New(rand.NewPCG(1, 1)), 100)
	revise := func(y []float64, noiseVar float64, rescale bool, start []noise.Outlier) (r Revision, passes int) {
		s := levelSearch(y, noiseVar, &passes)
		s.Rescale = rescale
		r, _ = s.Revise(start)
		return r, passes
	}
	if r, passes := revise(clean, 1, true, nil); r.Changed || passes != 1 {
		t.Errorf("clean rows gave %+v in %d passes", r, passes)
	}
	r, _ := revise(clean, 1, true, at(3))
	sameRows(t, "a false start", rowsOf(r.Outliers))

	swamping := slices.Clone(clean)
	swamping[5], swamping[60] = 1e5, -9
	r, _ = revise(swamping, 1, false, nil)
	sameRows(t, "a row that makes all others miss", rowsOf(r.Outliers), 5, 60)
	if again, passes := revise(swamping, 1, false, r.Outliers); again.Changed || passes != 1 {
		t.Errorf("the right start gave %+v in %d passes", again, passes)
	}

	// Eight rows of ±20 raise the noise variance to 33, beside which none is wild.
	masking := slices.Clone(clean)
	for i := range 8 {
		masking[i] = float64(40*(i%2) - 20)
	}
	r, _ = revise(masking, 33, true, nil)
	sameRows(t, "rows that mask each other", rowsOf(r.Outliers), 0, 1, 2, 3, 4, 5, 6, 7)

	if r, _ = revise(clean, 1e-4, false, nil); len(r.Outliers) != 10 {
		t.Errorf("%d of 100 rows are outliers, want the limit of 10", len(r.Outliers))
	}
}

func TestSeedsOfShapes(t *testing.T) {
	for _, c := range []struct {
		name  string
		shape []float64 // from row 40 on
		want  []int
	}{
		{"nothing", nil, nil},
		{"spike", []float64{-50}, []int{40}},
		{"four rows", []float64{50, 50, 50, 50}, []int{40, 41, 42, 43}},
		{"five rows", []float64{50, 50, 50, 50, 50}, nil},
		{"five rows that swing", []float64{50, -50, 50, -50, 50}, nil},
		{"flare", []float64{800, 400, 200, 100, 50, 25}, []int{40, 41, 42, 43, 44, 45}},
		{"eclipse", []float64{-25, -100, -200, -100, -25}, nil},
		{"change of level", slices.Repeat([]float64{50}, 60), nil},
		{"spike in a transit", []float64{-50, -50, -50, -900, -50, -50, -50}, []int{43}},
	} {
		y := normals(rand.New(rand.NewPCG(2, 2)), 100)
		for i, v := range c.shape {
			y[40+i] += v
		}
		sameRows(t, c.name, rowsOf(newSeries(t, ticks(100), nil).Seeds(y)), c.want...)

		// The order of the rows means nothing.
		times := ticks(100)
		slices.Reverse(times)
		slices.Reverse(y)
		var got []int
		for _, o := range slices.Backward(newSeries(t, times, nil).Seeds(y)) {
			got = append(got, 99-o.Row)
		}
		sameRows(t, c.name+", reversed", got, c.want...)
	}
}

func TestSeedsWithoutASeries(t *testing.T) {
	y := normals(rand.New(rand.NewPCG(3, 3)), 40)
	sameRows(t, "clean", rowsOf(Seeds(y)))
	y[1], y[7], y[8], y[30] = 30, 1e9, -40, 30
	sameRows(t, "a tenth", rowsOf(Seeds(y)), 1, 7, 8, 30)
}

func TestLeastMiss(t *testing.T) {
	flat := make([]float64, 100)
	flat[10], flat[30], flat[50], flat[70] = 2, 2, 2, 2
	dithering := slices.Clone(flat)
	dithering[80], dithering[90] = -2, 1000
	for _, series := range []*Series{nil, newSeries(t, ticks(100), nil)} {
		for _, c := range []struct {
			name    string
			y       []float64
			typical float64
		}{
			{"no ties", normals(rand.New(rand.NewPCG(4, 4)), 100), 0},
			{"too few departures to be noise", flat, 0},
			{"dithering", dithering, 2},
		} {
			if got, want := LeastMiss(c.y, series, 100), c.typical*Limit(100); got != want {
				t.Errorf("%s, as a series %v: got %v, want %v", c.name, series != nil, got, want)
			}
		}
	}
}

func TestNearKeepsToTracks(t *testing.T) {
	s := newSeries(t, []float64{0, 1, 2, 3, 4, 5, 6, 7, 2.5}, []int{0, 1, 0, 1, 0, 1, 0, 1, 1})
	sameRows(t, "reach 1", s.Near(8, 1), 1, 3, 8)
	sameRows(t, "reach 2", s.Near(8, 2), 1, 3, 5, 8)
}

func TestWithoutRuns(t *testing.T) {
	kept, takenBack := WithoutRuns(at(2, 7, 8, 9), at(10, 11, 20, 21, 30, 31, 32, 33, 34))
	sameRows(t, "kept", rowsOf(kept), 20, 21)
	sameRows(t, "taken back", takenBack, 7, 8, 9)
}

func TestThreeTransitsRecur(t *testing.T) {
	y := normals(rand.New(rand.NewPCG(4, 4)), 2000)
	want := []int{300, 301, 950, 951, 1600, 1601}
	for _, row := range want {
		y[row] -= 30
	}
	y[77] += 30
	sameRows(t, "recurring", slices.Sorted(slices.Values(newSeries(t, ticks(2000), nil).Recurring(y))), want...)
}

// A false period leaves bad rows in the fit, so it has to be rare.
func TestRandomSpikesSeldomRecur(t *testing.T) {
	const trials = 100
	rng, fooled := rand.New(rand.NewPCG(5, 5)), 0
	for trial := range trials {
		times, y := ticks(200), normals(rng, 200)
		for i := 0; trial%2 == 0 && i < len(times); i++ {
			times[i] = rng.Float64()
		}
		for range 3 + trial%13 {
			y[rng.IntN(len(y))] = 100 * math.Pow(10, rng.Float64())
		}
		if len(newSeries(t, times, nil).Recurring(y)) > 0 {
			fooled++
		}
	}
	if fooled > trials/100 {
		t.Errorf("%d of %d series with random spikes have a period", fooled, trials)
	}
}
