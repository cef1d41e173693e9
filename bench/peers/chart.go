package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// headlines are the rows of the chart: one of a middling size for each main job.
var headlines = []struct{ label, suite, row string }{
	{"Cholesky, 256 rows", "cholesky", "factorize se d=4 n=256"},
	{"Cholesky, 2,000 rows", "cholesky", "factorize se d=4 n=2000"},
	{"Kernel matrix, 1,000 × 1,000", "assembly", "cov se d=4 n=1000 m=1000"},
	{"Fit, 256 rows", "fit", "fit se d=4 n=256"},
	{"Fit, 2,001 rows", "fit", "fit se d=4 n=2001"},
	{"Predict 1,000 points from 300 rows", "predict", "predict se d=4 n=300 m=1000"},
	{"Predict one point from 300 rows", "predict", "at se d=4 n=300"},
	{"Likelihood and gradient, 501 rows", "likelihood", "likelihood matern52 d=8 n=501"},
	{"Learn from one start, 927 rows", "learning", "learn matern52 d=8 n=927 single concrete-train.csv"},
	{"Search a million frequencies", "learning", "period periodic d=1 n=300 m=1000000"},
	{"Fit a series of a million readings", "series", "fit matern32 d=1 n=1000000 series"},
	{"Fit 2,000 light curves from a table", "command", "survey se d=1 n=300 m=2000"},
}

// A bar is krige's speed as a multiple of a peer's.
type bar struct {
	label, peer string
	ratio       float64
}

// headlineBars returns a bar for each headline that has been measured beside a peer.
func headlineBars(rec *record) (bars []bar) {
	for _, h := range headlines {
		if r := (result{measurement: rec.Suites[h.suite][h.row]}); len(r.Peers) > 0 {
			bars = append(bars, bar{h.label, r.fastest().Name, r.ratio()})
		}
	}
	return bars
}

// chart draws bars from 1× on a logarithmic axis. It has no background, and its
// colours show on both white and dark pages.
func chart(bars []bar) string {
	const (
		width, left, right = 760, 260, 610 // the axis spans left to right
		top, pitch         = 44, 26
		ink, paint         = "#77808b", "#2f81d6"
	)
	lowest, highest := 1.0, 10.0
	for _, b := range bars {
		lowest, highest = min(lowest, b.ratio), max(highest, b.ratio)
	}
	x := func(ratio float64) float64 {
		return left + (right-left)*math.Log(ratio/lowest)/math.Log(highest/lowest)
	}
	bottom := top + pitch*len(bars)

	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	const title = "krige's speed as a multiple of the fastest peer's, on one thread"
	add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" `+
		`font-family="sans-serif" font-size="13" fill="%s">`, width, bottom+44, ink)
	add(`<title>%s</title>`, title)
	add(`<text x="%d" y="22" text-anchor="middle" font-size="15" font-weight="bold">%s</text>`, width/2, title)
	ticks := []float64{0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000}
	for _, tick := range slices.DeleteFunc(ticks, func(t float64) bool { return t < lowest || t > highest }) {
		add(`<path d="M%.1f %dV%d" stroke="%s" stroke-opacity=".25"/>`, x(tick), top-4, bottom, ink)
		add(`<text x="%.1f" y="%d" text-anchor="middle">%g×</text>`, x(tick), bottom+16, tick)
	}
	add(`<text x="%d" y="%d" text-anchor="middle">logarithmic scale</text>`, (left+right)/2, bottom+35)
	for i, b := range bars {
		y := top + pitch*i
		from, to := x(min(b.ratio, 1)), x(max(b.ratio, 1))
		add(`<text x="%d" y="%d" text-anchor="end">%s</text>`, left-10, y+14, html.EscapeString(b.label))
		add(`<rect x="%.1f" y="%d" width="%.1f" height="18" rx="2" fill="%s"/>`, from, y, to-from, paint)
		add(`<text x="%.1f" y="%d"><tspan font-weight="bold" fill="%s">%s</tspan> %s</text>`,
			to+6, y+14, paint, formatRatio(b.ratio), html.EscapeString(b.peer))
	}
	add(`</svg>`)
	return svg.String()
}
