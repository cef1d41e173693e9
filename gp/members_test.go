package gp_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// A blend is a model of three members whose values are known, so that the
// reference can average them itself. The last member models ln y.
type blend struct {
	data    gp.Data
	weights []float64
}

var blendValues = [][]float64{{1.5, 0.7, 0.1}, {0.6, 1.4, 0.3}, {0.2, 0.9, 0.02}} // variance, length, noise

func newBlend() *blend {
	d := synthetic(rand.New(rand.NewPCG(1, 2)), 20, 1, false)
	for i := range d.Y {
		d.Y[i]++ // now all are positive
	}
	return &blend{d, []float64{0.5, 0.2, 0.3}}
}

func (b *blend) model(t *testing.T) *gp.Model {
	s := gp.Snapshot{Data: b.data, Config: gp.Config{Outliers: gp.NoOutliers}}
	for k, transform := range []gp.Transform{gp.NoTransform, gp.NoTransform, gp.Log} {
		form := gp.Form{Kernel: kernels.SquaredExp{}, Mean: gp.Constant, Transform: transform}
		s.Members = append(s.Members, gp.Member{Form: form, Weight: b.weights[k], Values: blendValues[k]})
	}
	m, err := gp.Restore(t.Context(), s)
	must(t, err)
	return m
}

// process returns the mean and variance at x of member k's process, given d.
func (b *blend) process(k int, d gp.Data, x []float64) (mean, variance float64) {
	if k == 2 {
		d = logOf(d)
	}
	v := blendValues[k]
	return newReference(squaredExp(v[0], v[1]), v[2], gp.Constant, d).at(x)
}

func logOf(d gp.Data) gp.Data {
	d = span(d, 0, d.X.Rows)
	for i, y := range d.Y {
		if d.Y[i] = math.Log(y); d.YErr != nil {
			d.YErr[i] /= y
		}
	}
	return d
}

// moments returns the mean at x, and the variances of the function and of an observation.
func (b *blend) moments(x []float64) (mean, variance, observed float64) {
	for k, w := range b.weights {
		m, v := b.process(k, b.data, x)
		n := blendValues[k][2]
		ofObservation := v + n
		if k == 2 {
			m = math.Exp(m + (v+n)/2)
			v, ofObservation = m*m*math.Expm1(v), m*m*math.Expm1(v+n)
		}
		mean, variance, observed = mean+w*m, variance+w*(v+m*m), observed+w*(ofObservation+m*m)
	}
	return mean, variance - mean*mean, observed - mean*mean
}

// densities returns what each member, given d, makes of a further row.
func (b *blend) densities(d gp.Data, x []float64, y float64) (densities []float64) {
	for k := range b.weights {
		m, v := b.process(k, d, x)
		u, jacobian := y, 1.0
		if v += blendValues[k][2]; k == 2 {
			u, jacobian = math.Log(y), 1/y
		}
		densities = append(densities, jacobian*math.Exp(-(u-m)*(u-m)/(2*v))/math.Sqrt(2*math.Pi*v))
	}
	return densities
}

func TestMembersAreAveraged(t *testing.T) {
	b := newBlend()
	m, x := b.model(t), points(rand.New(rand.NewPCG(3, 4)), 4, 1)
	mean, variance := predict(t, m, x)
	predictions, err := m.Predictions(t.Context(), x, nil)
	must(t, err)
	cov, alone := linalg.NewMatrix(4, 4), make([]float64, 4)
	must(t, m.Covariance(cov, x))
	must(t, m.Predict(alone, nil, x))
	for i, p := range predictions {
		wantMean, wantVariance, wantObserved := b.moments(x.Row(i))
		atMean, atVariance, err := m.At(x.Row(i)...)
		must(t, err)
		allNear(t, []float64{mean[i], alone[i], atMean, p.Function.Mean(), p.Observation.Mean()}, slices.Repeat([]float64{wantMean}, 5), tolerance)
		allNear(t, []float64{variance[i], atVariance, p.Function.Variance(), cov.Row(i)[i]}, slices.Repeat([]float64{wantVariance}, 4), tolerance)
		near(t, "variance of an observation", p.Observation.Variance(), wantObserved, tolerance)
	}
	checkSlopes(t, m, x)

	const count = 20_000
	draws := linalg.NewMatrix(4, count)
	must(t, m.Sample(draws, x, rand.New(rand.NewPCG(5, 6))))
	for i := range 4 {
		for j := range i + 1 {
			var sum, squares float64
			for k := range count {
				product := (draws.Row(i)[k] - mean[i]) * (draws.Row(j)[k] - mean[j])
				sum, squares = sum+product/count, squares+product*product/count
			}
			near(t, "standard errors of the draws' covariance", (sum-cov.Row(i)[j])/math.Sqrt(squares/count), 0, 5)
		}
	}
}

// checkSlopes compares Gradient with central differences, whose error is about
// h² for the step and 10⁻¹³/h for rounding.
func checkSlopes(t *testing.T, m *gp.Model, x linalg.Matrix, inputs ...int) {
	t.Helper()
	const h = 1e-5
	if inputs == nil {
		inputs = []int{0}
	}
	dMean, dVariance := make([]float64, x.Cols), make([]float64, x.Cols)
	for i := range x.Rows {
		must(t, m.Gradient(dMean, dVariance, x.Row(i)...))
		for _, d := range inputs {
			pair := linalg.Matrix{Rows: 2, Cols: x.Cols, Stride: x.Cols, Data: slices.Concat(x.Row(i), x.Row(i))}
			pair.Row(0)[d] -= h
			pair.Row(1)[d] += h
			mean, variance := predict(t, m, pair)
			allNear(t, []float64{dMean[d], dVariance[d]}, []float64{(mean[1] - mean[0]) / (2 * h), (variance[1] - variance[0]) / (2 * h)}, 1e-6)
		}
	}
}

func TestLeaveOneOutWeighsMembersAgain(t *testing.T) {
	b := newBlend()
	m, want := b.model(t), 0.0
	all, err := m.HeldOut(t.Context())
	must(t, err)
	for i, y := range b.data.Y {
		// The density of a row given the others is the harmonic mean of the members'.
		inverse := 0.0
		for k, density := range b.densities(pick(b.data, func(j int) bool { return j != i }), b.data.X.Row(i), y) {
			inverse += b.weights[k] / density
		}
		near(t, "log density", all[i].LogDensity(y), -math.Log(inverse), tolerance)
		want -= math.Log(inverse)
	}
	score, err := m.LeaveOneOut(nil, nil)
	must(t, err)
	near(t, "score", score, want, tolerance)
}

func TestAddWeighsMembersAndRemoveUndoesIt(t *testing.T) {
	b := newBlend()
	m, x := b.model(t), points(rand.New(rand.NewPCG(3, 4)), 4, 1)
	before := answers(t, m, x)
	must(t, m.Add(series([]float64{0.3}, []float64{4})))
	want := b.densities(b.data, []float64{0.3}, 4)
	total := dot(want, b.weights)
	for k := range want {
		want[k] *= b.weights[k] / total
	}
	members, weights := m.Members()
	allNear(t, weights, want, tolerance)
	b.data, b.weights = m.Data(), want
	mean, _, err := members[1].At(1)
	must(t, err)
	wantMean, _ := b.process(1, b.data, []float64{1})
	near(t, "a member's mean", mean, wantMean, tolerance)
	allNear(t, answers(t, m, x), answers(t, b.model(t), x), tolerance)

	must(t, m.Remove(20))
	allNear(t, answers(t, m, x), before, tolerance)
}

func TestMembersCountTowardsMaxBytes(t *testing.T) {
	d, cfg := synthetic(rand.New(rand.NewPCG(1, 2)), 60, 2, false), gp.Config{Kernel: kernels.SquaredExp{}}
	s := fit(t, d, cfg).Snapshot()
	cfg.MaxBytes, s.Config.MaxBytes = 300_000, 300_000
	_, err := gp.Restore(t.Context(), s)
	refused(t, err, "over the limit")
	if few := fit(t, d, cfg).Snapshot().Members; len(few) >= len(s.Members) {
		t.Errorf("the limit leaves %d of %d members", len(few), len(s.Members))
	}
}

func TestCloneChangesApart(t *testing.T) {
	check := func(t *testing.T, m *gp.Model, more gp.Data, x linalg.Matrix) {
		must(t, m.Add(span(more, 0, 1))) // now its storage has room to spare
		before, clone := answers(t, m, x), m.Clone()
		allNear(t, answers(t, clone, x), before, tolerance)
		var readers sync.WaitGroup
		readers.Add(1)
		go func() {
			defer readers.Done()
			_ = m.Predict(make([]float64, x.Rows), make([]float64, x.Rows), x)
		}()
		must(t, clone.Add(span(more, 1, 3)))
		readers.Wait()
		allNear(t, answers(t, m, x), before, 0)
		changed := answers(t, clone, x)
		must(t, m.Add(span(more, 3, 5)))
		must(t, m.Remove(0))
		allNear(t, answers(t, clone, x), changed, 0)
		must(t, clone.Remove(0))
		restored, err := gp.Restore(t.Context(), clone.Snapshot())
		must(t, err)
		allNear(t, answers(t, clone, x), answers(t, restored, x), tolerance)
	}
	eachTrial(t, func(t *testing.T, tr *trial) {
		check(t, fit(t, span(tr.data, 5, tr.rows), tr.config), tr.data, tr.query)
	})
	b := newBlend()
	check(t, b.model(t), b.data, b.data.X)
}
