package gp_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/krige/krige/gp"
	"github.com/krige/krige/kernels"
	"github.com/krige/krige/linalg"
)

// The series starts on the dense solver, changes, and changes back.
func TestAddAndRemove(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		d, n := tr.data, tr.rows
		m := fit(t, span(d, 0, 5), tr.config)
		for _, step := range [][2]int{{5, 5}, {5, 6}, {6, 9}, {9, n - 2}, {n - 2, n - 1}, {n - 1, n}} {
			must(t, m.Add(span(d, step[0], step[1])))
			predict(t, m, tr.query) // leaves lazy state behind for the next Add
		}
		tr.check(t, m, d)
		if m.Solver() != tr.solver {
			t.Errorf("after Add the solver is %s, want %s", m.Solver(), tr.solver)
		}
		most := make([]int, n-9)
		for i := range most {
			most[i] = n - 4 - i
		}
		for _, rows := range [][]int{{3}, {n - 2, 0}, most} {
			must(t, m.Remove(rows...))
			d = pick(d, func(i int) bool { return !slices.Contains(rows, i) })
			tr.check(t, m, d)
		}
		if m.Solver() != "dense" {
			t.Errorf("after Remove the solver is %s, want dense", m.Solver())
		}
	})
}

func TestRemoveAllThenAdd(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		m := fit(t, span(tr.data, 0, 5), tr.config)
		err := m.Remove(0, 1, 2, 3, 4)
		if tr.config.Mean == gp.Linear {
			refused(t, err, "mean needs at least")
			tr.check(t, m, span(tr.data, 0, 5))
			return
		}
		must(t, err)
		tr.check(t, m, span(tr.data, 0, 0))
		must(t, m.Add(span(tr.data, 5, 15)))
		tr.check(t, m, span(tr.data, 5, 15))
	})
}

// stream returns synthetic readings in the order of time, with ties and a few
// that come late.
func stream(n int) gp.Data {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := make([]float64, n), make([]float64, n)
	for i := range x {
		x[i] = float64(i-[]int{0, 0, 0, 0, 0, 1, 4}[i%7]) / 8
		y[i] = math.Sin(x[i]) + 0.3*rng.NormFloat64()
	}
	return series(x, y)
}

func row(d gp.Data, i int) gp.Data { return series(d.X.Data[i:i+1], d.Y[i:i+1]) }

func TestAddReadingsOneByOne(t *testing.T) {
	d, query := stream(330), linalg.Column([]float64{3, 40, 42})
	for _, mean := range means {
		cfg := given(t, "matern32(variance=1, length=1)", noise, mean)
		m := fit(t, span(d, 0, 300), cfg)
		for i := 300; i < 330; i++ {
			must(t, m.Add(row(d, i)))
			allNear(t, answers(t, m, query), answers(t, fit(t, span(d, 0, i+1), cfg), query), tolerance)
		}
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestSlidingWindow(t *testing.T) {
	steps := 10_000
	if testing.Short() {
		steps = 300
	}
	for kernel, width := range map[string]int{"se(variance=1, length=1)": 40, "matern32(variance=1, length=1)": 150} {
		for _, mean := range []gp.Mean{gp.Median, gp.Linear} {
			d, cfg := stream(width+steps), given(t, kernel, noise, mean)
			m := fit(t, span(d, 0, width), cfg)
			var early int64
			for i := range steps {
				must(t, m.Add(row(d, width+i)))
				must(t, m.Remove(0))
				if i == 100 {
					early = liveBytes()
				}
			}
			// Keeping so little as one number for each step would show.
			if grown := liveBytes() - early; grown > 40_000 {
				t.Errorf("%s, %v: the heap grew by %d bytes", kernel, mean, grown)
			}
			last := span(d, steps, width+steps)
			sameData(t, m.Data(), last)
			allNear(t, answers(t, m, last.X), answers(t, fit(t, last, cfg), last.X), tolerance)
		}
	}
}

// With jitter of 10⁻¹⁰, rounding shows from 10⁻⁶ on.
func TestJitterFollowsTheRows(t *testing.T) {
	d := series([]float64{0, 1, 2, 1, 5, 3}, []float64{0, 1, 0, 1, 2, 1})
	for _, kernel := range []string{"se(variance=2, length=1)", "se(variance=2, length=1) + linear(variance=1)"} {
		cfg := given(t, kernel, 0, gp.Zero)
		m := fit(t, span(d, 0, 3), cfg)
		for i := 3; i < 6; i++ {
			must(t, m.Add(row(d, i)))
			want := fit(t, span(d, 0, i+1), cfg)
			near(t, "the ratio of jitters", m.Jitter()/want.Jitter(), 1, 1e-14)
			allNear(t, answers(t, m, d.X), answers(t, want, d.X), 1e-5)
		}
		must(t, m.Remove(1))
		if m.Jitter() != 0 || m.Warnings() != nil {
			t.Errorf("without the twin, the jitter is %v and the warnings are %q", m.Jitter(), m.Warnings())
		}
	}
}

func TestFailedChangeChangesNothing(t *testing.T) {
	eachTrial(t, func(t *testing.T, tr *trial) {
		m := fit(t, tr.data, tr.config)
		before := answers(t, m, tr.query)
		for words, spoil := range map[string]func(*gp.Data){
			"row 1: Y is NaN": func(d *gp.Data) { d.Y[1] = math.NaN() },
			"overflows":       func(d *gp.Data) { d.Y[1] = 1e300 },
			"Y has 1 value":   func(d *gp.Data) { d.Y = d.Y[:1] },
			"but x has 4":     func(d *gp.Data) { d.X = linalg.NewMatrix(2, 4) },
			"error bars":      func(d *gp.Data) { d.YErr = map[bool][]float64{false: {1, 1}}[tr.bars] },
		} {
			d := span(tr.data, 0, 2)
			spoil(&d)
			refused(t, m.Add(d), words)
		}
		refused(t, m.Remove(0, -1), "row -1")
		refused(t, m.Remove(tr.rows), "cannot remove")
		refused(t, m.Remove(2, 1, 2), "twice")
		must(t, m.Remove())
		allNear(t, answers(t, m, tr.query), before, 0)
		must(t, m.Remove(0))
		must(t, m.Add(span(tr.data, 0, 1)))
		allNear(t, answers(t, m, tr.query), before, tolerance)
	})
}

func TestAddSurvivesABadKernel(t *testing.T) {
	const breaks, panics = 100, 200
	se := squaredExp(1, 1)
	k := kernels.Func{Variance: kernels.Fixed(1), Cov: func(a, b, _ []float64) float64 {
		switch max(a[0], b[0]) {
		case breaks:
			return -1
		case panics:
			panic("a fault in the kernel")
		}
		return se(a, b)
	}}
	d := stream(20)
	m := fit(t, d, gp.Config{Kernel: k, NoiseVar: kernels.Fixed(noise)})
	before := answers(t, m, d.X)
	refused(t, m.Add(series([]float64{breaks}, []float64{0})), "not positive definite")
	allNear(t, answers(t, m, d.X), before, 0)
	defer func() {
		if recover() == nil {
			t.Error("the panic did not reach the caller")
		}
		allNear(t, answers(t, m, d.X), before, 0)
		sameData(t, m.Data(), d)
	}()
	must(t, m.Add(series([]float64{panics}, []float64{0})))
}

// Add plans some rows ahead, which must neither delay a refusal nor a change of solver.
func TestAddMeetsTheLimitAndTheSolverOfAFit(t *testing.T) {
	d := stream(400)
	for kernel, limit := range map[string]int64{"se(variance=1, length=1)": 500_000, "matern32(variance=1, length=1)": 0} {
		cfg := given(t, kernel, noise, nil)
		cfg.MaxBytes = limit
		m, solvers := fit(t, span(d, 0, 1), cfg), map[string]bool{}
		for i := 1; i < 400; i++ {
			whole, wantErr := gp.Fit(t.Context(), span(d, 0, i+1), cfg)
			if err := m.Add(row(d, i)); (err == nil) != (wantErr == nil) || err == nil && m.Solver() != whole.Solver() {
				t.Fatalf("%s, row %d: Add gives %v on %s, but Fit %v on %s", kernel, i, err, m.Solver(), wantErr, whole.Solver())
			}
			if solvers[whole.Solver()] = true; wantErr != nil {
				break
			}
		}
		if len(solvers) != 2 { // a refusal has no solver
			t.Errorf("%s: nothing changed on the way: %v", kernel, solvers)
		}
	}
}
