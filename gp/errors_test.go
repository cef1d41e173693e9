package gp_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

func TestBadConfig(t *testing.T) {
	for words, cfg := range map[string]gp.Config{
		"length must be positive": {Kernel: kernels.SquaredExp{Length: kernels.Fixed(-1)}},
		"2 values for 1 input":    {Kernel: kernels.SquaredExp{Length: kernels.Fixed(1, 2)}},
		"one or the other":        {Kernel: parse(t, "se + white"), NoiseVar: kernels.Fixed(1)},
		"noise variance is -1":    {NoiseVar: kernels.Fixed(-1)},
		"noise variance is NaN":   {NoiseVar: kernels.Start(math.NaN())},
		"not 0 values":            {NoiseVar: kernels.Fixed()},
		"not 2 values":            {NoiseVar: kernels.Fixed(1, 2)},
		"start of 0":              {NoiseVar: kernels.Start(0)},
		"0 < lo < hi":             {NoiseVar: kernels.Range(2, 1)},
		"mean is +Inf":            {Mean: gp.Level(math.Inf(1))},
		"MeanFunc is nil":         {Mean: gp.MeanFunc(nil)},
		"MaxBytes":                {MaxBytes: -1},
		"effort is NaN":           {Effort: math.NaN()},
	} {
		_, err := gp.Fit(t.Context(), stream(5), cfg)
		refused(t, err, words)
		if _, other := gp.NewLikelihood(stream(5), cfg); !errors.Is(err, gp.ErrConfig) || !errors.Is(other, gp.ErrConfig) {
			t.Errorf("%v and %v must both wrap ErrConfig", err, other)
		}
	}
	_, err := gp.Fit(t.Context(), gp.Data{X: linalg.Matrix{Cols: math.MaxInt}}, gp.Config{})
	refused(t, err, "too many")
}

func TestBadData(t *testing.T) {
	two, column := []float64{1, 2}, linalg.Column([]float64{1, 2})
	for words, d := range map[string]gp.Data{
		"X has no columns":               {},
		"no rows":                        {X: linalg.Column(nil)},
		"X: a 3×1 matrix":                {X: linalg.Matrix{Rows: 3, Cols: 1, Stride: 1, Data: two}, Y: two},
		"row 1: X is +Inf":               {X: linalg.Column([]float64{0, math.Inf(1)}), Y: two},
		"row 0: Y is NaN":                {X: column, Y: []float64{math.NaN(), 0}},
		"Y has 0 values for 2 rows":      {X: column},
		"YErr has 0 values for 2 rows":   {X: column, Y: two, YErr: []float64{}},
		"row 1: the error bar is -1":     {X: column, Y: two, YErr: []float64{0, -1}},
		"row 0: the error bar is 1e+200": {X: column, Y: two, YErr: []float64{1e200, 0}},
		"overflows":                      {X: column, Y: []float64{-1.5e308, 1.5e308}},
		"learning failed":                {X: column, Y: []float64{-1e300, 1e300}},
	} {
		_, err := gp.Fit(t.Context(), d, gp.Config{})
		refused(t, err, words)
		if errors.Is(err, gp.ErrConfig) {
			t.Errorf("%v must not wrap ErrConfig", err)
		}
	}
}

func TestBadArguments(t *testing.T) {
	m, l := fit(t, stream(5), given(t, "se(variance=1, length=1)", noise, nil)), newLikelihood(t, stream(5), gp.Config{})
	x, two, rng := linalg.Column([]float64{1, 2}), make([]float64, 2), rand.New(rand.NewPCG(1, 2))
	var noContext context.Context
	for words, err := range map[string]error{
		"mean has 0 values for 2 points":    m.Predict(nil, two, x),
		"variance has 1 value for 2 points": m.Predict(two, two[:1], x),
		"1 input, but x has 2":              m.Predict(two, nil, linalg.NewMatrix(2, 2)),
		"row 1: x is NaN":                   m.Predict(two, nil, linalg.Column([]float64{0, math.NaN()})),
		"but x has 0":                       third(m.At()),
		"is +Inf":                           third(m.At(math.Inf(1))),
		"dMean has 2 values":                m.Gradient(two, nil, 1),
		"dVariance has 2 values":            m.Gradient(nil, two, 1),
		"dst is 2×1, but must be 2×2":       m.Covariance(linalg.Column(two), x),
		"dst is 2×2, but must be 2×1":       m.PredictTerms(linalg.NewMatrix(2, 2), x),
		"dst: a 2×3 matrix":                 m.Sample(linalg.Matrix{Rows: 2, Cols: 3}, x, rng),
		"random numbers is nil":             m.Sample(linalg.Column(two), x, nil),
		"mean has 2 values for 5 rows":      second(m.LeaveOneOut(two, nil)),
		"values has 2 values for 3 names":   second(l.Eval(t.Context(), nil, two)),
		"grad has 2 values":                 second(l.Eval(t.Context(), two, []float64{1, 1, 1})),
		"matern52.length is 0":              second(l.Eval(t.Context(), nil, []float64{1, 0, 1})),
		"context is nil":                    second(gp.Fit(noContext, stream(5), gp.Config{})),
		"the context is nil":                m.Relearn(noContext),
	} {
		refused(t, err, words)
	}
	none := linalg.Column(nil)
	must(t, errors.Join(m.Predict(nil, nil, none), m.Covariance(linalg.Matrix{}, none), m.PredictTerms(none, none),
		m.Sample(none, none, rng), m.Sample(linalg.NewMatrix(2, 0), x, rng)))
}

func second[T any](_ T, err error) error  { return err }
func third(_, _ float64, err error) error { return err }

func TestModelThatIsNotFitted(t *testing.T) {
	x := linalg.Column([]float64{1})
	for _, m := range []*gp.Model{nil, {}} {
		for _, err := range []error{
			m.Predict(x.Data, nil, x), third(m.At(1)), m.Gradient(nil, nil, 1), m.Covariance(x, x), m.Sample(x, x, nil),
			m.PredictTerms(x, x), second(m.LeaveOneOut(nil, nil)), m.Add(stream(1)), m.Remove(0), m.Relearn(t.Context()),
		} {
			refused(t, err, "not fitted")
		}
		rows, inputs := m.Dims()
		if rows+inputs != 0 || m.LogLikelihood()+m.NoiseVar()+m.Jitter() != 0 || m.Kernel() != nil || m.Mean() != nil ||
			m.Solver() != "" || m.Warnings() != nil || m.Terms() != nil || m.Data().Y != nil || m.Snapshot().Kernel != nil {
			t.Error("a model that is not fitted gives other than zero values")
		}
	}
	for _, l := range []*gp.Likelihood{nil, {}} {
		refused(t, second(l.Eval(t.Context(), nil, make([]float64, len(l.Names())))), "NewLikelihood")
	}
}

func TestOverflowIsAnError(t *testing.T) {
	cfg := given(t, "polynomial(variance=1, offset=1, degree=4)", noise, gp.Zero)
	m, far, one := fit(t, stream(5), cfg), linalg.Column([]float64{1e200}), linalg.NewMatrix(1, 1)
	for _, err := range []error{
		third(m.At(1e200)), m.Predict(one.Data, nil, far), m.Gradient(one.Data, nil, 1e200), m.Covariance(one, far),
		m.PredictTerms(one, far), m.Sample(one, far, rand.New(rand.NewPCG(1, 2))), m.Add(gp.Data{X: far, Y: []float64{0}}),
		second(gp.Fit(t.Context(), series([]float64{0}, []float64{1e200}), cfg)),
	} {
		refused(t, err, "overflows")
	}
	cfg.Mean = gp.MeanFunc(func(x []float64) float64 { return 1 / (x[0] - 7) })
	refused(t, third(fit(t, stream(5), cfg).At(7)), "row 0: the MeanFunc gives +Inf")
	refused(t, fit(t, stream(5), cfg).Add(series([]float64{6, 7}, []float64{0, 0})), "row 1: the MeanFunc gives +Inf")
}

func TestMaxBytes(t *testing.T) {
	const limit = 1 << 20
	cfg := given(t, "se(variance=1, length=1)", noise, nil)
	cfg.MaxBytes = limit
	// The triangle of 350 rows takes half of the limit.
	held, long := stream(350), stream(100_000)
	m, before := fit(t, held, cfg), answers(t, fit(t, held, cfg), linalg.Column(held.Y[:3]))
	learning := gp.Config{Kernel: kernels.SquaredExp{}, MaxBytes: limit}
	unmade := linalg.Matrix{Rows: 100_000, Cols: 100_000}
	for words, call := range map[string]func() error{
		"a fit of 100000 rows needs 37.":  func() error { return second(gp.Fit(t.Context(), long, cfg)) },
		"a fit of 100350 rows":            func() error { return m.Add(long) },
		"learning from 350 rows":          func() error { return second(gp.Fit(t.Context(), held, learning)) },
		"give the kernel's values":        func() error { return second(gp.NewLikelihood(held, learning)) },
		"leave-one-out on 350 rows":       func() error { return second(m.LeaveOneOut(nil, nil)) },
		"the covariance of 100000 points": func() error { return m.Covariance(unmade, long.X) },
		"fewer points or draws":           func() error { return m.Sample(unmade, long.X, rand.New(rand.NewPCG(1, 2))) },
	} {
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		err := call()
		runtime.ReadMemStats(&end)
		refused(t, err, words)
		refused(t, err, "limit of 1.0 MiB")
		var size *gp.SizeError
		if used := end.TotalAlloc - start.TotalAlloc; !errors.As(err, &size) || size.Need <= limit || size.Limit != limit || used > limit/10 {
			t.Errorf("%s: got %#v after allocating %d bytes", words, err, used)
		}
	}
	allNear(t, answers(t, m, linalg.Column(held.Y[:3])), before, 0)
}
