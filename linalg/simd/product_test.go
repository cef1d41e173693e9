package simd

// productTrial is the entry of calls for product, with A and B in either layout.
func productTrial(c *trial) float64 {
	rows, lines, depth := 1+c.rng.IntN(ProductRows), 1+c.rng.IntN(4), 1+c.size
	aStride, aStep := depth+c.rng.IntN(3), 1
	if c.rng.IntN(2) == 0 {
		aStride, aStep = 1, rows+c.rng.IntN(3)
	}
	extra := c.rng.IntN(Lanes) // the columns after the whole lines
	bStride, bStep := Lanes*lines+extra+c.rng.IntN(3), Lanes
	if c.rng.IntN(2) == 0 {
		bStride, bStep, extra = Lanes, Lanes*(depth+c.rng.IntN(2)), 0
	}
	cStride := Lanes*lines + extra + c.rng.IntN(3)
	c.product(c.values((rows-1)*cStride+Lanes*lines+extra), c.values((rows-1)*aStride+(depth-1)*aStep+1),
		c.values((depth-1)*bStride+(lines-1)*bStep+Lanes+extra),
		rows, lines, depth, cStride, aStride, aStep, bStride, bStep, Pad(extra)-extra, c.rng.IntN(2))
	return 2 * summed(depth, 1)
}

func copyLinesTrial(c *trial) float64 {
	dstStride, srcStride := Lanes+c.rng.IntN(9), Lanes+c.rng.IntN(9)
	dst, src, first := c.values(c.size*dstStride+Lanes), c.values(c.size*srcStride+Lanes), 0
	if c.rng.IntN(2) == 0 {
		first, srcStride = c.size*srcStride, -srcStride
	}
	c.copyLines(dst, src, c.size+1, dstStride, first, srcStride, c.rng.IntN(Lanes))
	return 0
}

func dotsTrial(c *trial) float64 {
	rows, length := 1+c.rng.IntN(10), Lanes*c.size+c.rng.IntN(Lanes)
	stride := length + c.rng.IntN(3)
	c.dots(c.values(rows), c.values((rows-1)*stride+length), c.values(length), stride)
	return summed(length, 1)
}

// substituteTrial has pivots of twice the rest of any row or column, which magnify no error.
func substituteTrial(c *trial, solve func(x, y []float64, l [][]float64, n, xStride, yStride int)) float64 {
	n, xStride, yStride := 1+2*c.size-c.rng.IntN(min(2, c.size+1)), Lanes+c.rng.IntN(9), Lanes+c.rng.IntN(9)
	var l [][]float64
	for p := range Pad(n) / Lanes {
		l = append(l, c.values(Block*p+Diagonal))
		for i := range Lanes {
			l[p][Block*(p+1)+i] /= float64(2 * n)
		}
	}
	solve(c.values((n-1)*xStride+Lanes), c.values((n-1)*yStride+Lanes), l, n, xStride, yStride)
	return summed(n, 1)
}
