package main

import (
	"slices"

	"github.com/krige/krige/bench"
	"github.com/krige/krige/bench/peers/internal/wire"
)

// sweepRows take every feature through the sizes of dense models and of series.
func sweepRows(denseSizes, seriesSizes []int) []row {
	var cases []bench.Case
	for _, n := range denseSizes {
		cases = slices.Concat(cases, algebraCases(n), covCases(n), modelCases(n))
	}
	for _, n := range seriesSizes {
		cases = append(cases, seriesCases(n)...)
	}
	return against(cases...)
}

// awkward returns the case with lengths that breed subnormal numbers, and with
// strided matrices.
func awkward(c bench.Case) []bench.Case {
	short, strided := c, c
	short.Short, strided.Strided = true, true
	return []bench.Case{short, strided}
}

func algebraCases(n int) []bench.Case {
	cases := append(awkward(dense(bench.Factorize, "se", 3, n, 0)), dense(bench.Factorize, "se", 3, n, 0))
	for _, columns := range []int{1, 3, 17, n} {
		cases = append(cases, dense(bench.Solve, "se", 3, n, columns))
	}
	for _, op := range []bench.Op{bench.Inverse, bench.Cond, bench.Update, bench.Downdate, bench.Append} {
		cases = append(cases, dense(op, "se", 3, n, 0))
	}
	m := min(n, 200)
	for _, op := range []bench.Op{bench.MulL, bench.Mul, bench.Gram} {
		cases = append(cases, dense(op, "se", 3, n, 1), dense(op, "se", 3, n, m))
	}
	cases = append(cases, dense(bench.MulL, "se", 3, n, 2), dense(bench.Mul, "se", 3, n, 2))
	return append(cases, awkward(dense(bench.Solve, "se", 3, n, m))...)
}

func covCases(n int) []bench.Case {
	m := min(n, 500)
	cases := awkward(dense(bench.Cov, "se", 3, n, m))
	for _, kernel := range []string{"matern12", "matern32", "matern52", "rq", "spherical", "linear", "polynomial", "constant", "se+constant+linear"} {
		cases = append(cases, dense(bench.Cov, kernel, 3, n, m))
	}
	for _, kernel := range []string{"se", "periodic", "sho", "se+periodic*se+rq"} {
		cases = append(cases, dense(bench.Cov, kernel, 1, n, m))
	}
	return append(cases, dense(bench.Cov, "se", 20, n, m), dense(bench.Cov, "se", 100, n, m), dense(bench.Cov, "linear", 100, n, m))
}

func modelCases(n int) []bench.Case {
	cases := []bench.Case{
		dense(bench.Fit, "matern52", 3, n, 0), dense(bench.Fit, "se", 100, n, 0), dense(bench.Fit, "se+periodic*se+rq", 1, n, 0),
		dense(bench.Likelihood, "matern32", 2, n, 0), dense(bench.Predict, "matern52", 3, n, 5),
		dense(bench.SVG, "se", 1, n, 300), dense(bench.Text, "se", 1, n, 100), dense(wire.Curve, "se", 1, n, 1000),
	}
	cases = append(cases, awkward(dense(bench.Fit, "se", 3, n, 0))...)
	for _, op := range []bench.Op{bench.Predict, bench.Mean, bench.Covariance, bench.Sample} {
		cases = append(cases, dense(op, "matern52", 3, n, 300))
	}
	for _, op := range []bench.Op{bench.At, bench.Gradient, bench.LeaveOneOut, bench.Add, bench.Remove, bench.Save, bench.Load} {
		cases = append(cases, dense(op, "matern52", 3, n, 0))
	}
	if n == 10 { // where printing outweighs all else
		cases = append(cases, dense(wire.Curve, "se", 1, n, 100_000))
	}
	if n > 1000 { // the peers take minutes for the rest
		return cases
	}
	cases = append(cases, awkward(dense(bench.Predict, "se", 3, n, 300))...)
	learn := dense(bench.Learn, "matern52", 3, min(n, 500), 0)
	learn.Single = true
	return append(cases, learn, dense(bench.Predict, "se", 100, n, 300),
		dense(bench.Likelihood, "se", 100, min(n, 500), 0), dense(bench.Likelihood, "se+periodic*se+rq", 1, n, 0))
}

func seriesCases(n int) (cases []bench.Case) {
	for _, kernel := range []string{"matern12", "matern52", "sho+sho", "matern32+sho+matern12", "matern12*sho"} {
		cases = append(cases, series(bench.Fit, kernel, n, 0))
	}
	for _, op := range []bench.Op{bench.Predict, bench.Mean, bench.Covariance, bench.Sample, bench.SVG, bench.Text} {
		cases = append(cases, series(op, "matern32", n, 300))
	}
	for _, op := range []bench.Op{bench.Likelihood, bench.At, bench.LeaveOneOut, bench.Add, bench.Remove, bench.Save, bench.Load} {
		cases = append(cases, series(op, "matern32", n, 0))
	}
	return cases
}
