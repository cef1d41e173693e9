package gp_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// go vet reports the copy of a struct that has a field whose pointer is a lock.
func TestVetReportsACopiedModel(t *testing.T) {
	isLock := func(f reflect.StructField) bool {
		return reflect.PointerTo(f.Type).Implements(reflect.TypeFor[sync.Locker]())
	}
	if !slices.ContainsFunc(reflect.VisibleFields(reflect.TypeFor[gp.Model]()), isLock) {
		t.Error("a Model has no field that go vet takes for a lock")
	}
}

func TestModelKeepsItsOwnKernel(t *testing.T) {
	kernel := &kernels.Matern32{Length: kernels.Fixed(2)}
	m := fit(t, nineRows(1), gp.Config{Kernel: kernel, Effort: gp.SingleStart})
	want := *kernel
	kernel.Length = kernels.Fixed(-1)
	if must(t, m.Relearn(t.Context())); m.Form().Kernel != want {
		t.Errorf("the kernel is %v, want %v", m.Form().Kernel, want)
	}
}

func TestNilPointersAreRefused(t *testing.T) {
	d := nineRows(1)
	for _, form := range []gp.Form{
		{Kernel: (*kernels.SquaredExp)(nil), Mean: gp.Zero, Transform: gp.NoTransform},
		{Kernel: kernels.SquaredExp{}, Mean: (*gp.Level)(nil), Transform: gp.NoTransform},
	} {
		_, fitErr := gp.Fit(t.Context(), d, gp.Config{Kernel: form.Kernel, Mean: form.Mean})
		_, restoreErr := gp.Restore(t.Context(), gp.Snapshot{Data: d, Members: []gp.Member{{Form: form, Weight: 1}}})
		if !errors.Is(fitErr, gp.ErrConfig) || !errors.Is(restoreErr, gp.ErrConfig) {
			t.Errorf("Fit gives %v, and Restore %v", fitErr, restoreErr)
		}
	}
}

func TestPredictionsCountTowardsMaxBytes(t *testing.T) {
	cfg := given(t, "se(variance=1, length=1)", 0.1, gp.Zero)
	cfg.MaxBytes = 1 << 20
	m := fit(t, nineRows(1), cfg)
	must(t, second(m.Predictions(t.Context(), linalg.NewMatrix(1000, 1), nil)))
	refused(t, second(m.Predictions(t.Context(), linalg.NewMatrix(10_000, 1), nil)), "10000 points needs")
}

func TestTermsOfSeveralMembersCountTowardsMaxBytes(t *testing.T) {
	s := fit(t, nineRows(1), given(t, "se(variance=1, length=1)", 0.1, gp.Zero)).Snapshot()
	s.Members, s.Config.MaxBytes = slices.Repeat(s.Members, 2), 1<<20
	m, err := gp.Restore(t.Context(), s)
	must(t, err)
	refused(t, m.PredictTerms(linalg.NewMatrix(200_000, 1), linalg.NewMatrix(200_000, 1)), "200000 points needs")
}

// allocated returns the bytes that f allocates.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// A level that has no rows has no place in the mean, and must cost no memory there.
func TestLevelsWithoutRowsAreCheap(t *testing.T) {
	const inputs = 2000
	cfg := given(t, "constant(variance=1)", 0.1, gp.Constant)
	cfg.Inputs = slices.Repeat([]gp.Input{{Kind: gp.Category, Levels: 1000}}, inputs)
	cfg.Inputs[0] = gp.Input{}
	if bytes := allocated(func() { fit(t, gp.Data{X: linalg.NewMatrix(2, inputs), Y: []float64{1, 2}}, cfg) }); bytes > 16<<20 {
		t.Errorf("the fit took %d bytes", bytes)
	}
}

// Each member has a kernel of its own, which is as large as its inputs are many.
func TestMembersOfManyInputsCountTowardsMaxBytes(t *testing.T) {
	cfg := given(t, "se(variance=1, length=1)", 0.1, gp.Zero)
	s := fit(t, gp.Data{X: linalg.NewMatrix(0, 50_000)}, cfg).Snapshot()
	s.Members, s.Config.MaxBytes = slices.Repeat(s.Members, 200), 16<<20
	var err error
	bytes := allocated(func() { _, err = gp.Restore(t.Context(), s) })
	if !errors.As(err, new(*gp.SizeError)) || bytes > 2*uint64(s.Config.MaxBytes) {
		t.Errorf("Restore took %d bytes, and gave the error %v", bytes, err)
	}
}

func TestErrorNamesTheRowInALongPrediction(t *testing.T) {
	const row = 70_000
	m := fit(t, nineRows(1), given(t, "se(variance=1, length=1)", 0.1, gp.MeanFunc(func(x []float64) float64 { return 1 / (x[0] + 1) })))
	x := linalg.NewMatrix(row+1, 1)
	x.Data[row] = -1
	refused(t, m.Predict(make([]float64, x.Rows), nil, x), "row 70000")
	refused(t, second(m.Predictions(t.Context(), x, nil)), "row 70000")
}

func TestQuantileInTheFarTail(t *testing.T) {
	prior := fit(t, gp.Data{X: linalg.NewMatrix(0, 1)}, given(t, "se(variance=1, length=1)", 0, gp.Zero))
	p, err := prior.Predictions(t.Context(), linalg.NewMatrix(1, 1), nil)
	must(t, err)
	// These are from Python's statistics.NormalDist.
	for share, want := range map[float64]float64{0.0009: -3.1213891493598647, 1e-12: -7.034483825301132, 1e-20: -9.262340089798405, 1e-300: -37.0470962993612} {
		near(t, "the quantile", p[0].Function.Quantile(share), want, 1e-14)
	}
}

// The rows of the fit decide whether two inputs are a place, and where its
// longitudes are cut. Neither may change when the rows do.
func TestRestoreKeepsThePlace(t *testing.T) {
	cfg := gp.Config{Inputs: []gp.Input{{Name: "lon"}, {Name: "lat"}}, Mean: gp.Linear, Effort: gp.SingleStart}
	queries := linalg.Matrix{Rows: 2, Cols: 2, Stride: 2, Data: []float64{-170, 1, 400, 2}}
	for name, first := range map[string][]float64{"a place": {170, 0}, "no place": {0, 100}} {
		d := synthetic(rand.New(rand.NewPCG(1, 2)), 12, 2, false)
		copy(d.X.Data, first)
		m := fit(t, d, cfg)
		must(t, m.Remove(0))
		s := m.Snapshot()
		restored, err := gp.Restore(t.Context(), s)
		if must(t, err); (s.Meridian != nil) != (name == "a place") {
			t.Errorf("%s: the meridian is %v", name, s.Meridian)
		}
		allNear(t, answers(t, restored, queries), answers(t, m, queries), 1e-9)
	}
}

func TestVastLongitudeIsWrappedExactly(t *testing.T) {
	cfg := gp.Config{Inputs: []gp.Input{{Name: "lon"}, {Name: "lat"}}, Mean: gp.Linear, Effort: gp.SingleStart}
	m := fit(t, synthetic(rand.New(rand.NewPCG(1, 2)), 12, 2, false), cfg)
	mean, _ := predict(t, m, linalg.Matrix{Rows: 2, Cols: 2, Stride: 2, Data: []float64{1e300, 1, math.Mod(1e300, 360), 1}})
	near(t, "the mean", mean[0], mean[1], 0)
}

func TestErrorNamesTheAddedRowBesideANewLevel(t *testing.T) {
	cfg := given(t, "se(variance=1, length=1)", 0.1, gp.Constant)
	cfg.Inputs, cfg.Transform = []gp.Input{{}, {Kind: gp.Category}}, gp.Log
	m := fit(t, gp.Data{X: linalg.NewMatrix(3, 2), Y: []float64{1, 2, 3}}, cfg)
	x := linalg.Matrix{Rows: 2, Cols: 2, Stride: 2, Data: []float64{0, 1, 0, 1}}
	refused(t, m.Add(gp.Data{X: x, Y: []float64{1, -1}}), "row 1: y is -1")
}

// Work that grows as the square of the inputs shows in what it allocates.
func TestLearningIsLinearInTheInputs(t *testing.T) {
	cost := func(inputs int) uint64 {
		d := synthetic(rand.New(rand.NewPCG(1, 2)), 4, inputs, false)
		return allocated(func() { fit(t, d, gp.Config{Estimate: gp.MaxLikelihood, Effort: gp.SingleStart}) })
	}
	if few, many := cost(500), cost(4000); many > 16*few {
		t.Errorf("500 inputs took %d bytes, and 8 times as many %d", few, many)
	}
}
