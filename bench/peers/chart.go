package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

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
		lowest, highest = min(lowest, b.result.ratio()), max(highest, b.result.ratio())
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
		y, ratio := top+pitch*i, b.result.ratio()
		from, to := x(min(ratio, 1)), x(max(ratio, 1))
		add(`<text x="%d" y="%d" text-anchor="end">%s</text>`, left-10, y+14, html.EscapeString(b.label))
		add(`<rect x="%.1f" y="%d" width="%.1f" height="18" rx="2" fill="%s"/>`, from, y, to-from, paint)
		add(`<text x="%.1f" y="%d"><tspan font-weight="bold" fill="%s">%s</tspan> %s</text>`,
			to+6, y+14, paint, formatRatio(ratio), html.EscapeString(b.result.fastest().Name))
	}
	add(`</svg>`)
	return svg.String()
}
