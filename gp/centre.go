package gp

// average returns that of y, or 0 if it is empty. It sums differences from the
// first value, so a large offset costs no digits and a constant y is exact.
func average(y []float64) float64 {
	if len(y) == 0 {
		return 0
	}
	first, n := y[0], float64(len(y))
	var a, b, c, d float64
	for ; len(y) >= 4; y = y[4:] {
		a, b, c, d = a+(y[0]-first), b+(y[1]-first), c+(y[2]-first), d+(y[3]-first)
	}
	for _, v := range y {
		a += v - first
	}
	return first + ((a+b)+(c+d))/n
}
