package main

import "slices"

// A headline is a row of a middling size for one of the main jobs. The chart
// shows all, and the summary those that lead.
type headline struct {
	label, suite, row string
	leads             bool
}

var headlines = []headline{
	{"Cholesky, 256 rows", "cholesky", "factorize se d=4 n=256", false},
	{"Cholesky, 2,000 rows", "cholesky", "factorize se d=4 n=2000", true},
	{"Kernel matrix, 1,000 × 1,000", "assembly", "cov se d=4 n=1000 m=1000", false},
	{"Fit, 256 rows", "fit", "fit se d=4 n=256", true},
	{"Fit, 2,001 rows", "fit", "fit se d=4 n=2001", true},
	{"Predict 1,000 points from 300 rows", "predict", "predict se d=4 n=300 m=1000", true},
	{"Predict one point from 300 rows", "predict", "at se d=4 n=300", false},
	{"Likelihood and gradient, 501 rows", "likelihood", "likelihood matern52 d=8 n=501", true},
	{"Learn from one start, 927 rows", "learning", "learn matern52 d=8 n=927 single concrete-train.csv", true},
	{"Search a million frequencies", "learning", "period periodic d=1 n=300 m=1000000", false},
	{"Fit a series of a million readings", "series", "fit matern32 d=1 n=1000000 series", true},
	{"Fit 2,000 smooth curves from a table", "command", "survey se d=1 n=300 m=2000", true},
	{"Fit 2,000 rough curves from a table", "command", "survey se+matern32 d=1 n=300 m=2000", true},
}

// A bar is a headline with its result.
type bar struct {
	headline
	result result
}

// headlineBars returns a bar for each headline that has been measured beside a peer.
func headlineBars(rec *record) (bars []bar) {
	for _, h := range headlines {
		if m := rec.Suites[h.suite][h.row]; len(m.Peers) > 0 {
			bars = append(bars, bar{h, result{measurement: m}})
		}
	}
	return bars
}

func summaryTable(bars []bar) string {
	of := func(c column[result]) column[bar] {
		return column[bar]{c.title, func(b bar) string { return c.cell(b.result) }}
	}
	leading := slices.DeleteFunc(slices.Clone(bars), func(b bar) bool { return !b.leads })
	return markdown(leading, column[bar]{"Work", func(b bar) string { return b.label }}, of(timeColumn), of(peerColumn), of(ratioColumn))
}
