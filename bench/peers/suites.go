package main

import (
	"slices"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/bench/peers/internal/wire"
	"github.com/krige/krige/linalg/simd"
)

// A suite is a group of rows that make one table.
type suite struct {
	name     string
	platform platform
	rows     []row
	table    func([]result) string
	slow     bool // it runs only when asked for
}

func suites() []suite {
	all := []suite{
		{name: "cholesky", platform: native, rows: choleskyRows(64, 101, 128, 256, 333, 500, 1000, 1501, 2000, 4000), table: comparisonTable},
		{name: "assembly", platform: native, rows: assemblyRows(2, 4, 8), table: comparisonTable},
		{name: "kernels", platform: native, rows: kernelRows(), table: ratioTable},
		{name: "fit", platform: native, rows: fitRows(32, 64, 101, 256, 500, 1000, 2001, 4000), table: comparisonTable},
		{name: "predict", platform: native, rows: slices.Concat(predictRows(32, 101, 300, 1000, 2001), atRows(), addRows()), table: comparisonTable},
		{name: "likelihood", platform: native, rows: likelihoodRows(), table: comparisonTable},
		{name: "learning", platform: native, rows: learningRows(), table: comparisonTable},
		{name: "series", platform: native, rows: seriesRows(), table: ratioTable},
		{name: "growth", platform: native, rows: growthRows(), table: growthTable},
		{name: "command", platform: native, rows: commandRows(), table: comparisonTable},
		{name: "threads", platform: native, rows: threadRows(), table: comparisonTable},
		{name: "portable", platform: portable, rows: gonumRows(64, 256, 501, 1000), table: ratioTable},
		{name: "wasm", platform: wasm, rows: gonumRows(64, 256, 501, 1000), table: ratioTable},
		{name: "large", platform: native, rows: largeRows(), table: memoryTable, slow: true},
		{name: "wide", platform: native, rows: wideRows(), table: wideTable, slow: true},
	}
	if simd.Name() == "avx512" {
		rows := slices.Concat(choleskyRows(64, 128, 256, 501, 2000), assemblyRows(8), fitRows(101, 1000), predictRows(1000))
		all = append(all, suite{name: "avx2", platform: avx2, rows: rows, table: comparisonTable})
	}
	return all
}

func dense(op bench.Op, kernel string, inputs, n, m int) bench.Case {
	return bench.Case{Op: op, Kernel: kernel, Inputs: inputs, N: n, M: m}
}

func series(op bench.Op, kernel string, n, m int) bench.Case {
	return bench.Case{Op: op, Kernel: kernel, Inputs: 1, N: n, M: m, Series: true}
}

func choleskyRows(sizes ...int) (rows []row) {
	for _, n := range sizes {
		share, target := 80.0, percent(90).and(times(1))
		switch {
		case n < 128:
			share, target = 35, times(1)
		case n < 256:
			share, target = 60, times(1)
		case n < 500:
			share = 72
		}
		r := row{Case: dense(bench.Factorize, "se", 4, n, 0), peers: []peer{openBLAS}, floor: times(2).or(percent(share)), target: target}
		if n <= 1000 {
			r.peers = append(r.peers, gonum)
		}
		rows = append(rows, r)
	}
	return rows
}

func gonumRows(sizes ...int) (rows []row) {
	for _, n := range sizes {
		rows = append(rows, row{Case: dense(bench.Factorize, "se", 4, n, 0), peers: []peer{gonum}, floor: times(1), target: times(2)})
	}
	return rows
}

func assemblyRows(inputs ...int) (rows []row) {
	for _, d := range inputs {
		for _, n := range []int{101, 1000} {
			rows = append(rows, row{Case: dense(bench.Cov, "se", d, n, n), peers: []peer{scikitLearn}, floor: times(4), target: times(8)})
		}
	}
	return rows
}

// kernelRows put each kernel beside se.
func kernelRows() (rows []row) {
	se := peer{name: "se", library: wire.Krige, instead: func(c *bench.Case) { c.Kernel = "se" }}
	target := goal{"⅓×", times(1.0 / 3).holds}
	add := func(kernel string, inputs int) {
		rows = append(rows, row{Case: dense(bench.Cov, kernel, inputs, 1000, 1000), peers: []peer{se}, target: target})
	}
	for _, kernel := range []string{"matern12", "matern32", "matern52", "rq", "spherical", "periodic", "linear", "polynomial"} {
		add(kernel, 2)
	}
	add("periodic", 8)
	add("sho", 1)
	return rows
}

func fitRows(sizes ...int) (rows []row) {
	for _, n := range sizes {
		rows = append(rows, row{
			Case: dense(bench.Fit, "se", 4, n, 0), peers: []peer{scikitLearn, george},
			floor: times(3).or(percent(65)), target: times(5).or(percent(80)),
		})
	}
	return rows
}

func predictRows(sizes ...int) (rows []row) {
	for _, n := range sizes {
		rows = append(rows, row{
			Case: dense(bench.Predict, "se", 4, n, 1000), peers: []peer{scikitLearn},
			floor: times(2).or(percent(70)), target: times(4).or(percent(85)),
		})
	}
	return rows
}

func atRows() (rows []row) {
	for _, n := range []int{32, 101, 300} {
		rows = append(rows, row{Case: dense(bench.At, "se", 4, n, 0), peers: []peer{scikitLearn}, floor: times(5), target: times(20)})
	}
	return rows
}

func addRows() []row {
	refit := peer{name: "a new fit", library: wire.Krige, instead: func(c *bench.Case) { c.Op = bench.Fit }}
	return []row{{Case: dense(bench.Add, "se", 4, 1000, 0), peers: []peer{refit}, floor: times(20), target: times(50)}}
}

func likelihoodRows() (rows []row) {
	for _, kernel := range []string{"se", "matern52"} {
		for _, n := range []int{100, 501, 2000} {
			rows = append(rows, row{
				Case: dense(bench.Likelihood, kernel, 8, n, 0), peers: []peer{scikitLearn},
				floor: times(5).or(percent(65)), target: times(10).or(percent(80)),
			})
		}
	}
	return rows
}

func learningRows() (rows []row) {
	noWorse := goal{"lead ≥ −0.5", func(r result) bool { return r.fastest().Lead >= -0.5 }}
	for _, c := range bench.RealData() {
		switch {
		case c.Op != bench.Learn:
		case c.Inputs == 1:
			rows = append(rows, row{Case: c, peers: []peer{celerite2}, floor: times(3), target: times(10)})
		case c.Single:
			rows = append(rows, row{Case: c, peers: []peer{scikitLearn}, floor: times(4), target: times(10)})
		default:
			rows = append(rows, row{Case: c, peers: []peer{scikitLearn}, floor: times(1).and(noWorse), target: times(3)})
		}
	}
	return append(rows, row{Case: dense(bench.Period, "periodic", 1, 300, 1e6), peers: []peer{lombScargle}, floor: times(2), target: times(10)})
}

func seriesRows() (rows []row) {
	for _, kernel := range []string{"matern32", "sho"} {
		for _, n := range []int{1e4, 1e5, 1e6} {
			rows = append(rows, row{Case: series(bench.Fit, kernel, n, 0), peers: []peer{celerite2}, floor: times(1.5), target: times(3)})
		}
		rows = append(rows, row{Case: series(bench.Predict, kernel, 1e4, 1000), peers: []peer{celerite2}, floor: times(20), target: times(100)})
	}
	return rows
}

// growthRows put a series beside one of a tenth its length.
func growthRows() (rows []row) {
	tenth := peer{name: "a tenth", library: wire.Krige, instead: func(c *bench.Case) { c.N /= 10 }}
	floor := goal{"≤ 12×", func(r result) bool {
		small := r.fastest()
		return r.Krige.Seconds <= 12*small.Seconds && r.Krige.Memory <= 12*small.Memory
	}}
	for _, c := range []bench.Case{
		series(bench.Fit, "matern32", 1e6, 0), series(bench.Fit, "sho", 1e6, 0),
		series(bench.Likelihood, "matern32", 1e6, 0), series(bench.LeaveOneOut, "matern32", 1e6, 0),
	} {
		rows = append(rows, row{Case: c, peers: []peer{tenth}, floor: floor})
	}
	return rows
}

func commandRows() []row {
	return []row{
		{Case: series(wire.Read, "matern12", 1e6, 7), peers: []peer{pandas}, floor: times(1), target: times(2)},
		{Case: series(wire.Read, "matern12", 1e6, 17), peers: []peer{pandas}, floor: times(1), target: times(2)},
		{Case: dense(wire.Survey, "se", 1, 300, 2000), peers: []peer{scikitLearn}, floor: times(5), target: times(15)},
	}
}

func threadRows() (rows []row) {
	for _, c := range []bench.Case{dense(bench.Fit, "se", 4, 2000, 0), dense(wire.Survey, "se", 1, 300, 2000)} {
		r := row{Case: c, threads: 2, floor: times(1.6), target: times(1.9)}
		r.peers = []peer{{name: "one thread", library: r.subject().library}}
		rows = append(rows, r)
	}
	return rows
}

func largeRows() (rows []row) {
	floor := percent(65).and(goal{"≤ 0.55 n²", func(r result) bool { return r.numbersHeld() <= 0.55 }})
	for _, c := range append(bench.RealData(), dense(bench.Fit, "se", 8, 20_000, 0)) {
		if c.Op == bench.Fit {
			rows = append(rows, row{Case: c, floor: floor, target: percent(80)})
		}
	}
	return rows
}
