package gp_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/linalg"
)

func TestAtAndMeanAlone(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		m := fit(t, tr.data, tr.config)
		wantMean, wantVariance := predict(t, m, tr.query)
		alone := make([]float64, tr.query.Rows)
		must(t, m.Predict(alone, nil, tr.query))
		allNear(t, alone, wantMean, tolerance)
		for i := range alone {
			mean, variance, err := m.At(tr.query.Row(i)...)
			must(t, err)
			allNear(t, []float64{mean, variance}, []float64{wantMean[i], wantVariance[i]}, tolerance)
		}
		allocatesNothing(t, "At", func() {
			x := [3]float64{0.5, 1, 2}
			_, _, err := m.At(x[:tr.inputs]...)
			must(t, err)
		})
	})
}

func TestPredictInBlocks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	d, query := synthetic(rng, 6, 1, false), points(rng, 6500, 1)
	mean, variance := predict(t, fit(t, d, given(t, "se(variance=1, length=1)", noise, gp.Linear)), query)
	want := newReference(squaredExp(1, 1), noise, gp.Linear, d)
	for i := query.Rows - 1; i >= 0; i -= 37 {
		wantMean, wantVariance := want.at(query.Row(i))
		allNear(t, []float64{mean[i], variance[i]}, []float64{wantMean, wantVariance}, tolerance)
	}
}

func TestInterpolation(t *testing.T) {
	d := series([]float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, []float64{0, 1, 4, 9, 16, 25, 36, 49, 64, 81})
	m := fit(t, d, given(t, "se(variance=2, length=1)", 0, nil))
	mean, variance := predict(t, m, d.X)
	allNear(t, mean, d.Y, tolerance)
	cov := linalg.NewMatrix(10, 10)
	must(t, m.Covariance(cov, d.X))
	for i, v := range variance {
		if c := cov.Row(i)[i]; min(v, c) < 0 || max(v, c) > tolerance {
			t.Errorf("the variances in row %d are %v and %v, want 0 or just over", i, v, c)
		}
	}
}

func TestCovariance(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		got, want := gapped(tr.query.Rows, tr.query.Rows), tr.reference(tr.data)
		must(t, fit(t, tr.data, tr.config).Covariance(got, tr.query))
		for i := range got.Rows {
			for j := range i + 1 {
				near(t, "covariance", got.Row(i)[j], want.covariance(tr.query.Row(i), tr.query.Row(j)), tolerance)
				near(t, "its mirror", got.Row(j)[i], got.Row(i)[j], 0)
			}
		}
	})
}

// Moments of the draws must lie within five standard errors. One point is far
// out, where the uncertainty of an estimated mean shows.
func TestSampleMoments(t *testing.T) {
	const draws, n = 600, 3
	eachTrial(t, func(t *testing.T, tr *trial) {
		x := tr.query
		x.Rows, x.Row(0)[0] = n, 25
		m, want := fit(t, tr.data, tr.config), tr.reference(tr.data)
		got, again := gapped(n, draws), gapped(n, draws)
		must(t, m.Sample(got, x, rand.New(rand.NewPCG(1, 2))))
		must(t, m.Sample(again, x, rand.New(rand.NewPCG(1, 2))))
		var variance [n]float64
		for i := range n {
			allNear(t, again.Row(i), got.Row(i), 0)
			var mean, total float64
			mean, variance[i] = want.at(x.Row(i))
			for j := range draws {
				got.Row(i)[j] -= mean
				total += got.Row(i)[j]
			}
			near(t, "error of the mean", total/math.Sqrt(draws*variance[i]), 0, 5)
			for j := range i + 1 {
				c := want.covariance(x.Row(i), x.Row(j))
				standard := math.Sqrt((variance[i]*variance[j] + c*c) / draws)
				near(t, "error of the covariance", (dot(got.Row(i), got.Row(j))/draws-c)/standard, 0, 5)
			}
		}
	})
}

// Few rows use the dense solver, on which these draws would need 400 MB.
func TestLongDrawFromThePrior(t *testing.T) {
	const n = 6000
	cfg := given(t, "matern12(variance=4, length=0.001)", noise, gp.Level(3))
	cfg.MaxBytes = 10 << 20
	x, draw := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i] = float64(i)
	}
	must(t, fit(t, series(nil, nil), cfg).Sample(linalg.Column(draw), linalg.Column(x), rand.New(rand.NewPCG(3, 4))))
	// The square of a draw from N(3, 4) has mean 13 and variance 176.
	near(t, "standard errors", (dot(draw, draw)/n-13)/math.Sqrt(176.0/n), 0, 5)
}

// Central differences of the reference err by its rounding over the step, plus
// the step squared times a third derivative of up to 10³.
func TestGradient(t *testing.T) {
	const step, allowed = 1e-5, 1e-6
	eachTrial(t, func(t *testing.T, tr *trial) {
		m, want, x := fit(t, tr.data, tr.config), tr.reference(tr.data), tr.query.Row(0)
		dMean, dVariance := make([]float64, tr.inputs), make([]float64, tr.inputs)
		if _, ok := tr.config.Mean.(gp.MeanFunc); ok {
			refused(t, m.Gradient(dMean, nil, x...), "MeanFunc")
			dMean = nil
		}
		must(t, m.Gradient(dMean, nil, x...))
		alone := slices.Clone(dMean)
		must(t, m.Gradient(dMean, dVariance, x...))
		allNear(t, alone, dMean, tolerance)
		for d := range x {
			above, below := slices.Clone(x), slices.Clone(x)
			above[d], below[d] = x[d]+step, x[d]-step
			meanAbove, varianceAbove := want.at(above)
			meanBelow, varianceBelow := want.at(below)
			near(t, "slope of the variance", dVariance[d], (varianceAbove-varianceBelow)/(2*step), allowed)
			if dMean != nil {
				near(t, "slope of the mean", dMean[d], (meanAbove-meanBelow)/(2*step), allowed)
			}
		}
	})
}

func TestPredictTerms(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		m, want := fit(t, tr.data, tr.config), tr.reference(tr.data)
		got := gapped(tr.query.Rows, len(m.Terms()))
		must(t, m.PredictTerms(got, tr.query))
		for i := range got.Rows {
			for j, term := range tr.terms {
				near(t, m.Terms()[j].String(), got.Row(i)[j], want.share(term, tr.query.Row(i)), tolerance)
			}
		}
	})
}

func TestLeaveOneOut(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		m, d := fit(t, tr.data, tr.config), tr.data
		mean, variance := make([]float64, tr.rows), make([]float64, tr.rows)
		score, err := m.LeaveOneOut(mean, variance)
		must(t, err)
		if tr.config.Mean == gp.Average || tr.config.Mean == gp.Median {
			tr.config.Mean = gp.Level(tr.reference(d).fixedMean(nil))
		}
		for _, i := range []int{0, tr.rows - 2} {
			wantMean, wantVariance := tr.reference(pick(d, func(row int) bool { return row != i })).at(d.X.Row(i))
			if tr.bars {
				wantVariance += d.YErr[i] * d.YErr[i]
			}
			allNear(t, []float64{mean[i], variance[i]}, []float64{wantMean, wantVariance + noise}, tolerance)
		}
		want := 0.0
		for i, y := range d.Y {
			want -= ((y-mean[i])*(y-mean[i])/variance[i] + math.Log(2*math.Pi*variance[i])) / 2
		}
		alone, err := m.LeaveOneOut(nil, nil)
		must(t, err)
		allNear(t, []float64{score, alone}, []float64{want, want}, tolerance)
	})
}

func TestLeaveOutARowThatTheMeanNeeds(t *testing.T) {
	d := series([]float64{0, 0, 1, 0}, []float64{1, 2, 3, 4})
	_, err := fit(t, d, given(t, "se(variance=1, length=1)", noise, gp.Linear)).LeaveOneOut(nil, nil)
	refused(t, err, "row 2: the linear mean cannot be estimated without")
	_, err = fit(t, span(d, 0, 1), given(t, "se(variance=1, length=1)", noise, gp.Constant)).LeaveOneOut(nil, nil)
	refused(t, err, "row 0: the constant mean cannot be estimated without")

	heldOut, err := fit(t, d, given(t, "se(variance=1, length=1)", noise, gp.Linear)).HeldOut(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for row, h := range heldOut {
		for _, v := range []float64{h.Mean(), h.Variance(), h.CDF(1), h.Quantile(0.5), h.LogDensity(1), h.CRPS(1)} {
			if math.IsNaN(v) != (row == 2) {
				t.Errorf("row %d has the result %v", row, v)
			}
		}
	}
}

// readAll calls every method that only reads.
func readAll(t *testing.T, m *gp.Model, x linalg.Matrix) []float64 {
	mean, variance, slope := make([]float64, x.Rows), make([]float64, x.Rows), make([]float64, x.Cols)
	cov, draws, terms := linalg.NewMatrix(x.Rows, x.Rows), linalg.NewMatrix(x.Rows, 2), linalg.NewMatrix(x.Rows, len(m.Terms()))
	one, oneVariance, errAt := m.At(x.Row(0)...)
	score, errScore := m.LeaveOneOut(nil, nil)
	for _, err := range []error{
		errAt, errScore, m.Predict(mean, variance, x), m.Gradient(nil, slope, x.Row(0)...), m.Covariance(cov, x),
		m.Sample(draws, x, rand.New(rand.NewPCG(1, 2))), m.PredictTerms(terms, x),
	} {
		if err != nil {
			t.Error(err)
		}
	}
	return slices.Concat(mean, variance, slope, cov.Data, draws.Data, terms.Data, m.Snapshot().Data.Y,
		[]float64{one, oneVariance, score, m.LogLikelihood()})
}

func TestConcurrentReaders(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		want, m := readAll(t, fit(t, tr.data, tr.config), tr.query), fit(t, tr.data, tr.config)
		var readers sync.WaitGroup
		for range 8 {
			readers.Add(1)
			go func() {
				defer readers.Done()
				if !slices.Equal(readAll(t, m, tr.query), want) {
					t.Error("a reader among others got other answers than one alone")
				}
			}()
		}
		readers.Wait()
	})
}
