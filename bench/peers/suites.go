package main

import (
	"slices"
	"strings"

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
	reach    reach
}

// A reach says when a suite runs, and where its table goes.
type reach int

const (
	published reach = iota // it runs by default, and the page has its table
	swept                  // it runs by default, and the page has only the rows that a peer wins
	onRequest              // it runs only when it is named
)

// suites lists the published ones first, so that a run which is cut short has them.
func suites() []suite {
	all := []suite{
		{"cholesky", native, choleskyRows(16, 64, 256, 1000, 2000, 4000), algebraTable, published},
		{"products", native, productRows(), algebraTable, published},
		{"factor", native, factorRows(), algebraTable, published},
		{"assembly", native, assemblyRows(), ratioTable, published},
		{"fit", native, fitRows(32, 256, 1000, 2001, 4000), shareTable, published},
		{"predict", native, predictRows(), ratioTable, published},
		{"large", native, largeRows(), memoryTable, published},
		{"likelihood", native, likelihoodRows(), shareTable, published},
		{"learning", native, learningRows(), ratioTable, published},
		{"series", native, seriesRows(), ratioTable, published},
		{"command", native, commandRows(), ratioTable, published},
		{"threads", native, threadRows(), threadTable, published},
		{"portable", portable, choleskyRows(64, 1000), ratioTable, published},
		{"wasm", wasm, choleskyRows(64, 1000), ratioTable, published},
		{"sweep", native, sweepRows([]int{10, 100, 1000}, []int{10, 10_000}), sweepTable, swept},
		{"sweep-large", native, append(sweepRows([]int{5000}, []int{1e6}), against(realData(bench.Learn)...)...), sweepTable, onRequest},
		{"averaging", native, averagingRows(), ratioTable, onRequest},
		{"batch", native, batchRows(), algebraTable, onRequest},
		{"neighbours", native, neighbourRows(), neighbourTable, onRequest},
		{"growth", native, growthRows(), growthTable, onRequest},
		{"gstat", native, against(meuse), ratioTable, onRequest},
		{"choice", native, choiceRows(), ratioTable, onRequest},
	}
	if simd.Name() == "avx512" {
		all = append(all, suite{"avx2", avx2, append(choleskyRows(64, 256, 2000), fitRows(256, 2001)...), shareTable, onRequest})
	}
	return all
}

func dense(op bench.Op, kernel string, inputs, n, m int) bench.Case {
	return bench.Case{Op: op, Kernel: kernel, Inputs: inputs, N: n, M: m}
}

func algebra(op bench.Op, n, m int) bench.Case { return dense(op, "se", 4, n, m) }

func series(op bench.Op, kernel string, n, m int) bench.Case {
	return bench.Case{Op: op, Kernel: kernel, Inputs: 1, N: n, M: m, Series: true}
}

// realData returns the cases of one kind on published data sets.
func realData(op bench.Op) []bench.Case {
	return slices.DeleteFunc(bench.RealData(), func(c bench.Case) bool { return c.Op != op })
}

func choleskyRows(sizes ...int) (rows []row) {
	for _, n := range sizes {
		rows = append(rows, against(algebra(bench.Factorize, n, 0))...)
	}
	return rows
}

func productRows() (rows []row) {
	for _, op := range []bench.Op{bench.Mul, bench.Gram} {
		rows = append(rows, against(algebra(op, 8, 8), algebra(op, 64, 64), algebra(op, 200, 200), algebra(op, 2000, 2000))...)
	}
	return rows
}

func factorRows() []row {
	const n = 500
	return against(algebra(bench.Solve, n, 1), algebra(bench.Solve, n, n), algebra(bench.MulL, n, n), algebra(bench.Inverse, n, 0),
		algebra(bench.Cond, n, 0), algebra(bench.Update, n, 0), algebra(bench.Downdate, n, 0), algebra(bench.Append, n, 0))
}

func assemblyRows() []row {
	return against(dense(bench.Cov, "se", 4, 101, 101), dense(bench.Cov, "se", 4, 1000, 1000),
		dense(bench.Cov, "matern52", 4, 1000, 1000), dense(bench.Cov, "periodic", 1, 1000, 1000))
}

func fitRows(sizes ...int) (rows []row) {
	for _, n := range sizes {
		rows = append(rows, against(dense(bench.Fit, "se", 4, n, 0))...)
	}
	return rows
}

func predictRows() []row {
	refit := peer{name: "a new fit", library: wire.Krige, instead: func(c *bench.Case) { c.Op = bench.Fit }}
	rows := against(dense(bench.Predict, "se", 4, 32, 1000), dense(bench.Predict, "se", 4, 300, 1000),
		dense(bench.Predict, "se", 4, 2001, 1000), dense(bench.At, "se", 4, 32, 0), dense(bench.At, "se", 4, 300, 0))
	return append(rows, row{Case: dense(bench.Add, "se", 4, 1000, 0), peers: []peer{refit}})
}

// largeRows are for krige's memory, and have no peers: those hold several full
// matrices, which is more than a small machine has.
func largeRows() (rows []row) {
	for _, c := range realData(bench.Fit) {
		rows = append(rows, row{Case: c})
	}
	return rows
}

func likelihoodRows() (rows []row) {
	for _, n := range []int{100, 501, 2000} {
		rows = append(rows, against(dense(bench.Likelihood, "matern52", 8, n, 0))...)
	}
	return rows
}

// learningRows leave the data sets on which the peers take longest to the large sweep.
func learningRows() []row {
	cases := slices.DeleteFunc(realData(bench.Learn), func(c bench.Case) bool { return c.File != "concrete-train.csv" && c.Inputs > 1 })
	return against(append(cases, dense(bench.Period, "periodic", 1, 300, 1e6))...)
}

func seriesRows() []row {
	oscillators := "sho" + strings.Repeat("+sho", 15)
	return against(series(bench.Fit, "matern32", 1e4, 0), series(bench.Fit, "matern32", 1e6, 0), series(bench.Fit, "sho", 1e6, 0),
		series(bench.Predict, "matern32", 1e4, 1000), series(bench.Mean, "matern32", 1e4, 1000),
		series(bench.Fit, oscillators, 1e4, 0), series(bench.Mean, oscillators, 1e4, 1000))
}

func commandRows() []row {
	return against(series(wire.Read, "matern12", 1e6, 7), series(wire.Read, "matern12", 1e6, 17),
		series(wire.ReadFit, "matern12", 1e6, 7), series(wire.ReadFit, "matern12", 1e6, 17),
		dense(wire.Survey, "se", 1, 300, 2000), dense(wire.Survey, "se+matern32", 1, 300, 2000))
}

func threadRows() (rows []row) {
	for _, c := range []bench.Case{dense(bench.Fit, "se", 4, 2000, 0), dense(wire.Survey, "se", 1, 300, 2000)} {
		r := row{Case: c, threads: 2}
		r.peers = []peer{{name: "one thread", library: r.subject().library}}
		rows = append(rows, r)
	}
	return rows
}

var tenth = peer{name: "a tenth", library: wire.Krige, instead: func(c *bench.Case) { c.N /= 10 }}

// growthRows put a series beside one of a tenth its length.
func growthRows() (rows []row) {
	for _, c := range []bench.Case{
		series(bench.Fit, "matern32", 1e6, 0), series(bench.Fit, "sho", 1e6, 0),
		series(bench.Likelihood, "matern32", 1e6, 0), series(bench.LeaveOneOut, "matern32", 1e6, 0),
	} {
		rows = append(rows, row{Case: c, peers: []peer{tenth}})
	}
	return rows
}

// averagingRows put few rows beside a sampler, and many beside krige's own maximum likelihood.
func averagingRows() []row {
	rows := against(dense(bench.Bayes, "matern52", 1, 10, 0), dense(bench.Bayes, "matern52", 1, 50, 0),
		dense(bench.Bayes, "matern52", 6, 10, 0), dense(bench.Bayes, "matern52", 6, 50, 0))
	likeliest := peer{name: "ml", library: wire.Krige, instead: func(c *bench.Case) { c.Op = bench.Learn }}
	for _, c := range []bench.Case{
		series(bench.Bayes, "matern32", 300, 0), series(bench.Bayes, "matern32", 1000, 0), series(bench.Bayes, "matern32", 1e4, 0),
		series(bench.Bayes, "matern32", 1e5, 0), dense(bench.Bayes, "matern52", 2, 1000, 0),
	} {
		rows = append(rows, row{Case: c, peers: []peer{likeliest}})
	}
	return rows
}

func batchRows() []row {
	return against(algebra(bench.Batch, 64, 8), algebra(bench.Batch, 64, 16), algebra(bench.Batch, 64, 32), algebra(bench.Batch, 64, 64))
}

// neighbourRows put Vecchia's approximation beside itself, on one thread or on a tenth of the rows.
func neighbourRows() []row {
	near := func(op bench.Op, inputs, n int) bench.Case {
		return bench.Case{Op: op, Kernel: "matern32", Inputs: inputs, N: n, Neighbours: 30}
	}
	return append(against(near(bench.Likelihood, 2, 2e4), near(bench.Likelihood, 8, 2e4), near(bench.Fit, 2, 1e5)),
		row{Case: near(bench.Likelihood, 2, 1e5), threads: 2, peers: []peer{{name: "one thread", library: wire.Krige}}},
		row{Case: near(bench.Fit, 2, 1e6), peers: []peer{tenth}})
}

var meuse = bench.Case{Op: wire.Meuse, Kernel: "spherical", Inputs: 2, N: 155, M: 3103, File: "meuse.csv"}

// choiceRows put the whole choice of a form beside one start of scikit-learn on one kernel.
func choiceRows() (rows []row) {
	oneStart := scikitLearn
	oneStart.instead = func(c *bench.Case) { c.Op = bench.Learn }
	for _, c := range realData(bench.Learn) {
		if c.Inputs > 1 && !c.Single {
			c.Op = wire.Choose
			rows = append(rows, row{Case: c, peers: []peer{oneStart}})
		}
	}
	return rows
}
